#include "script/bind/replication.h"

#include "base/random.h"
#include "script/bind/launch.h"
#include "script/runtime/arguments.h"
#include "script/world/handle_state.h"
#include "sim/projectile.h"
#include "sim/rules/life.h"
#include "sim/store/world_data.h"

static uint64_t read_bits(lua_State *L, int index) {
    return random_mix((uint64_t)luaL_checkinteger(L, index));
}

static uint64_t read_shot(lua_State *L, int index) {
    return read_bits(L, index) | 1;
}

/* (world) gives the state of its replicator, if it has one. */
static int find(lua_State *L) {
    salvo_world *world = open_world_self(L);
    salvo_id id = world->sim->state.replication.replicator;
    if (id_kind(id) != ID_SCRIPTED || !handle_push_if_alive(L, world, id)) return 0;
    lua_getiuservalue(L, -1, HANDLE_STATE);
    return 1;
}

/* (world, replicator) */
static int attach(lua_State *L) {
    salvo_world *world = changeable_world_self(L);
    world->sim->state.replication.replicator = handle_id(optional_handle(L, world, 2, "the replicator"));
    return 0;
}

/* (world, user id) */
static int find_body(lua_State *L) {
    salvo_world *world = open_world_self(L);
    handle_push(L, world, replication_find_body(world->sim, (uint64_t)luaL_checkinteger(L, 2)));
    return 1;
}

static int launch_with_tag(lua_State *L, struct shot_tag tag) {
    salvo_world *world = changeable_world_self(L);
    lua_settop(L, 3);
    lua_pushcfunction(L, world_launch);
    lua_insert(L, 1);
    world->sim->frame.next_tag = tag;
    int status = lua_pcall(L, 3, 2, 0);
    world->sim->frame.next_tag = (struct shot_tag){0};
    return status == LUA_OK ? 2 : lua_error(L);
}

/* (world, prefab, options, shot, stream) is world:launch for a projectile of a record. */
static int launch(lua_State *L) {
    return launch_with_tag(L, (struct shot_tag){read_shot(L, 4), read_bits(L, 5)});
}

/* (world, prefab, options) raises what world:launch would, and launches nothing. */
static int check(lua_State *L) {
    return launch_with_tag(L, (struct shot_tag){.shot = NO_LAUNCH});
}

/* (world, rewind, outruns history) gives the time at which such a launch leaves. */
static int birth_time(lua_State *L) {
    salvo_world *world = open_world_self(L);
    salvo_launch_def def = {.rewind = read_amount(L, 2, "rewind", 0, INFINITY),
                            .outruns_history = lua_toboolean(L, 3)};
    lua_pushnumber(L, life_birth_time(world->sim, &def));
    return 1;
}

/* (world, shot) */
static int withdraw(lua_State *L) {
    salvo_world *world = changeable_world_self(L);
    uint64_t shot = read_shot(L, 2);
    engine_charge(world->engine, L, COST_OF_QUERY + world_projectile_count(world->sim) / 8);
    lua_State *previous = engine_switch_thread(world->engine, L);
    replication_withdraw(world->sim, shot);
    engine_switch_thread(world->engine, previous);
    return 0;
}

/* (weapon, stream) makes its next draws, and so its spread, follow from a record. */
static int reseed(lua_State *L) {
    struct object_handle *weapon = class_self(L, &object_class);
    weapon->random_state = read_bits(L, 2);
    return 0;
}

/* (world, function, ...) calls it, and keeps only the events by which a host knows what there is to draw. */
static int quietly(lua_State *L) {
    static const uint64_t kept =
        1U << SALVO_EVENT_LAUNCH | 1U << SALVO_EVENT_DESTROY | 1U << SALVO_EVENT_ERROR;
    salvo_world *world = changeable_world_self(L);
    uint64_t wanted = world_settings(world->sim)->events;
    size_t first = world->sim->state.raised.count;
    world_want_events(world->sim, wanted & kept);
    int status = lua_pcall(L, lua_gettop(L) - 2, 0, 0);
    world_want_events(world->sim, wanted);
    replication_drop_whole_flights(world->sim, first);
    return status == LUA_OK ? 0 : lua_error(L);
}

void push_replication(lua_State *L) {
    static const luaL_Reg functions[] = {{"attach", attach},      {"birthTime", birth_time},
                                         {"check", check},        {"find", find},
                                         {"findBody", find_body}, {"launch", launch},
                                         {"withdraw", withdraw},  {"quietly", quietly},
                                         {"reseed", reseed},      {NULL, NULL}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
}
