#include "script/bind/world.h"

#include "script/bind/body.h"
#include "script/bind/launch.h"
#include "script/bind/object.h"
#include "script/bind/parts.h"
#include "script/bind/play.h"
#include "script/bind/query.h"
#include "script/bind/random.h"
#include "script/bind/replay.h"
#include "script/bind/snapshot.h"
#include "script/bind/timer.h"
#include "script/bind/zone.h"
#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "script/state/sync_test.h"
#include "script/state/undo.h"
#include "script/world/events.h"
#include "script/world/report.h"
#include "sim/predict.h"
#include "sim/solve_aim.h"

enum {
    FIELD_TIME,
    FIELD_PROJECTILE_COUNT,
    FIELD_GRAVITY,
    FIELD_UP,
    FIELD_PLANE,
    FIELD_WIND,
    FIELD_AIR_DENSITY,
    FIELD_SPEED_OF_SOUND,
    FIELD_HISTORY,
    FIELD_SEED,
    FIELD_DATA,
    FIELD_PREDICTING,
    FIELD_REPLAYING,
    FIELD_COSMETIC,
    FIELD_STEP_START,
    FIELD_STEP_END
};

/* In the order of salvo_plane, after its first. */
static const char *const plane_names[] = {"xy", "xz", NULL};

static void get_field(lua_State *L, void *object, int field) {
    salvo_world *world = ((const struct gc_proxy *)object)->resource;
    script_world_need_open(L, world);
    const salvo_world_def *settings = world_settings(world->sim);
    switch (field) {
    case FIELD_TIME: lua_pushnumber(L, world_time(world->sim)); break;
    case FIELD_PREDICTING: lua_pushboolean(L, world_is_predicting(world->sim)); break;
    case FIELD_REPLAYING: lua_pushboolean(L, world->replay.is_replaying); break;
    case FIELD_COSMETIC: lua_pushboolean(L, replication_is_cosmetic(world->sim)); break;
    case FIELD_STEP_START: lua_pushnumber(L, world_step_start(world->sim)); break;
    case FIELD_STEP_END: lua_pushnumber(L, world_step_end(world->sim)); break;
    case FIELD_PROJECTILE_COUNT: lua_pushinteger(L, (lua_Integer)world_projectile_count(world->sim)); break;
    case FIELD_GRAVITY: lua_pushnumber(L, settings->gravity); break;
    case FIELD_UP: push_vector(L, settings->up); break;
    case FIELD_PLANE: lua_pushstring(L, settings->plane ? plane_names[settings->plane - 1] : NULL); break;
    case FIELD_WIND: push_vector(L, settings->wind); break;
    case FIELD_AIR_DENSITY: lua_pushnumber(L, settings->air_density); break;
    case FIELD_HISTORY: lua_pushnumber(L, settings->history); break;
    case FIELD_SPEED_OF_SOUND: lua_pushnumber(L, settings->speed_of_sound); break;
    case FIELD_SEED: lua_pushinteger(L, (lua_Integer)settings->seed); break;
    default: undoable_push_data(L, world);
    }
}

static void set_field(lua_State *L, void *object, int field) {
    salvo_world *world = ((const struct gc_proxy *)object)->resource;
    if (field == FIELD_DATA) {
        undoable_set_data(L, world);
        return;
    }
    script_world_need_changeable(L, world);
    replication_set_cosmetic(world->sim, optional_boolean(L, 3, "cosmetic"));
}

static bool get_added_method(lua_State *L, void *object) {
    const salvo_world *world = ((const struct gc_proxy *)object)->resource;
    engine_push_core(world->engine, L, "worldMethods");
    lua_pushvalue(L, 2);
    return lua_rawget(L, -2) != LUA_TNIL;
}

static int step(lua_State *L) {
    salvo_world *world = open_world_self(L);
    double dt = read_number(L, 2, "dt");
    engine_charge(world->engine, L, COST_OF_OBJECT + world_projectile_count(world->sim) / 8);
    lua_State *previous = engine_switch_thread(world->engine, L);
    salvo_status status = step_as_configured(world, dt);
    engine_switch_thread(world->engine, previous);
    script_check(L, world->engine, status);
    return 0;
}

