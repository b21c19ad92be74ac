#include "script/bind/file_locals.h"

#include "script/runtime/arguments.h"

#include <string.h>

/* Pushes the frame's locals that are tables, by name. */
static void push_tables(lua_State *L, const lua_Debug *frame) {
    lua_newtable(L);
    const char *name;
    for (int local = 1; (name = lua_getlocal(L, frame, local)); local++) {
        if (name[0] != '(' && lua_istable(L, -1) && strcmp(name, "_salvoEnvironment") != 0)
            lua_setfield(L, -2, name);
        else
            lua_pop(L, 1);
    }
}

/* The __close of a file's environment. Lua calls it as the file returns, while its locals still exist. */
static int capture(lua_State *L) {
    lua_Debug frame;
    if (!lua_isnil(L, 2) || !lua_getstack(L, 1, &frame)) return 0;
    push_tables(L, &frame);
    lua_setfield(L, lua_upvalueindex(1), "tables");
    return 0;
}

/* Gives the same for each file whose top level is running, by path. */
static int running(lua_State *L) {
    lua_Debug frame;
    lua_newtable(L);
    for (int level = 1; lua_getstack(L, level, &frame) && lua_getinfo(L, "S", &frame); level++) {
        if (strcmp(frame.what, "main") != 0 || frame.source[0] != '@') continue;
        push_tables(L, &frame);
        lua_setfield(L, -2, frame.source + 1);
    }
    return 1;
}

/* (environment, or nil for the globals) lets it be a to-be-closed value. Closing it sets the module's
 * `tables` to the locals of the closing function that are tables, by name. */
static int watch(lua_State *L) {
    if (lua_isnoneornil(L, 1)) lua_pushglobaltable(L);
    if (!lua_getmetatable(L, -1)) return luaL_error(L, "the environment has no metatable");
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushcclosure(L, capture, 1);
    lua_setfield(L, -2, "__close");
    return 0;
}

/* (function, path) */
static int is_written_in(lua_State *L) {
    const char *path = luaL_checkstring(L, 2);
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_Debug function;
    lua_pushvalue(L, 1);
    lua_getinfo(L, ">S", &function);
    lua_pushboolean(L, function.source[0] == '@' && strcmp(function.source + 1, path) == 0);
    return 1;
}

void push_file_locals(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"watch", watch}, {"running", running}, {"isWrittenIn", is_written_in}, {NULL, NULL}};
    lua_newtable(L);
    lua_pushvalue(L, -1);
    luaL_setfuncs(L, functions, 1);
}
