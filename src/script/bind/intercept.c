#include "script/bind/intercept.h"

#include "geometry/math/intercept.h"
#include "geometry/shapes/shape.h"
#include "script/runtime/engine.h"
#include "script/runtime/value_type.h"
#include "script/runtime/vector.h"

#include <string.h>

#define PREFIX "intercept: "
#define OPTION_NAMES "origin, speed, position, velocity, inheritVelocity, gravity, up, arc"

static bool is_option(const char *key) {
    static const char *const names[] = {"origin",          "speed",   "position", "velocity",
                                        "inheritVelocity", "gravity", "up",       "arc"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(key, names[i]) == 0) return true;
    }
    return false;
}

/* Of several, it names the first in the alphabet, since the order of lua_next varies. */
static void refuse_unknown_options(lua_State *L) {
    const char *unknown = NULL;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING) luaL_error(L, PREFIX "options go by name: " OPTION_NAMES);
        const char *key = lua_tostring(L, -2);
        if (!is_option(key) && (!unknown || strcmp(key, unknown) < 0)) unknown = key;
    }
    if (unknown) luaL_error(L, "intercept has no option '%s'; it has " OPTION_NAMES, unknown);
}

/* Pushes the option that a label, which starts with PREFIX, names. False if it is nil. */
static bool push_option(lua_State *L, const char *label) {
    return lua_getfield(L, 1, label + strlen(PREFIX)) != LUA_TNIL;
}

static vector vector_option(lua_State *L, const char *label, bool required) {
    if (!push_option(L, label) && !required) return vec_zero();
    vector value = check_vector(L, -1, label);
    if (vec_largest_magnitude(value) > MAX_MAGNITUDE)
        luaL_error(L, "%s must be within 1e9 on each axis", label);
    return value;
}

static double number_option(lua_State *L, const char *label, bool required) {
    if (!push_option(L, label) && !required) return 0;
    if (lua_type(L, -1) != LUA_TNUMBER) value_type_error(L, -1, label, "a number");
    double value = lua_tonumber(L, -1);
    if (!(fabs(value) <= MAX_MAGNITUDE)) luaL_error(L, "%s must be finite, and within 1e9", label);
    return value;
}

static bool wants_lob(lua_State *L) {
    if (!push_option(L, PREFIX "arc")) return false;
    if (lua_type(L, -1) != LUA_TSTRING) value_type_error(L, -1, PREFIX "arc", "\"low\" or \"high\"");
    const char *arc = lua_tostring(L, -1);
    bool high = strcmp(arc, "high") == 0;
    if (!high && strcmp(arc, "low") != 0)
        luaL_error(L, PREFIX "arc must be \"low\" or \"high\", got \"%s\"", arc);
    return high;
}

static struct intercept_problem read_problem(lua_State *L) {
    if (!lua_istable(L, 1)) value_type_error(L, 1, PREFIX "the argument", "a table of options");
    refuse_unknown_options(L);
    struct intercept_problem problem;
    problem.origin = vector_option(L, PREFIX "origin", false);
    problem.speed = number_option(L, PREFIX "speed", true);
    if (problem.speed <= 0) luaL_error(L, PREFIX "speed must be above 0");
    problem.position = vector_option(L, PREFIX "position", true);
    problem.velocity = vector_option(L, PREFIX "velocity", false);
    problem.inherited_velocity = vector_option(L, PREFIX "inheritVelocity", false);
    vector up = push_option(L, PREFIX "up") ? value_check_direction(L, -1, PREFIX "up") : vec(0, 1, 0);
    problem.acceleration = vec_scale(up, -number_option(L, PREFIX "gravity", false));
    problem.lob = wants_lob(L);
    return problem;
}

static int intercept(lua_State *L) {
    struct intercept_problem problem = read_problem(L);
    state_spend_on_request(L, COST_OF_SHAPE_QUERY);
    struct intercept_solution solution;
    const char *reason = intercept_solve(&problem, &solution);
    if (reason) {
        lua_pushnil(L);
        lua_pushstring(L, reason);
        return 2;
    }
    lua_createtable(L, 0, 3);
    push_vector(L, solution.direction);
    lua_setfield(L, -2, "direction");
    push_vector(L, solution.point);
    lua_setfield(L, -2, "point");
    lua_pushnumber(L, solution.time);
    lua_setfield(L, -2, "time");
    return 1;
}

void open_intercept(lua_State *L) {
    lua_pushcfunction(L, intercept);
    lua_setfield(L, -2, "intercept");
}
