/* A host's own Lua state: the module, and worlds that pass between C and Lua. */
#include "api/api.h"
#include "script/lifecycle.h"
#include "script/module.h"
#include "script/runtime/failure.h"
#include "script/runtime/lua_release.h"

#include <lualib.h>

SALVO_API int luaopen_salvo(lua_State *L);

int luaopen_salvo(lua_State *L) {
    const char *reason = unsupported_lua_reason(L);
    if (reason) return luaL_error(L, "%s", reason);
    salvo_engine_def def = engine_default_def();
    engine_open(L, &def);
    return 1;
}

static int open_and_register(lua_State *L) {
    salvo_engine *engine = engine_open(L, lua_touserdata(L, 1));
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    module_push(engine, L);
    lua_setfield(L, -2, "salvo");
    return 0;
}

salvo_status salvo_engine_open(lua_State *lua, const salvo_engine_def *def, salvo_engine **engine) {
    if (!lua || !engine) return SALVO_ERROR_ARGUMENT;
    *engine = NULL;
    salvo_engine_def whole;
    TRY(api_read_engine_def(def, &whole));
    if (!lua_checkstack(lua, 3)) return SALVO_ERROR_MEMORY;
    lua_pushcfunction(lua, open_and_register);
    lua_pushlightuserdata(lua, &whole);
    if (lua_pcall(lua, 1, 0, 0) == LUA_OK) {
        *engine = engine_find(lua);
        return SALVO_OK;
    }
    const char *message = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
    salvo_status status = failure_is_about_memory(message) ? SALVO_ERROR_MEMORY : SALVO_ERROR_SCRIPT;
    if (whole.log) whole.log(whole.log_context, SALVO_LOG_ERROR, message);
    lua_pop(lua, 1);
    return status;
}

salvo_status salvo_world_push(salvo_world *world, lua_State *lua) {
    TRY(api_check_world(world));
    struct error *error = &world->engine->catalog.error;
    TRY(api_check_pointer(world->engine, lua, "lua"));
    if (!lua_checkstack(lua, 4)) return error_out_of_memory(error);
    if (engine_find(lua) != world->engine)
        return error_set(error, SALVO_ERROR_ARGUMENT,
                         "the world's engine is not this state's; see salvo_engine_open");
    script_world_push(lua, world);
    return SALVO_OK;
}

salvo_world *salvo_world_from_lua(lua_State *lua, int index) {
    salvo_world *world = lua ? gc_resource_test(lua, index, &world_class) : NULL;
    if (!world || !lua_checkstack(lua, 4) || !script_world_is_open(lua, world)) return NULL;
    script_world_hold(lua, world);
    return world;
}

salvo_engine *salvo_world_engine(const salvo_world *world) {
    return world ? world->engine : NULL;
}
