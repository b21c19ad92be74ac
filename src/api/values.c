/* Reaching from C whatever scripts can reach. */
#include "api/api.h"
#include "api/value_conversion.h"
#include "script/runtime/arguments.h"
#include "script/runtime/call.h"
#include "script/runtime/value_type.h"
#include "script/world/events.h"
#include "script/world/handle_state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CALL_ARGUMENTS = 200
};

/* Pushes the path's first name or position, and returns the rest, or NULL after the last. */
static const char *push_step(lua_State *L, const char *path) {
    size_t length = strcspn(path, ".");
    if (length > 0 && length < 10 && strspn(path, "0123456789") == length)
        lua_pushinteger(L, strtol(path, NULL, 10));
    else
        lua_pushlstring(L, path, length);
    return path[length] ? path + length + 1 : NULL;
}

/* Replaces the value on top of the stack with what the path leads to. With `stops_short` it leaves the last
 * step's key above its container instead. */
static void follow(lua_State *L, const char *path, bool stops_short) {
    while (path && (*path || stops_short)) {
        bool has_fields = lua_istable(L, -1) || lua_type(L, -1) == LUA_TUSERDATA;
        if (!has_fields && stops_short)
            script_error(L, "the path runs into %s before '%s'", luaL_typename(L, -1), path);
        if (!has_fields) {
            lua_pushnil(L);
            return;
        }
        path = push_step(L, path);
        if (!path && stops_short) return;
        lua_gettable(L, -2);
        lua_remove(L, -2);
    }
}

struct access {
    salvo_engine *engine;
    salvo_world *world;
    const char *path;
    salvo_value *result;
    salvo_id object;
    const salvo_event *event;
    bool is_of_replay; /* The subject is the listed event at `index`. */
    bool is_exact;
    const char *kind, *name, *component;
    const salvo_value *arguments;
    size_t argument_count, index;
};

static void give_result(lua_State *L, const struct access *access) {
    if (!access->result) return;
    *access->result = api_read_value(L, -1, access->is_exact);
    if (access->result->type == SALVO_STRING) engine_set_kept(access->engine, L, KEPT_RESULT);
}

static salvo_status push_whole_subject(lua_State *L, const struct access *access) {
    struct error *error = &access->engine->catalog.error;
    if (access->kind) {
        engine_push_core(access->engine, L, "find");
        lua_pushstring(L, access->kind);
        lua_pushstring(L, access->name);
        lua_call(L, 2, 1);
        if (!lua_isnil(L, -1)) return SALVO_OK;
        return error_set(error, SALVO_ERROR_ARGUMENT, "there is no %s '%s'", access->kind, access->name);
    }
    if (access->is_of_replay) {
        replay_push_event(L, access->world, access->index);
    } else if (access->event) {
        push_event(L, access->world, access->event);
    } else if (!access->object) {
        script_world_push(L, access->world);
    } else if (!handle_push_if_alive(L, access->world, access->object)) {
        return error_set(error, SALVO_ERROR_STALE_ID,
                         "%" PRIu64 " is not the id of a live object in this world", access->object);
    }
    return SALVO_OK;
}

static salvo_status push_subject(lua_State *L, const struct access *access) {
    TRY(push_whole_subject(L, access));
    if (!access->component) return SALVO_OK;
    engine_push_core(access->engine, L, "findComponent");
    lua_insert(L, -2);
    lua_pushstring(L, access->component);
    lua_call(L, 2, 1);
    if (!lua_isnil(L, -1)) return SALVO_OK;
    return error_set(&access->engine->catalog.error, SALVO_ERROR_ARGUMENT,
                     "the subject has no component '%s'", access->component);
}

static salvo_status get(lua_State *L, void *context) {
    const struct access *access = context;
    TRY(push_subject(L, access));
    follow(L, access->path, false);
    give_result(L, access);
    return SALVO_OK;
}

static salvo_status set(lua_State *L, void *context) {
    const struct access *access = context;
    TRY(push_subject(L, access));
    follow(L, access->path, true);
    api_push_value(L, access->world, access->arguments);
    lua_settable(L, -3);
    return SALVO_OK;
}

static salvo_status call(lua_State *L, void *context) {
    const struct access *access = context;
    TRY(push_subject(L, access));
    follow(L, access->path, true);
    if (lua_gettable(L, -2) != LUA_TFUNCTION) script_error(L, "the object has no method '%s'", access->path);
    lua_insert(L, -2);
    for (size_t i = 0; i < access->argument_count; i++)
        api_push_value(L, access->world, &access->arguments[i]);
    lua_call(L, (int)access->argument_count + 1, 1);
    give_result(L, access);
    return SALVO_OK;
}

