/* Reaching from C whatever scripts can reach, and offering C functions to them. */
#include "api/api.h"
#include "script/module.h"
#include "script/runtime/arguments.h"
#include "script/runtime/call.h"
#include "script/runtime/rotation.h"
#include "script/runtime/vector.h"
#include "script/world/events.h"
#include "script/world/handle_state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_HOST_ARGUMENTS = 16,
    MAX_CALL_ARGUMENTS = 200,
    MAX_ENTRY_DEPTH = 32
};

/* A whole number becomes a Lua integer, as it would be if a script had written it. */
static void push_host_number(lua_State *L, double number) {
    if (fabs(number) < 0x1p53 && number == floor(number))
        lua_pushinteger(L, (lua_Integer)number);
    else
        lua_pushnumber(L, number);
}

static void push_value(lua_State *L, salvo_world *world, const salvo_value *value, int depth);

static void push_entries(lua_State *L, salvo_world *world, const salvo_value *value, int depth) {
    if (depth >= MAX_ENTRY_DEPTH) script_error(L, "entries are nested more than %d deep", MAX_ENTRY_DEPTH);
    if (value->as.entries.count > 0 && !value->as.entries.items) script_error(L, "entries must not be NULL");
    lua_newtable(L);
    lua_Integer position = 0;
    for (size_t i = 0; i < value->as.entries.count; i++) {
        const salvo_entry *entry = &value->as.entries.items[i];
        push_value(L, world, &entry->value, depth + 1);
        if (entry->key)
            lua_setfield(L, -2, entry->key);
        else
            lua_rawseti(L, -2, ++position);
    }
}

static void push_value(lua_State *L, salvo_world *world, const salvo_value *value, int depth) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    switch (value->type) {
    case SALVO_NIL: lua_pushnil(L); break;
    case SALVO_BOOLEAN: lua_pushboolean(L, value->as.boolean); break;
    case SALVO_NUMBER: push_host_number(L, value->as.number); break;
    case SALVO_STRING: lua_pushstring(L, value->as.string); break;
    case SALVO_VECTOR: push_vector(L, value->as.vector); break;
    case SALVO_ROTATION: push_rotation(L, value->as.rotation); break;
    case SALVO_ENTRIES: push_entries(L, world, value, depth); break;
    case SALVO_OBJECT:
        if (!world) script_error(L, "the host gave an object, but there is no world here to find it in");
        handle_push(L, world, value->as.object);
        break;
    default: script_error(L, "a value of type %d cannot be given to a script", (int)value->type);
    }
}

static salvo_value read_value(lua_State *L, int index) {
    const vector *v = test_vector(L, index);
    const quaternion *q = test_rotation(L, index);
    const struct handle *handle = handle_test(L, index);
    if (v) return (salvo_value){SALVO_VECTOR, .as.vector = *v};
    if (q) return (salvo_value){SALVO_ROTATION, .as.rotation = *q};
    if (handle || class_test(L, index, &world_class))
        return (salvo_value){SALVO_OBJECT, .as.object = handle_id(handle)};
    switch (lua_type(L, index)) {
    case LUA_TNIL: return (salvo_value){.type = SALVO_NIL};
    case LUA_TBOOLEAN: return (salvo_value){SALVO_BOOLEAN, .as.boolean = lua_toboolean(L, index)};
    case LUA_TNUMBER: return (salvo_value){SALVO_NUMBER, .as.number = lua_tonumber(L, index)};
    case LUA_TSTRING: return (salvo_value){SALVO_STRING, .as.string = lua_tostring(L, index)};
    case LUA_TTABLE: return (salvo_value){SALVO_TABLE, .as.number = (double)luaL_len(L, index)};
    default: return (salvo_value){.type = SALVO_OTHER};
    }
}

static void give_result(lua_State *L, salvo_engine *engine, salvo_value *result) {
    if (!result) return;
    *result = read_value(L, -1);
    if (result->type == SALVO_STRING) engine_set_kept(engine, L, KEPT_RESULT);
}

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
    const char *kind, *name;
    const salvo_value *arguments;
    size_t argument_count, index;
};

