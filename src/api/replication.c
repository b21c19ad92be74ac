/* Records and fingerprints. They are written in Lua, so each of these calls what a script would. */
#include "api/api.h"
#include "api/value_conversion.h"
#include "script/defs/combination.h"
#include "script/runtime/call.h"
#include "script/runtime/vector.h"
#include "script/world/handle_state.h"

#include <inttypes.h>
#include <string.h>

/* An error in a shot's own callbacks is an event. So one that comes back here is about an argument. */
static salvo_status run(salvo_engine *engine, protected_body *body, void *context) {
    salvo_status status = call_from_host(engine, BUDGET_CALLBACK, body, context);
    return status == SALVO_ERROR_SCRIPT ? SALVO_ERROR_ARGUMENT : status;
}

/* Leaves the stock method and then the world on the stack. */
static void push_method(lua_State *L, const salvo_world *world, const char *name) {
    engine_push_core(world->engine, L, "net");
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
    script_world_push(L, world);
}

static void set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static void set_vector(lua_State *L, const char *key, vector value) {
    push_vector(L, value);
    lua_setfield(L, -2, key);
}

/* The string on top of the stack, with a final zero. */
static salvo_status keep_text(lua_State *L, salvo_engine *engine, size_t *size) {
    const char *text = lua_tolstring(L, -1, size);
    if (!array_reserve(&engine->def.allocator, &engine->text, *size + 1))
        return error_out_of_memory(&engine->catalog.error);
    memcpy(engine->text.items, text, *size + 1);
    return SALVO_OK;
}

/* ---- Roles ---- */

salvo_status salvo_world_set_cosmetic(salvo_world *world, bool is_cosmetic) {
    WORLD_ENTRY(world, salvo_world_set_cosmetic(world, is_cosmetic));
    TRY(api_check_change(world));
    replication_set_cosmetic(world->sim, is_cosmetic);
    return SALVO_OK;
}

void salvo_replication_def_init(salvo_replication_def *def, size_t size) {
    salvo_replication_def defaults = {.timeout = 1, .tolerance = 0.05};
    api_write_def(def, size, &defaults, sizeof defaults);
}

struct role {
    salvo_world *world;
    salvo_replication_def def;
};

