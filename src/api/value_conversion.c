#include "api/value_conversion.h"

#include "script/runtime/arguments.h"
#include "script/runtime/rotation.h"
#include "script/runtime/vector.h"
#include "script/world/handle_state.h"

enum {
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
    case SALVO_INTEGER: lua_pushinteger(L, value->as.integer); break;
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

void api_push_value(lua_State *L, salvo_world *world, const salvo_value *value) {
    push_value(L, world, value, 0);
}

salvo_value api_read_value(lua_State *L, int index, bool is_exact) {
    if (is_exact && lua_isinteger(L, index))
        return (salvo_value){SALVO_INTEGER, .as.integer = lua_tointeger(L, index)};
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
