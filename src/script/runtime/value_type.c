#include "script/runtime/value_type.h"

#include "geometry/math/elementary.h"
#include "script/sandbox/libraries.h"

#include <stdio.h>
#include <string.h>

/* ---- Text ---- */

/* Lua's own conversion takes its decimal point from the locale. */
static void add_number(luaL_Buffer *buffer, double number) {
    if (!isfinite(number)) {
        const char *infinity = number > 0 ? "inf" : "-inf";
        luaL_addstring(buffer, isnan(number) ? "nan" : infinity);
        return;
    }
    char text[64];
    (void)snprintf(text, sizeof text, "%.14g", number == 0 ? 0 : number);
    size_t whole = strspn(text, "0123456789e+-");
    luaL_addlstring(buffer, text, whole);
    if (text[whole] == '\0') return;
    luaL_addchar(buffer, '.');
    luaL_addstring(buffer, text + whole + strcspn(text + whole, "0123456789"));
}

const char *value_text(lua_State *L, const char *name, const double *fields, int count) {
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    luaL_addstring(&buffer, name);
    for (int i = 0; i < count; i++) {
        luaL_addstring(&buffer, i == 0 ? "(" : ", ");
        add_number(&buffer, fields[i]);
    }
    luaL_addchar(&buffer, ')');
    luaL_pushresult(&buffer);
    return lua_tostring(L, -1);
}

const char *value_kind(lua_State *L, int index) {
    if (lua_isnone(L, index)) return "nothing";
    index = lua_absindex(L, index);
    if (luaL_getmetafield(L, index, "__name") == LUA_TSTRING) return lua_tostring(L, -1);
    if (!lua_istable(L, index)) return luaL_typename(L, index);
    double fields[4];
    int count = value_read_table(L, index, fields);
    if (count == 0) return "a table of something else";
    return lua_pushfstring(L, "a table of %d number%s", count, count == 1 ? "" : "s");
}

int value_type_error(lua_State *L, int index, const char *name, const char *wanted) {
    return luaL_error(L, "%s must be %s, got %s", name, wanted, value_kind(L, index));
}

/* ---- Arguments ---- */

/* Not a raw read, so that a read-only view of a table works as the table does. */
static inline int push_coordinate(lua_State *L, int table, int axis, bool by_name, bool is_plain) {
    static const char *const names[] = {"x", "y", "z", "w"};
    if (is_plain) return by_name ? lua_getfield(L, table, names[axis]) : lua_rawgeti(L, table, axis + 1);
    if (by_name)
        lua_pushstring(L, names[axis]);
    else
        lua_pushinteger(L, axis + 1);
    return get_weighed_down(L, table);
}

int value_read_table(lua_State *L, int index, double fields[4]) {
    if (!lua_istable(L, index)) return 0;
    int top = lua_gettop(L), count = 0;
    index = lua_absindex(L, index);
    luaL_checkstack(L, 8, NULL);

    bool is_plain = !lua_getmetatable(L, index);
    int type = push_coordinate(L, index, 0, false, is_plain);
    bool named = type == LUA_TNIL;
    if (named) type = push_coordinate(L, index, 0, true, is_plain);
    while (type == LUA_TNUMBER && count < 4) {
        fields[count++] = lua_tonumber(L, -1);
        type = named && count == 4 ? LUA_TNIL : push_coordinate(L, index, count, named, is_plain);
    }
    lua_settop(L, top);
    return type == LUA_TNIL ? count : 0;
}

double value_check_angle(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TNUMBER) value_type_error(L, index, name, "a number");
    double degrees = lua_tonumber(L, index);
    if (!isfinite(degrees))
        luaL_error(L, "%s must be finite, got %s", name, isnan(degrees) ? "nan" : "infinity");
    return degrees * RADIANS_PER_DEGREE;
}

bool value_defer(lua_State *L, const char *event) {
    int type = lua_type(L, 2);
    if (type != LUA_TTABLE && type != LUA_TUSERDATA) return false;
    if (luaL_getmetafield(L, 2, event) == LUA_TNIL) return false;
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_call(L, 2, 1);
    return true;
}

/* ---- The metatable ---- */

int value_index_method(lua_State *L, const struct value_type *type) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(2)) != LUA_TNIL) return 1;

    const char *key = lua_isstring(L, 2) ? lua_tostring(L, 2) : value_kind(L, 2);
    lua_pushfstring(L, "%s has no field '%s'; it has %s", type->name, key, type->field_names);
    for (const luaL_Reg *method = type->methods; method->name; method++) {
        lua_pushfstring(L, ", %s", method->name);
        lua_concat(L, 2);
    }
    return luaL_error(L, "%s", lua_tostring(L, -1));
}

static const struct value_type *own_type(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

static int refuse_assignment(lua_State *L) {
    const char *key = lua_isstring(L, 2) ? lua_tostring(L, 2) : value_kind(L, 2);
    return luaL_error(L, "cannot assign '%s': a %s is immutable, so make a new one", key, own_type(L)->name);
}

static int to_string(lua_State *L) {
    const struct value_type *type = own_type(L);
    const double *fields = value_test(L, 1, type);
    if (!fields) return luaL_typeerror(L, 1, type->name);
    value_text(L, type->name, fields, type->field_count);
    return 1;
}

static int equals(lua_State *L) {
    const struct value_type *type = own_type(L);
    const double *a = value_test(L, 1, type), *b = value_test(L, 2, type);
    /* A foreign value may have its own idea of equality. Ours have this very function. */
    if (a && !b && luaL_getmetafield(L, 2, "__eq") != LUA_TNIL && lua_tocfunction(L, -1) != equals)
        return value_defer(L, "__eq");
    bool same = a && b;
    for (int i = 0; same && i < type->field_count; i++)
        same = a[i] == b[i];
    lua_pushboolean(L, same);
    return 1;
}

static void make_metatable(lua_State *L, const struct value_type *type) {
    static const luaL_Reg shared[] = {
        {"__newindex", refuse_assignment}, {"__tostring", to_string}, {"__eq", equals}, {NULL, NULL}};
    luaL_checkstack(L, 8, NULL);
    /* Roomy tables have fewer collisions, and these two are searched on every operation. */
    lua_createtable(L, 0, 32);
    lua_pushvalue(L, -1);
    lua_createtable(L, 0, 32);
    lua_pushvalue(L, -2);
    luaL_setfuncs(L, type->methods, 1);
    luaL_setfuncs(L, type->metamethods, 2);
    lua_pushlightuserdata(L, (void *)type);
    luaL_setfuncs(L, shared, 1);
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "__metatable");
}

void value_push_metatable(lua_State *L, const struct value_type *type) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, type) == LUA_TTABLE) return;
    lua_pop(L, 1);
    make_metatable(L, type);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}