static int sync_test(lua_State *L) {
    salvo_world *world = open_world_self(L);
    uint32_t ticks = (uint32_t)read_integer(L, 2, "ticks", 0, MAX_SYNC_TEST_TICKS);
    lua_State *previous = engine_switch_thread(world->engine, L);
    salvo_status status = sync_test_set(world, ticks);
    engine_switch_thread(world->engine, previous);
    script_check(L, world->engine, status);
    return 0;
}

static int hash(lua_State *L) {
    const salvo_world *world = open_world_self(L);
    engine_spend_on_request(world->engine,
                            COST_OF_QUERY + world_projectile_count(world->sim) * COST_OF_LISTED_PROJECTILE);
    lua_pushinteger(L, (lua_Integer)world_hash(world->sim));
    return 1;
}

static int find(lua_State *L) {
    salvo_world *world = open_world_self(L);
    salvo_id id = (salvo_id)read_integer(L, 2, "id", LUA_MININTEGER, LUA_MAXINTEGER);
    engine_charge(world->engine, L, COST_OF_QUERY);
    bool is_scene = world->scene && id == world->scene->id;
    if (is_scene || !handle_push_if_alive(L, world, id)) lua_pushnil(L);
    return 1;
}

static int send_to_scene(lua_State *L) {
    salvo_world *world = open_world_self(L);
    read_text(L, 2, "the message's name");
    if (!world->scene) return 0;
    handle_push(L, world, world->scene->id);
    lua_replace(L, 1);
    return handle_send_message(L);
}

