#include "script/bind/play.h"

#include "script/bind/launch.h"
#include "script/runtime/arguments.h"
#include "script/runtime/failure.h"
#include "script/runtime/vector.h"
#include "script/world/handle_state.h"
#include "script/world/timer_handle.h"
#include "sim/play.h"
#include "sim/store/pattern.h"

enum {
    ARGUMENT_CARRIER = 1,
    ARGUMENT_PATTERN,
    ARGUMENT_OPTIONS,
    OPTION_POSITION,
    OPTION_DIRECTION,
    OPTION_AIM,
    OPTION_RANK,
    OPTION_OWNER,
    OPTION_TEAM,
    OPTION_USER_ID,
    OPTION_ARGS
};

static const char *read_pattern_name(lua_State *L, const salvo_engine *engine) {
    if (lua_type(L, ARGUMENT_PATTERN) != LUA_TSTRING) {
        engine_push_core(engine, L, "patternName");
        lua_pushvalue(L, ARGUMENT_PATTERN);
        lua_call(L, 1, 1);
        lua_replace(L, ARGUMENT_PATTERN);
    }
    return read_text(L, ARGUMENT_PATTERN, "the pattern's name");
}

/* The names stay on the stack. */
static size_t read_args(lua_State *L, const salvo_engine *engine, salvo_pattern_arg *args) {
    if (!optional_of_type(L, OPTION_ARGS, "args", LUA_TTABLE)) return 0;
    /* It may be a read-only table of a definition's. */
    engine_push_core(engine, L, "copy");
    lua_pushvalue(L, OPTION_ARGS);
    lua_call(L, 1, 1);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING) script_error(L, "args takes named numbers, as in { speed = 3 }");
        if (count == MAX_PATTERN_ARGUMENTS)
            script_error(L, "a pattern has at most %d arguments", MAX_PATTERN_ARGUMENTS);
        args[count].name = read_text(L, -2, "an argument's name");
        args[count].value = read_number(L, -1, args[count].name);
        count++;
    }
    return count;
}

static void read_options(lua_State *L, salvo_world *world, salvo_play_def *def) {
    static const char *const names[] = {"position", "direction", "aim",  "rank", "owner",
                                        "team",     "userId",    "args", NULL};
    push_options(L, ARGUMENT_OPTIONS, "play", names);
    def->position = optional_vector(L, OPTION_POSITION, "position", vec_zero());
    if (!lua_isnil(L, OPTION_DIRECTION))
        def->direction = value_check_direction(L, OPTION_DIRECTION, "direction");
    salvo_launch_def aiming = {0};
    read_aim(L, world, OPTION_AIM, "aim", &aiming);
    def->aim = aiming.aim;
    def->aim_point = aiming.aim_point;
    def->has_aim_point = aiming.has_aim_point;
    def->rank = optional_number(L, OPTION_RANK, "rank", def->rank);
    def->owner = handle_id(optional_handle(L, world, OPTION_OWNER, "owner"));
    if (def->owner) def->team = handle_side(L, OPTION_OWNER);
    if (!lua_isnil(L, OPTION_TEAM)) def->team = optional_team(L, world, OPTION_TEAM);
    def->user_id = optional_user_id(L, OPTION_USER_ID);
}

/* A play's handle is its timer's. In place of a receiver it holds the owner, which shots may outlive. */
static struct timer_handle *prepare_handle(lua_State *L, salvo_world *world, struct handle *carrier) {
    struct timer_handle *timer = handle_prepare(L, world, &timer_class, sizeof *timer, NULL);
    uint64_t serial = world_is_predicting(world->sim) ? world->timers_made : world->timers_made++;
    timer->serial = id_make(ID_TIMER, serial % MAX_SLOTS, 1 + serial / MAX_SLOTS);
    timer->owner = carrier;
    timer->part = NO_PART;
    timer->method = lua_tostring(L, ARGUMENT_PATTERN);
    handle_keep(L, HANDLE_OWNER, ARGUMENT_CARRIER);
    handle_keep(L, HANDLE_RECEIVER, lua_isnil(L, OPTION_OWNER) ? ARGUMENT_CARRIER : OPTION_OWNER);
    handle_keep(L, HANDLE_METHOD, ARGUMENT_PATTERN);
    return timer;
}

int play_method(lua_State *L) {
    struct handle *carrier = handle_test(L, ARGUMENT_CARRIER);
    salvo_world *world = carrier ? carrier->world : open_world_self(L);
    salvo_engine *engine = world->engine;
    lua_settop(L, ARGUMENT_OPTIONS);
    const char *name = read_pattern_name(L, engine);
    salvo_pattern_arg args[MAX_PATTERN_ARGUMENTS];
    salvo_play_def def = play_default_def();
    def.carrier = handle_id(carrier);
    read_options(L, world, &def);
    def.args = args;
    def.arg_count = read_args(L, engine, args);
    bool is_wanted =
        !carrier || (!handle_is_dying_target(carrier) && handle_may_change(L, carrier, "play a pattern"));
    script_world_need_changeable(L, world);
    engine_charge(engine, L, COST_OF_OBJECT);

    struct timer_handle *timer = prepare_handle(L, world, carrier);
    salvo_id id = 0;
    lua_State *previous = engine_switch_thread(engine, L);
    salvo_status status = is_wanted ? play_create(world->sim, name, &def, &id) : SALVO_OK;
    handle_adopt(L, &timer->handle, id);
    play_start(world->sim, id);
    engine_switch_thread(engine, previous);
    if (status == SALVO_ERROR_SCRIPT && failure_has_place(engine->catalog.error.message)) {
        lua_pushstring(L, engine->catalog.error.message);
        return lua_error(L);
    }
    script_check(L, engine, status);
    return 1;
}

int world_cancel_shots_method(lua_State *L) {
    static const char *const names[] = {"center", "radius", "team", "owner", NULL};
    salvo_world *world = changeable_world_self(L);
    lua_settop(L, 2);
    int first = push_options(L, 2, "cancelShots", names);
    if (lua_isnil(L, first) != lua_isnil(L, first + 1))
        script_error(L, "cancelShots takes a center and a radius together, or neither");
    salvo_cancel_def def = {.size = sizeof def};
    def.center = optional_vector(L, first, "center", vec_zero());
    def.radius = optional_number(L, first + 1, "radius", INFINITY);
    def.team = optional_team(L, world, first + 2);
    def.owner = handle_id(optional_handle(L, world, first + 3, "owner"));
    size_t count = 0;
    lua_State *previous = engine_switch_thread(world->engine, L);
    salvo_status status = world_cancel_shots(world->sim, &def, &count);
    engine_switch_thread(world->engine, previous);
    script_check(L, world->engine, status);
    lua_pushinteger(L, (lua_Integer)count);
    return 1;
}

void read_bounds(lua_State *L, int index, salvo_world_def *def) {
    static const char *const names[] = {"min", "max", NULL};
    if (lua_isnil(L, index)) return;
    int first = push_options(L, index, "bounds", names);
    def->bounds_min = check_vector(L, first, "the min of bounds");
    def->bounds_max = check_vector(L, first + 1, "the max of bounds");
    if (vec_equal(def->bounds_min, def->bounds_max)) script_error(L, "bounds must have a size on some axis");
}