static salvo_status run(struct access access, protected_body *body) {
    TRY(api_check_pointer(access.engine, access.path, body == call ? "method" : "path"));
    if (body == get) TRY(api_check_pointer(access.engine, access.result, "value"));
    if (access.argument_count > 0) TRY(api_check_pointer(access.engine, access.arguments, "arguments"));
    if (access.argument_count > MAX_CALL_ARGUMENTS)
        return error_set(&access.engine->catalog.error, SALVO_ERROR_LIMIT,
                         "a call takes at most %d arguments, got %zu", MAX_CALL_ARGUMENTS,
                         access.argument_count);
    return call_from_host(access.engine, BUDGET_CALLBACK, body, &access);
}

salvo_status salvo_definition_get(salvo_engine *engine, const char *kind, const char *name, const char *path,
                                  salvo_value *value) {
    HOST_ENTRY(engine, salvo_definition_get(engine, kind, name, path, value));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, kind, "kind"));
    TRY(api_check_pointer(engine, name, "name"));
    return run((struct access){engine, NULL, path, value, .kind = kind, .name = name}, get);
}

static salvo_status get_definition_name(lua_State *L, void *context) {
    const struct access *access = context;
    engine_push_core(access->engine, L, "list");
    lua_pushstring(L, access->kind);
    lua_call(L, 1, 1);
    if (access->index >= lua_rawlen(L, -1)) return SALVO_OK;
    lua_rawgeti(L, -1, (lua_Integer)access->index + 1);
    lua_getfield(L, -1, "name");
    give_result(L, access);
    return SALVO_OK;
}

salvo_status salvo_definition_name(salvo_engine *engine, const char *kind, size_t index, const char **name) {
    HOST_ENTRY(engine, salvo_definition_name(engine, kind, index, name));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, kind, "kind"));
    TRY(api_check_pointer(engine, (const void *)name, "name"));
    salvo_value value = {SALVO_NIL, .as.string = NULL};
    TRY(call_from_host(engine, BUDGET_NONE, get_definition_name,
                       &(struct access){engine, .result = &value, .kind = kind, .index = index}));
    *name = value.as.string;
    return SALVO_OK;
}

salvo_status salvo_event_get(salvo_world *world, size_t index, const char *path, salvo_value *value) {
    WORLD_ENTRY(world, salvo_event_get(world, index, path, value));
    const salvo_event *event = NULL;
    TRY(api_find_event(world, index, &event));
    return run((struct access){world->engine, world, path, value, .event = event}, get);
}

salvo_status salvo_replay_event_get(salvo_world *world, const salvo_event *event, const char *path,
                                    salvo_value *value) {
    WORLD_ENTRY(world, salvo_replay_event_get(world, event, path, value));
    size_t index = 0;
    TRY(api_find_replay_event(world, event, &index));
    return run((struct access){world->engine, world, path, value, .is_of_replay = true, .index = index}, get);
}

salvo_status salvo_object_get(salvo_world *world, salvo_id object, const char *path, salvo_value *value) {
    WORLD_ENTRY(world, salvo_object_get(world, object, path, value));
    TRY(api_check_world(world));
    return run((struct access){world->engine, world, path, value, .object = object}, get);
}

salvo_status salvo_object_set(salvo_world *world, salvo_id object, const char *path, salvo_value value) {
    WORLD_ENTRY(world, salvo_object_set(world, object, path, value));
    TRY(api_check_change(world));
    return run((struct access){world->engine, world, path, NULL, object, .arguments = &value}, set);
}

salvo_status salvo_object_call(salvo_world *world, salvo_id object, const char *method,
                               const salvo_value *arguments, size_t argument_count, salvo_value *result) {
    WORLD_ENTRY(world, salvo_object_call(world, object, method, arguments, argument_count, result));
    TRY(api_check_world(world));
    return run((struct access){world->engine, world, method, result, object, .arguments = arguments,
                               .argument_count = argument_count},
               call);
}

/* ---- By subject ---- */

void salvo_subject_def_init(salvo_subject_def *def, size_t size) {
    api_write_def(def, size, &(salvo_subject_def){0}, sizeof *def);
}

static salvo_status find_event(struct access *access, const salvo_event *event) {
    salvo_events events = world_events(access->world->sim);
    size_t index = ((uintptr_t)event - (uintptr_t)events.first) / events.stride;
    if (index < events.count && salvo_event_at(events, index) == event) {
        access->event = event;
        return SALVO_OK;
    }
    access->is_of_replay = true;
    if (api_find_replay_event(access->world, event, &access->index) == SALVO_OK) return SALVO_OK;
    return error_set(
        &access->engine->catalog.error, SALVO_ERROR_ARGUMENT,
        "event must point into this world's present salvo_world_events or salvo_world_replay_events");
}

