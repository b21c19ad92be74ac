#include "script/sandbox/libraries.h"

#include <math.h>

void push_allowed(lua_State *L, lua_CFunction open_stock, const luaL_Reg *members) {
    lua_pushcfunction(L, open_stock);
    lua_call(L, 0, 1);
    lua_newtable(L);
    for (; members->name; members++) {
        lua_getfield(L, -2, members->name);
        if (members->func) lua_pushcclosure(L, members->func, 1);
        lua_setfield(L, -2, members->name);
    }
    lua_remove(L, -2);
}

static int relay(lua_State *L) {
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

int weigh_down_call(lua_State *L, int argument_count) {
    enum {
        RELAYS = 4
    };
    if (!lua_checkstack(L, RELAYS)) return argument_count;
    for (int i = 0; i < RELAYS; i++)
        lua_pushcfunction(L, relay);
    lua_rotate(L, -(argument_count + 1 + RELAYS), RELAYS);
    return argument_count + RELAYS;
}

static int look_up(lua_State *L) {
    lua_gettable(L, 1);
    return 1;
}

static bool may_call_index(lua_State *L, int table) {
    int top = lua_gettop(L), type = luaL_getmetafield(L, table, "__index");
    bool may_call = type != LUA_TNIL && (type != LUA_TTABLE || lua_getmetatable(L, -1));
    lua_settop(L, top);
    return may_call;
}

int get_weighed_down(lua_State *L, int table) {
    table = lua_absindex(L, table);
    luaL_checkstack(L, 2, NULL);
    if (!may_call_index(L, table)) return lua_gettable(L, table);
    lua_pushcfunction(L, look_up);
    lua_pushvalue(L, table);
    lua_rotate(L, -3, 2);
    lua_call(L, weigh_down_call(L, 2), 1);
    return lua_type(L, -1);
}

int call_stock(lua_State *L) {
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static void push_type_name(lua_State *L, int index) {
    int type = luaL_getmetafield(L, index, "__name");
    if (type == LUA_TSTRING) return;
    if (type != LUA_TNIL) lua_pop(L, 1);
    lua_pushstring(L, luaL_typename(L, index));
}

static bool is_shown_by_address(lua_State *L, int index) {
    if (lua_isnil(L, index) || lua_isboolean(L, index) || lua_isstring(L, index)) return false;
    if (luaL_getmetafield(L, index, "__tostring") == LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

const char *sandbox_to_string(lua_State *L, int index, size_t *length) {
    index = lua_absindex(L, index);
    if (lua_type(L, index) == LUA_TNUMBER && isnan(lua_tonumber(L, index)))
        lua_pushliteral(L, "nan");
    else if (is_shown_by_address(L, index))
        push_type_name(L, index);
    else
        luaL_tolstring(L, index, NULL);
    return lua_tolstring(L, -1, length);
}
