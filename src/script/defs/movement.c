/* Reads a builtin movement's values from a component's fields. A designer's own component may select one and
 * leave fields out or declare wider ranges, so these are the limits of the C code, and what a missing field
 * means. */
#include "script/defs/movement.h"

#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"

#include <string.h>

#define MOVEMENT_NAME(constant, name, movement) name,
const char *const movement_names[] = {BUILTIN_MOVEMENTS(MOVEMENT_NAME) NULL};

enum {
    MAX_DRAG_POINTS = 1024
};

static double amount(lua_State *L, int table, const char *key, double fallback, double low, double high) {
    double value = lua_getfield(L, table, key) == LUA_TNIL ? fallback : read_amount(L, -1, key, low, high);
    lua_pop(L, 1);
    return value;
}

static double size(lua_State *L, int table, const char *key, double fallback) {
    return amount(L, table, key, fallback, 0, MAX_MAGNITUDE);
}

static int choice(lua_State *L, int table, const char *key, const char *const *choices) {
    int value = lua_getfield(L, table, key) == LUA_TNIL ? 0 : read_choice(L, -1, key, choices);
    lua_pop(L, 1);
    return value;
}

/* Projectiles point at a table for as long as they fly, so each distinct one is kept for the engine's life.
 */
static struct drag_table keep_drag_table(lua_State *L, salvo_engine *engine, struct drag_table table) {
    size_t bytes = table.count * sizeof *table.points;
    for (size_t i = 0; i < engine->drag_tables.count; i++) {
        struct drag_table kept = engine->drag_tables.items[i];
        if (kept.count == table.count && memcmp(kept.points, table.points, bytes) == 0) return kept;
    }
    const salvo_allocator *allocator = &engine->def.allocator;
    bool has_room = array_reserve(allocator, &engine->drag_tables, engine->drag_tables.count + 1);
    void *copy = has_room ? memory_new(allocator, table.count, sizeof *table.points) : NULL;
    if (!copy) script_error(L, "out of memory");
    table.points = memcpy(copy, table.points, bytes);
    return engine->drag_tables.items[engine->drag_tables.count++] = table;
}

static struct drag_table read_drag_model(lua_State *L, salvo_engine *engine, int table) {
    static const char *const models[] = {"G1", "G7", NULL};
    if (lua_getfield(L, table, "dragModel") != LUA_TTABLE)
        return choice(L, table, "dragModel", models) == 0 ? drag_table_g1() : drag_table_g7();
    int list = lua_gettop(L);
    lua_Integer count = luaL_len(L, list);
    if (count < 1 || count > MAX_DRAG_POINTS)
        script_error(L, "dragModel must have 1 to %d points, got %I", MAX_DRAG_POINTS, count);
    struct drag_point *points = lua_newuserdatauv(L, (size_t)count * sizeof *points, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_geti(L, list, i + 1);
        vector point = check_vector(L, -1, "each point of dragModel");
        lua_pop(L, 1);
        if (point.x < 0 || point.y < 0 || (i > 0 && point.x <= points[i - 1].mach))
            script_error(L, "dragModel must have rising Mach numbers and nothing negative");
        points[i] = (struct drag_point){point.x, point.y};
    }
    return keep_drag_table(L, engine, (struct drag_table){points, (size_t)count});
}

static void read_fields(lua_State *L, salvo_engine *engine, int table, struct steering *steering) {
    static const char *const guidances[] = {"pursuit", "lead", "proportional", NULL};
    static const char *const losses[] = {"straight", "destroy", "explode", "resume", NULL};
    switch (steering->kind) {
    case STEERING_GRAVITY:
        steering->gravity = amount(L, table, "gravity", NAN, -MAX_MAGNITUDE, MAX_MAGNITUDE);
        steering->drag = size(L, table, "drag", 0);
        break;
    case STEERING_BALLISTIC:
        steering->gravity = amount(L, table, "gravity", NAN, -MAX_MAGNITUDE, MAX_MAGNITUDE);
        steering->ballistic_coefficient = amount(L, table, "ballisticCoefficient", 0.5, 1e-9, MAX_MAGNITUDE);
        steering->drag_table = read_drag_model(L, engine, table);
        break;
    case STEERING_THRUST:
        steering->acceleration = size(L, table, "acceleration", 0);
        steering->max_speed = amount(L, table, "maxSpeed", INFINITY, 0, INFINITY);
        break;
    case STEERING_HOMING:
        steering->turn_rate = size(L, table, "angularTrackingSpeed", 0);
        steering->speed = size(L, table, "speed", NAN);
        steering->acceleration = amount(L, table, "acceleration", INFINITY, 0, INFINITY);
        steering->guidance = (enum guidance)choice(L, table, "guidance", guidances);
        steering->navigation_constant = size(L, table, "navigationConstant", 4);
        steering->when_target_lost = (enum target_loss)choice(L, table, "whenTargetLost", losses);
        break;
    case STEERING_CHASE:
        steering->speed = size(L, table, "speed", NAN);
        steering->arc_height = size(L, table, "arcHeight", 0);
        steering->when_target_lost = (enum target_loss)choice(L, table, "whenTargetLost", losses);
        break;
    case STEERING_TUMBLING:
        steering->tumble_angle = amount(L, table, "launchTumbleAngle", 0, 0, 180);
        steering->speed = size(L, table, "launchSpeed", NAN);
        steering->tumble_rate = size(L, table, "tumbleAngularVelocity", 0);
        steering->tumble_time = size(L, table, "tumbleTime", 0);
        steering->turn_rate = size(L, table, "onTargetAngularVelocity", 0);
        break;
    default: break;
    }
}

struct steering steering_read(lua_State *L, salvo_engine *engine, int index) {
    int top = lua_gettop(L);
    index = lua_absindex(L, index);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_getfield(L, index, "movement");
    struct steering steering = {.kind = (enum steering_kind)choice(L, top + 1, "name", movement_names),
                                .gravity = NAN,
                                .speed = NAN,
                                .max_speed = INFINITY};
    read_fields(L, engine, index, &steering);
    lua_settop(L, top);
    return steering;
}