static int events(lua_State *L) {
    salvo_world *world = open_world_self(L);
    size_t count = world_events(world->sim).count;
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_event(L, world, salvo_event_at(world_events(world->sim), i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int errors(lua_State *L) {
    const salvo_world *world = open_world_self(L);
    lua_newtable(L);
    for (size_t i = 0; i < world->reports.count; i++) {
        if (world->reports.items[i].reloads != world->engine->reloads) continue;
        lua_newtable(L);
        report_fill_table(L, &world->reports.items[i]);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    return 1;
}

/* The payload, which ends on top of the stack, also keeps the name alive. Scripts may make up any number of
 * those. */
static salvo_event named_event(lua_State *L, salvo_event_type type) {
    salvo_event event = {.type = type, .name = read_text(L, 2, "name")};
    lua_createtable(L, 0, 2);
    lua_pushvalue(L, 2);
    lua_setfield(L, -2, "name");
    return event;
}

/* Puts a script's own key in the payload. */
static void keep_own_key(lua_State *L, int index) {
    if (lua_isnil(L, index)) return;
    if (lua_type(L, index) != LUA_TSTRING && !(lua_isinteger(L, index) && lua_tointeger(L, index) != 0))
        script_type_error(L, index, "key", "a string or an integer other than 0");
    lua_pushvalue(L, index);
    lua_setfield(L, -2, "key");
}

static int emit(lua_State *L) {
    salvo_world *world = changeable_world_self(L);
    lua_settop(L, 4);
    /* Other values are passed over, as when the data is the first of a call's several results. */
    lua_pushnil(L);
    if (lua_istable(L, 4)) {
        lua_pushliteral(L, "key");
        lua_rawget(L, 4);
        lua_replace(L, 5);
    }
    salvo_event event = named_event(L, SALVO_EVENT_CUSTOM);
    keep_own_key(L, 5);
    lua_pushvalue(L, 3);
    lua_setfield(L, -2, "data");
    script_world_emit(L, world, &event);
    return 0;
}

static int effect(lua_State *L) {
    static const char *const names[] = {"normal", "key", NULL};
    salvo_world *world = changeable_world_self(L);
    lua_settop(L, 4);
    if (lua_istable(L, 2)) {
        lua_getfield(L, 2, "name");
        lua_replace(L, 2);
    }
    vector position = check_vector(L, 3, "position");
    int first = push_options(L, 4, "effect", names);
    vector normal = optional_vector(L, first, "normal", vec_zero());
    salvo_event event = named_event(L, SALVO_EVENT_EFFECT);
    keep_own_key(L, first + 1);
    event.position = position;
    event.normal = normal;
    script_world_emit(L, world, &event);
    return 0;
}

static const struct member members[] = {
    {"time", .field = FIELD_TIME},
    {"predicting", .field = FIELD_PREDICTING},
    {"replaying", .field = FIELD_REPLAYING, .yields = true},
    {"cosmetic", .field = FIELD_COSMETIC, .is_writable = true, .yields = true},
    {"stepStart", .field = FIELD_STEP_START},
    {"stepEnd", .field = FIELD_STEP_END},
    {"projectileCount", .field = FIELD_PROJECTILE_COUNT},
    {"gravity", .field = FIELD_GRAVITY},
    {"up", .field = FIELD_UP},
    {"plane", .field = FIELD_PLANE},
    {"wind", .field = FIELD_WIND},
    {"airDensity", .field = FIELD_AIR_DENSITY},
    {"history", .field = FIELD_HISTORY},
    {"speedOfSound", .field = FIELD_SPEED_OF_SOUND},
    {"seed", .field = FIELD_SEED},
    {"data", .field = FIELD_DATA, .is_writable = true},
    {"step", .method = step},
    {"snapshot", .method = world_snapshot_method, .yields = true},
    {"restore", .method = world_restore_method, .yields = true},
    {"save", .method = world_save_method, .yields = true},
    {"syncTest", .method = sync_test, .yields = true},
    {"hash", .method = hash},
    {"launch", .method = world_launch},
    {"play", .method = play_method, .yields = true},
    {"cancelShots", .method = world_cancel_shots_method, .yields = true},
    {"predict", .method = world_predict_method},
    {"solveAim", .method = world_solve_aim_method},
    {"addCollider", .method = world_add_collider},
    {"addTarget", .method = world_add_target},
    {"addAnchor", .method = world_add_anchor, .yields = true},
    {"addZone", .method = world_add_zone, .yields = true},
    {"zones", .method = world_list_zones, .yields = true},
    {"addObject", .method = world_add_object},
    {"raycast", .method = world_raycast},
    {"sweep", .method = world_sweep_method},
    {"raycastAll", .method = world_raycast_all, .yields = true},
    {"sweepAll", .method = world_sweep_all_method, .yields = true},
    {"overlap", .method = world_overlap_method, .yields = true},
    {"sweepBlade", .method = world_sweep_blade_method},
    {"find", .method = find, .yields = true},
    {"findTargets", .method = world_find_targets_method},
    {"findProjectiles", .method = world_find_projectiles_method},
    {"projectiles", .method = world_list_projectiles},
    {"sendMessage", .method = send_to_scene},
    {"emit", .method = emit},
    {"effect", .method = effect},
    {"events", .method = events},
    {"replayEvents", .method = world_replay_events, .yields = true},
    {"errors", .method = errors},
    {"random", .method = random_method},
    {"after", .method = timer_after},
    {"every", .method = timer_every},
    {0},
};

const struct binding world_binding = {&world_class, members, get_field, set_field,
                                      .get_other = get_added_method};

enum {
    OPTION_SEED,
    OPTION_GRAVITY,
    OPTION_UP,
    OPTION_PLANE,
    OPTION_WIND,
    OPTION_AIR_DENSITY,
    OPTION_SPEED_OF_SOUND,
    OPTION_MAX_PROJECTILES,
    OPTION_MAX_EVENT_CHAIN,
    OPTION_MAX_TIMERS,
    OPTION_MAX_REPLAY_EVENTS,
    OPTION_BOUNDS,
    OPTION_HISTORY,
    OPTION_EVENTS,
    OPTION_TRACKER,
    OPTION_ON_ERROR,
    OPTION_DATA
};

static uint32_t optional_limit(lua_State *L, int index, const char *name, uint32_t fallback) {
    return lua_isnil(L, index) ? fallback : (uint32_t)read_integer(L, index, name, 0, INT32_MAX);
}

static uint64_t read_event_types(lua_State *L, int index) {
    uint64_t types = 0;
    for (lua_Integer i = 1; lua_geti(L, index, i) != LUA_TNIL; i++, lua_pop(L, 1))
        types |= (uint64_t)1 << read_choice(L, -1, "an event type", event_type_names);
    return types;
}

static salvo_world_def read_world_options(lua_State *L, const salvo_engine *engine, int first) {
    salvo_world_def def = world_default_def();
    def.seed = engine->def.seed;
    if (!lua_isnil(L, first + OPTION_SEED))
        def.seed = (uint64_t)read_integer(L, first + OPTION_SEED, "seed", LUA_MININTEGER, LUA_MAXINTEGER);
    def.gravity = optional_number(L, first + OPTION_GRAVITY, "gravity", def.gravity);
    def.up = optional_vector(L, first + OPTION_UP, "up", def.up);
    if (!lua_isnil(L, first + OPTION_PLANE))
        def.plane = (salvo_plane)(read_choice(L, first + OPTION_PLANE, "plane", plane_names) + 1);
    def.wind = optional_vector(L, first + OPTION_WIND, "wind", def.wind);
    def.air_density = optional_number(L, first + OPTION_AIR_DENSITY, "airDensity", def.air_density);
    def.speed_of_sound =
        optional_number(L, first + OPTION_SPEED_OF_SOUND, "speedOfSound", def.speed_of_sound);
    def.max_projectiles =
        optional_limit(L, first + OPTION_MAX_PROJECTILES, "maxProjectiles", def.max_projectiles);
    def.max_event_chain =
        optional_limit(L, first + OPTION_MAX_EVENT_CHAIN, "maxEventChain", def.max_event_chain);
    def.max_timers = optional_limit(L, first + OPTION_MAX_TIMERS, "maxTimers", def.max_timers);
    def.max_replay_events = optional_limit(L, first + OPTION_MAX_REPLAY_EVENTS, "maxReplayEvents",
                                           (uint32_t)def.max_replay_events);
    read_bounds(L, first + OPTION_BOUNDS, &def);
    def.history = optional_number(L, first + OPTION_HISTORY, "history", 0);
    if (optional_of_type(L, first + OPTION_EVENTS, "events", LUA_TTABLE))
        def.events = read_event_types(L, first + OPTION_EVENTS);
    return def;
}

salvo_world *push_new_world(lua_State *L, salvo_engine *engine, int index) {
    static const char *const names[] = {"seed",
                                        "gravity",
                                        "up",
                                        "plane",
                                        "wind",
                                        "airDensity",
                                        "speedOfSound",
                                        "maxProjectiles",
                                        "maxEventChain",
                                        "maxTimers",
                                        "maxReplayEvents",
                                        "bounds",
                                        "history",
                                        "events",
                                        "tracker",
                                        "onError",
                                        "data",
                                        NULL};
    enum {
        HIDDEN_KILOBYTES = 64 /* What the collector is told that a world costs. */
    };
    int first = push_options(L, index, "newWorld", names);
    salvo_world_def def = read_world_options(L, engine, first);
    bool has_tracker = optional_of_type(L, first + OPTION_TRACKER, "tracker", LUA_TFUNCTION);
    bool has_error_handler = optional_of_type(L, first + OPTION_ON_ERROR, "onError", LUA_TFUNCTION);
    engine_charge(engine, L, COST_OF_WORLD);
    lua_gc(L, LUA_GCSTEP, HIDDEN_KILOBYTES);
    salvo_world *world = NULL;
    script_check(L, engine, script_world_new(L, engine, &def, has_tracker, &world));
    world->has_error_handler = has_error_handler;
    handle_keep(L, WORLD_TRACKER, first + OPTION_TRACKER);
    handle_keep(L, WORLD_ON_ERROR, first + OPTION_ON_ERROR);
    handle_keep(L, WORLD_DATA, first + OPTION_DATA);
    return world;
}

int new_world(lua_State *L) {
    lua_settop(L, 1);
    push_new_world(L, engine_of(L), 1);
    return 1;
}
