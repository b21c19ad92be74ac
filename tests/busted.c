/* Runs busted in the Lua that Salvo was built for, and under the same sanitizers. The system's `busted`
 * command may start another version of Lua, and has no sanitizer. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
/* There Lua and Salvo are linked in. */
int luaopen_salvo(lua_State *L);
#endif

int main(int count, char **arguments) {
    lua_State *lua = luaL_newstate();
    if (!lua) return EXIT_FAILURE;
    luaL_openlibs(lua);
#ifdef _WIN32
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(lua, luaopen_salvo);
    lua_setfield(lua, -2, "salvo");
    if (luaL_dofile(lua, "tests/platforms/busted_modules.lua")) return EXIT_FAILURE;
#endif

    lua_createtable(lua, count, 1);
    for (int index = 0; index < count; index++) {
        lua_pushstring(lua, arguments[index]);
        lua_rawseti(lua, -2, index);
    }
    lua_setglobal(lua, "arg");

    int failed = luaL_dostring(lua, "require 'busted.runner' { standalone = false }");
    if (failed) (void)fprintf(stderr, "%s\n", luaL_tolstring(lua, -1, NULL));
    lua_close(lua);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
