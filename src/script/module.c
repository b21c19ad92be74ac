#include "script/module.h"

#include "script/bind_intercept.h"
#include "script/bindings.h"
#include "script/embedded.h"

#include <string.h>

void module_push(const salvo_engine *engine, lua_State *L) {
    engine_push_kept(engine, L, KEPT_MODULES);
    lua_getfield(L, -1, "salvo");
    lua_remove(L, -2);
}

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

static int require_embedded(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    lua_settop(L, 1);
    engine_push_kept(engine_of(L), L, KEPT_MODULES);
    if (lua_getfield(L, 2, name) != LUA_TNIL) return 1;
    const struct embedded_file *file = embedded_files;
    while (file->module && strcmp(file->module, name) != 0)
        file++;
    if (!file->module) script_error(L, "there is no stock module '%s'", name);
    if (luaL_loadbufferx(L, file->text, file->length, lua_pushfstring(L, "@%s", file->path), "t") != LUA_OK)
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

int fail_at_caller(lua_State *L) {
    const char *message = read_text(L, 1, "the message");
    int line;
    const char *file = script_caller(L, true, &line);
    if (file) lua_pushfstring(L, "%s:%d: %s", file, line, message);
    return lua_error(L);
}

static int start_scene(lua_State *L) {
    lua_settop(L, 1);
    push_scene_world(L, engine_of(L), 1);
    return 1;
}

static int set_logger(lua_State *L) {
    salvo_engine *engine = engine_of(L);
    lua_settop(L, 1);
    if (engine_push_kept(engine, L, KEPT_LOGGER) != LUA_TFUNCTION) lua_pushnil(L);
    if (optional_of_type(L, 1, "the logger", LUA_TFUNCTION))
        lua_pushvalue(L, 1);
    else
        lua_pushboolean(L, false);
    engine_set_kept(engine, L, KEPT_LOGGER);
    return 1;
}

static void push_bindings(salvo_engine *engine, lua_State *L) {
    static const luaL_Reg functions[] = {{"newWorld", new_world},
                                         {"startScene", start_scene},
                                         {"stateOf", object_state_of},
                                         {"fail", fail_at_caller},
                                         {NULL, NULL}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    open_vectors(L);
    open_intercept(L);
    open_shapes(L);
    lua_pushliteral(L, SALVO_VERSION);
    lua_setfield(L, -2, "version");
    lua_newtable(L);
    lua_setfield(L, -2, "host");
    if (engine->sandbox) {
        lua_getglobal(L, "math");
    } else {
        lua_pushcfunction(L, set_logger);
        lua_setfield(L, -2, "setLogger");
        sandbox_push_math(L, &engine->sandbox_host);
    }
    lua_setfield(L, -2, "math");
}

void module_open(salvo_engine *engine, lua_State *L) {
    int top = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    engine_push_kept(engine, L, KEPT_MODULES);
    lua_newtable(L);
    open_natives(L, engine);
    push_bindings(engine, L);
    lua_pushvalue(L, -1);
    lua_setfield(L, top + 1, "salvo");
    lua_setfield(L, -2, "module");
    lua_setfield(L, top + 1, "salvo.core.native");
    push_sight(L);
    lua_setfield(L, top + 1, "salvo.core.sight");
    if (engine->sandbox) {
        lua_pushcfunction(L, require_script);
        lua_setglobal(L, "require");
    }
    lua_pushcfunction(L, require_embedded);
    lua_pushliteral(L, "salvo.init");
    lua_call(L, 1, 0);
    lua_settop(L, top);
}