static salvo_status read_subject(const salvo_subject_def *given, struct access *access) {
    salvo_engine *engine = access->engine;
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, given, "subject"));
    struct error *error = &engine->catalog.error;
    salvo_subject_def def = salvo_subject_def_default();
    TRY(api_read_def(error, given, &def, sizeof def));
    bool is_definition = def.kind && def.name && !def.world && !def.object && !def.event;
    bool is_of_world = def.world && !def.kind && !def.name && !(def.object && def.event);
    if (!is_definition && !is_of_world)
        return error_set(
            error, SALVO_ERROR_ARGUMENT,
            "a subject has either a kind and a name, or a world with at most one of object and event");
    if (def.component && !is_definition && !def.object)
        return error_set(error, SALVO_ERROR_ARGUMENT, "only an object or a definition has components");
    if (def.world && (def.world->engine != engine || !def.world->sim))
        return error_set(error, SALVO_ERROR_ARGUMENT,
                         "the subject's world is not an open world of this engine");
    access->world = def.world;
    access->object = def.object;
    access->kind = def.kind;
    access->name = def.name;
    access->component = def.component;
    access->is_exact = true;
    return def.event ? find_event(access, def.event) : SALVO_OK;
}

static salvo_status check_in_world(const struct access *access, const char *what) {
    if (access->world && !access->event && !access->is_of_replay) return SALVO_OK;
    return error_set(&access->engine->catalog.error, SALVO_ERROR_ARGUMENT,
                     "%s needs a world, an object or its component; events and definitions are only read",
                     what);
}

salvo_status salvo_value_get(salvo_engine *engine, const salvo_subject_def *subject, const char *path,
                             salvo_value *value) {
    HOST_ENTRY(engine, salvo_value_get(engine, subject, path, value));
    struct access access = {engine, .path = path, .result = value};
    TRY(read_subject(subject, &access));
    return run(access, get);
}

salvo_status salvo_value_set(salvo_engine *engine, const salvo_subject_def *subject, const char *path,
                             salvo_value value) {
    HOST_ENTRY(engine, salvo_value_set(engine, subject, path, value));
    struct access access = {engine, .path = path, .arguments = &value};
    TRY(read_subject(subject, &access));
    TRY(check_in_world(&access, "salvo_value_set"));
    TRY(api_check_change(access.world));
    return run(access, set);
}

salvo_status salvo_value_call(salvo_engine *engine, const salvo_subject_def *subject, const char *method,
                              const salvo_value *arguments, size_t argument_count, salvo_value *result) {
    HOST_ENTRY(engine, salvo_value_call(engine, subject, method, arguments, argument_count, result));
    struct access access = {engine, .path = method, .result = result, .arguments = arguments,
                            .argument_count = argument_count};
    TRY(read_subject(subject, &access));
    TRY(check_in_world(&access, "salvo_value_call"));
    return run(access, call);
}

struct listing {
    struct access access;
    const salvo_value *keys, *values;
    size_t count;
};

/* Reads the Lua list at `list`, which the userdata on top of the stack then keeps alive for its strings. */
static void read_list(lua_State *L, int list, int user_value, salvo_value *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        values[i] = api_read_value(L, -1, true);
        lua_pop(L, 1);
    }
    handle_keep(L, user_value, list);
}

static salvo_status list_entries(lua_State *L, void *context) {
    struct listing *listing = context;
    const struct access *access = &listing->access;
    TRY(push_subject(L, access));
    follow(L, access->path, false);
    if (lua_isnil(L, -1)) return SALVO_OK;
    if (!lua_istable(L, -1))
        return error_set(&access->engine->catalog.error, SALVO_ERROR_ARGUMENT,
                         "only a table has keys to list, and the path '%s' leads to %s", access->path,
                         value_kind(L, -1));
    engine_push_core(access->engine, L, "listEntries");
    lua_insert(L, -2);
    lua_call(L, 1, 2);
    int keys = lua_gettop(L) - 1;
    size_t count = lua_rawlen(L, keys);
    salvo_value *values = lua_newuserdatauv(L, 2 * count * sizeof *values, 2);
    read_list(L, keys, 1, values, count);
    read_list(L, keys + 1, 2, values + count, count);
    engine_set_kept(access->engine, L, KEPT_RESULT);
    listing->keys = values;
    listing->values = values + count;
    listing->count = count;
    return SALVO_OK;
}

salvo_status salvo_value_list(salvo_engine *engine, const salvo_subject_def *subject, const char *path,
                              const salvo_value **keys, const salvo_value **values, size_t *count) {
    HOST_ENTRY(engine, salvo_value_list(engine, subject, path, keys, values, count));
    if (count) *count = 0;
    struct listing listing = {.access = {engine, .path = path}};
    TRY(read_subject(subject, &listing.access));
    TRY(api_check_pointer(engine, path, "path"));
    TRY(api_check_pointer(engine, (const void *)keys, "keys"));
    if (!count) return api_check_pointer(engine, NULL, "count");
    TRY(call_from_host(engine, BUDGET_CALLBACK, list_entries, &listing));
    *keys = listing.keys;
    if (values) *values = listing.values;
    *count = listing.count;
    return SALVO_OK;
}