static salvo_status replicate(lua_State *L, void *context) {
    const struct role *role = context;
    push_method(L, role->world, "replicate");
    lua_newtable(L);
    lua_pushstring(L, role->def.is_client ? "client" : "server");
    lua_setfield(L, -2, "role");
    set_number(L, "timeout", role->def.timeout);
    set_number(L, "tolerance", role->def.tolerance);
    lua_newtable(L);
    for (size_t i = 0; i < role->def.predict_count; i++) {
        lua_pushinteger(L, (lua_Integer)role->def.predicts[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "predicts");
    lua_call(L, 2, 0);
    return SALVO_OK;
}

salvo_status salvo_world_replicate(salvo_world *world, const salvo_replication_def *def) {
    WORLD_ENTRY(world, salvo_world_replicate(world, def));
    TRY(api_check_change(world));
    struct role role = {world, salvo_replication_def_default()};
    TRY(api_read_def(&world->engine->catalog.error, def, &role.def, sizeof role.def));
    if (role.def.predict_count > 0) TRY(api_check_pointer(world->engine, role.def.predicts, "predicts"));
    return run(world->engine, replicate, &role);
}

/* ---- Launching ---- */

struct shot {
    salvo_world *world;
    struct launchable prefab;
    salvo_launch_def def;
    bool is_predicted;
    salvo_id id;
};

static salvo_status set_object(lua_State *L, salvo_world *world, const char *key, salvo_id id) {
    if (!id) return SALVO_OK;
    if (!handle_push_if_alive(L, world, id))
        return error_set(&world->engine->catalog.error, SALVO_ERROR_STALE_ID,
                         "the %s, %" PRIu64 ", is not the id of a live object in this world", key, id);
    lua_setfield(L, -2, key);
    return SALVO_OK;
}

static void set_components(lua_State *L, const char *names) {
    lua_newtable(L);
    for (const char *end; (end = strchr(names, COMPONENT_NAME_END)) != NULL; names = end + 1) {
        lua_pushlstring(L, names, (size_t)(end - names));
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    lua_setfield(L, -2, "with");
}

static salvo_status push_shot_options(lua_State *L, const struct shot *shot) {
    const salvo_launch_def *def = &shot->def;
    lua_newtable(L);
    set_vector(L, "position", def->position);
    set_vector(L, "direction", def->direction);
    if (def->speed != -1) set_number(L, "speed", def->speed);
    if (!vec_is_zero(def->inherit_velocity)) set_vector(L, "inheritVelocity", def->inherit_velocity);
    if (def->has_aim_point) set_vector(L, "aim", def->aim_point);
    TRY(set_object(L, shot->world, "aim", def->aim));
    TRY(set_object(L, shot->world, "owner", def->owner));
    TRY(set_object(L, shot->world, "weapon", def->weapon));
    if (def->has_damage_scale || def->damage_scale != 0) set_number(L, "damageScale", def->damage_scale);
    if (def->rewind != 0) set_number(L, "rewind", def->rewind);
    lua_pushboolean(L, def->outruns_history);
    lua_setfield(L, -2, "outrunsHistory");
    if (shot->prefab.with) set_components(L, shot->prefab.with);
    if (def->data_count > 0) {
        api_push_value(L, shot->world,
                       &(salvo_value){SALVO_ENTRIES, .as.entries = {def->data, def->data_count}});
        lua_setfield(L, -2, "data");
    }
    lua_pushstring(L, def->team);
    lua_setfield(L, -2, "team");
    lua_pushboolean(L, shot->is_predicted);
    lua_setfield(L, -2, "predicted");
    if (!def->user_id) return SALVO_OK;
    lua_pushinteger(L, (lua_Integer)def->user_id);
    lua_setfield(L, -2, "userId");
    return SALVO_OK;
}

static salvo_status launch_shot(lua_State *L, void *context) {
    struct shot *shot = context;
    push_method(L, shot->world, "launchShot");
    lua_pushstring(L, shot->prefab.name);
    TRY(push_shot_options(L, shot));
    lua_call(L, 3, 2);
    shot->id = handle_id(handle_test(L, -2));
    if (shot->def.clamped) *shot->def.clamped = shot->id && lua_toboolean(L, -1);
    if (lua_type(L, -1) != LUA_TSTRING) return SALVO_OK;
    return error_set(&shot->world->engine->catalog.error, SALVO_ERROR_LIMIT, "%s", lua_tostring(L, -1));
}

salvo_status salvo_launch_shot(salvo_world *world, salvo_prefab prefab, const salvo_launch_def *def,
                               bool is_predicted, salvo_id *projectile) {
    WORLD_ENTRY(world, salvo_launch_shot(world, prefab, def, is_predicted, projectile));
    if (projectile) *projectile = 0;
    TRY(api_check_change(world));
    uint32_t compiled;
    TRY(compiled_def_of_prefab(world->engine, prefab, &compiled));
    struct shot shot = {world, world->engine->launchables.items[prefab - 1], api_default_launch_def(),
                        is_predicted, 0};
    TRY(api_read_def(&world->engine->catalog.error, def, &shot.def, sizeof shot.def));
    TRY(run(world->engine, launch_shot, &shot));
    if (projectile) *projectile = shot.id;
    return SALVO_OK;
}

/* ---- Records ---- */

struct exchange {
    salvo_world *world;
    const void *bytes;
    size_t size;
    salvo_record_outcome outcome;
};

/* It is dropped only once it has been copied, so that a failure loses none. */
static salvo_status take_record(lua_State *L, void *context) {
    struct exchange *exchange = context;
    push_method(L, exchange->world, "peekRecord");
    lua_call(L, 1, 1);
    if (lua_isnil(L, -1)) return SALVO_OK;
    TRY(keep_text(L, exchange->world->engine, &exchange->size));
    push_method(L, exchange->world, "dropRecord");
    lua_call(L, 1, 0);
    exchange->bytes = exchange->world->engine->text.items;
    return SALVO_OK;
}

salvo_status salvo_world_take_record(salvo_world *world, const void **bytes, size_t *size) {
    WORLD_ENTRY(world, salvo_world_take_record(world, bytes, size));
    TRY(api_check_change(world));
    TRY(api_check_pointer(world->engine, (const void *)bytes, "bytes"));
    TRY(api_check_pointer(world->engine, size, "size"));
    struct exchange exchange = {.world = world};
    TRY(run(world->engine, take_record, &exchange));
    *bytes = exchange.bytes;
    *size = exchange.size;
    return SALVO_OK;
}

static void call_with_record(lua_State *L, const struct exchange *exchange, const char *method) {
    push_method(L, exchange->world, method);
    lua_pushlstring(L, exchange->bytes, exchange->size);
    lua_call(L, 2, 1);
}

static salvo_status receive_record(lua_State *L, void *context) {
    static const char *const outcomes[] = {"new", "confirmed", "corrected", "duplicate", NULL};
    struct exchange *exchange = context;
    call_with_record(L, exchange, "receiveRecord");
    exchange->outcome = (salvo_record_outcome)luaL_checkoption(L, -1, NULL, outcomes);
    return SALVO_OK;
}

salvo_status salvo_world_receive_record(salvo_world *world, const void *bytes, size_t size,
                                        salvo_record_outcome *outcome) {
    WORLD_ENTRY(world, salvo_world_receive_record(world, bytes, size, outcome));
    TRY(api_check_change(world));
    if (size > 0) TRY(api_check_pointer(world->engine, bytes, "bytes"));
    struct exchange exchange = {world, bytes, size, SALVO_RECORD_NEW};
    TRY(run(world->engine, receive_record, &exchange));
    if (outcome) *outcome = exchange.outcome;
    return SALVO_OK;
}

static salvo_status read_record(lua_State *L, void *context) {
    const struct exchange *exchange = context;
    salvo_record_info *info = &exchange->world->record_info;
    call_with_record(L, exchange, "readRecord");
    lua_getfield(L, 1, "shooter");
    info->shooter = (uint64_t)lua_tointeger(L, -1);
    lua_getfield(L, 1, "number");
    info->number = (uint64_t)lua_tointeger(L, -1);
    lua_getfield(L, 1, "time");
    info->time = lua_tonumber(L, -1);
    lua_getfield(L, 1, "volleys");
    lua_rawgeti(L, -1, 1);
    lua_getfield(L, -1, "position");
    to_vector(L, -1, &info->position);
    lua_getfield(L, -2, "direction");
    to_vector(L, -1, &info->direction);
    return SALVO_OK;
}

salvo_status salvo_world_read_record(salvo_world *world, const void *bytes, size_t size,
                                     const salvo_record_info **info) {
    WORLD_ENTRY(world, salvo_world_read_record(world, bytes, size, info));
    TRY(api_check_world(world));
    if (size > 0) TRY(api_check_pointer(world->engine, bytes, "bytes"));
    TRY(api_check_pointer(world->engine, (const void *)info, "info"));
    TRY(run(world->engine, read_record, &(struct exchange){world, bytes, size, SALVO_RECORD_NEW}));
    *info = &world->record_info;
    return SALVO_OK;
}

/* ---- Counts ---- */

struct tally {
    salvo_world *world;
    const char *method;
    uint64_t shooter, count;
};

static salvo_status call_with_count(lua_State *L, void *context) {
    struct tally *tally = context;
    push_method(L, tally->world, tally->method);
    lua_pushinteger(L, (lua_Integer)tally->shooter);
    lua_pushinteger(L, (lua_Integer)tally->count);
    lua_call(L, 3, 1);
    tally->count = (uint64_t)lua_tointeger(L, -1);
    return SALVO_OK;
}

salvo_status salvo_world_shot_count(salvo_world *world, uint64_t shooter, uint64_t *count) {
    WORLD_ENTRY(world, salvo_world_shot_count(world, shooter, count));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, count, "count"));
    struct tally tally = {world, "shotCount", shooter, 0};
    TRY(run(world->engine, call_with_count, &tally));
    *count = tally.count;
    return SALVO_OK;
}

salvo_status salvo_world_skip_shots(salvo_world *world, uint64_t shooter, uint64_t count) {
    WORLD_ENTRY(world, salvo_world_skip_shots(world, shooter, count));
    TRY(api_check_change(world));
    return run(world->engine, call_with_count, &(struct tally){world, "skipShots", shooter, count});
}

/* ---- Fingerprints ---- */

struct comparison {
    salvo_engine *engine;
    const char *other; /* NULL to take the engine's own. */
    const char *result;
};

static salvo_status call_fingerprint(lua_State *L, void *context) {
    struct comparison *comparison = context;
    engine_push_core(comparison->engine, L, comparison->other ? "compareFingerprint" : "fingerprint");
    lua_pushstring(L, comparison->other);
    lua_call(L, 1, 1);
    if (lua_isnil(L, -1)) return SALVO_OK;
    size_t size;
    TRY(keep_text(L, comparison->engine, &size));
    comparison->result = comparison->engine->text.items;
    return SALVO_OK;
}

static salvo_status give_text(struct comparison comparison, const char **text, const char *name) {
    TRY(api_check_pointer(comparison.engine, (const void *)text, name));
    salvo_status status = call_from_host(comparison.engine, BUDGET_LOAD, call_fingerprint, &comparison);
    *text = comparison.result;
    return status == SALVO_ERROR_SCRIPT ? SALVO_ERROR_ARGUMENT : status;
}

salvo_status salvo_fingerprint(salvo_engine *engine, const char **fingerprint) {
    HOST_ENTRY(engine, salvo_fingerprint(engine, fingerprint));
    TRY(api_check_engine(engine));
    return give_text((struct comparison){engine, NULL, NULL}, fingerprint, "fingerprint");
}

salvo_status salvo_compare_fingerprint(salvo_engine *engine, const char *other, const char **differences) {
    HOST_ENTRY(engine, salvo_compare_fingerprint(engine, other, differences));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, other, "other"));
    return give_text((struct comparison){engine, other, NULL}, differences, "differences");
}
