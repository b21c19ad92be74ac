#include "script/runtime/lua_release.h"

#include <lauxlib.h>
#include <string.h>

/* A host that has Lua linked in need not export lua_ident. Only ELF lets a name be missing, so elsewhere the
 * header must be believed. */
#ifdef __ELF__
#pragma weak lua_ident
#define RUNNING_RELEASE lua_ident
#else
#define RUNNING_RELEASE LUA_COPYRIGHT
#endif

static int check_number_sizes(lua_State *L) {
    luaL_checkversion(L);
    return 0;
}

const char *unsupported_lua_reason(lua_State *L) {
    const char *volatile ident = RUNNING_RELEASE;
    if (ident && (strstr(ident, "Lua 5.4.0 ") || strstr(ident, "Lua 5.4.1 ")))
        return "Salvo needs Lua 5.4.2 or a later 5.4, and this process has 5.4.0 or 5.4.1";
    lua_pushcfunction(L, check_number_sizes);
    int status = lua_pcall(L, 0, 0, 0);
    if (status != LUA_OK) lua_pop(L, 1);
    if (status != LUA_ERRRUN) return NULL;
    return "Salvo needs a Lua 5.4 with 64-bit integers and doubles, not one built with LUA_32BITS";
}
