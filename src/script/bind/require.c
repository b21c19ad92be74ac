#include "script/bind/require.h"

#include "script/runtime/arguments.h"
#include "script/runtime/embedded.h"

#include <string.h>

void push_environment(lua_State *L, lua_CFunction require) {
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, require);
    lua_setfield(L, -2, "require");
    lua_createtable(L, 0, 2);
    lua_pushglobaltable(L);
    lua_setfield(L, -2, "__index");
    lua_pushglobaltable(L);
    lua_setfield(L, -2, "__newindex");
    lua_setmetatable(L, -2);
}

int require_embedded(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    lua_settop(L, 1);
    engine_push_kept(engine_of(L), L, KEPT_MODULES);
    if (lua_getfield(L, 2, name) != LUA_TNIL) return 1;
    const struct embedded_file *file = embedded_files;
    while (file->module && strcmp(file->module, name) != 0)
        file++;
    if (!file->module) script_error(L, "there is no stock module '%s'", name);
    if (luaL_loadbufferx(L, file->text, file->length, lua_pushfstring(L, "@%s", file->path), "bt") != LUA_OK)
        return lua_error(L);
    push_environment(L, require_embedded);
    lua_setupvalue(L, -2, 1);
    lua_call(L, 0, 1);
    if (lua_isnil(L, -1)) lua_pushboolean(L, true);
    lua_pushvalue(L, -1);
    lua_setfield(L, 2, name);
    return 1;
}

int require_script(lua_State *L) {
    lua_settop(L, 1);
    engine_push_core(engine_of(L), L, "require");
    lua_insert(L, 1);
    lua_call(L, 1, 1);
    return 1;
}