static salvo_status push_subject(lua_State *L, const struct access *access) {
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

static salvo_status get(lua_State *L, void *context) {
    const struct access *access = context;
    TRY(push_subject(L, access));
    follow(L, access->path, false);
    give_result(L, access->engine, access->result);
    return SALVO_OK;
}

static salvo_status set(lua_State *L, void *context) {
    const struct access *access = context;
    TRY(push_subject(L, access));
    follow(L, access->path, true);
    push_value(L, access->world, access->arguments, 0);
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
        push_value(L, access->world, &access->arguments[i], 0);
    lua_call(L, (int)access->argument_count + 1, 1);
    give_result(L, access->engine, access->result);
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
    HOST_ENTRY(engine);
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
    give_result(L, access->engine, access->result);
    return SALVO_OK;
}

salvo_status salvo_definition_name(salvo_engine *engine, const char *kind, size_t index, const char **name) {
    HOST_ENTRY(engine);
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
    WORLD_ENTRY(world);
    const salvo_event *event = NULL;
    TRY(api_find_event(world, index, &event));
    return run((struct access){world->engine, world, path, value, .event = event}, get);
}

salvo_status salvo_replay_event_get(salvo_world *world, const salvo_event *event, const char *path,
                                    salvo_value *value) {
    WORLD_ENTRY(world);
    size_t index = 0;
    TRY(api_find_replay_event(world, event, &index));
    return run((struct access){world->engine, world, path, value, .is_of_replay = true, .index = index}, get);
}

salvo_status salvo_object_get(salvo_world *world, salvo_id object, const char *path, salvo_value *value) {
    WORLD_ENTRY(world);
    TRY(api_check_world(world));
    return run((struct access){world->engine, world, path, value, .object = object}, get);
}

salvo_status salvo_object_set(salvo_world *world, salvo_id object, const char *path, salvo_value value) {
    WORLD_ENTRY(world);
    TRY(api_check_change(world));
    return run((struct access){world->engine, world, path, NULL, object, .arguments = &value}, set);
}

salvo_status salvo_object_call(salvo_world *world, salvo_id object, const char *method,
                               const salvo_value *arguments, size_t argument_count, salvo_value *result) {
    WORLD_ENTRY(world);
    TRY(api_check_world(world));
    return run((struct access){world->engine, world, method, result, object, .arguments = arguments,
                               .argument_count = argument_count},
               call);
}

/* ---- Host functions ---- */

struct host_function {
    salvo_engine *engine;
    salvo_host_function *function;
    void *context;
    const char *name;
};

/* Tables that are vectors arrive as vectors, since any vector can be given that way. */
static salvo_value read_argument(lua_State *L, int index) {
    salvo_value value = read_value(L, index);
    if (value.type == SALVO_TABLE && to_vector(L, index, &value.as.vector)) value.type = SALVO_VECTOR;
    return value;
}

static int call_host(lua_State *L) {
    const struct host_function *host = lua_touserdata(L, lua_upvalueindex(1));
    salvo_engine *engine = engine_of(L);
    salvo_world *world = engine->running ? engine->running->world : NULL;
    int count = lua_gettop(L);
    if (count > MAX_HOST_ARGUMENTS)
        script_error(L, "salvo.host.%s takes at most %d arguments, got %d", host->name, MAX_HOST_ARGUMENTS,
                     count);
    salvo_value arguments[MAX_HOST_ARGUMENTS], result = {.type = SALVO_NIL};
    for (int i = count; i-- > 0;) {
        const struct handle *handle = handle_test(L, i + 1);
        salvo_world *its_world = handle ? handle->world : gc_resource_test(L, i + 1, &world_class);
        if (its_world) world = its_world;
        arguments[i] = read_argument(L, i + 1);
    }
    engine_charge(engine, L, COST_OF_QUERY);
    engine_enter(engine);
    struct host_call call = host_call_begin(engine);
    const char *fault = host->function(host->context, arguments, (size_t)count, &result);
    host_call_end(&call);
    engine_leave(engine);
    if (fault) script_error(L, "salvo.host.%s: %s", host->name, fault);
    push_value(L, world, &result, 0);
    return 1;
}

static salvo_status add_host_function(lua_State *L, void *context) {
    const struct host_function *given = context;
    module_push(given->engine, L);
    lua_getfield(L, -1, "host");
    struct host_function *host = lua_newuserdatauv(L, sizeof *host, 0);
    *host = *given;
    host->name = lua_pushstring(L, given->name);
    lua_pushcclosure(L, call_host, 2);
    lua_setfield(L, -2, given->name);
    return SALVO_OK;
}

salvo_status salvo_register_function(salvo_engine *engine, const char *name, salvo_host_function *function,
                                     void *context) {
    HOST_ENTRY(engine);
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, name, "name"));
    if (!function) return api_check_pointer(engine, NULL, "function");
    return call_from_host(engine, BUDGET_NONE, add_host_function,
                          &(struct host_function){engine, function, context, name});
}
