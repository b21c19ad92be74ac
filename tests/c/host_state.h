/* A host whose engine lives in a Lua state of its own. */
#ifndef SALVO_TESTS_HOST_STATE_H
#define SALVO_TESTS_HOST_STATE_H

#include "host.h"

#include <lauxlib.h>
#include <lualib.h>

static inline lua_State *open_state(struct host *host) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    salvo_engine_def def = host_def(host);
    ck_assert_int_eq(salvo_engine_open(L, &def, &host->engine), SALVO_OK);
    ck_assert_int_eq(lua_gettop(L), 0);
    return L;
}

static inline void run(lua_State *L, const char *source) {
    ck_assert_msg(luaL_dostring(L, source) == LUA_OK, "%s", lua_tostring(L, -1));
}

static inline void close_state(struct host *host, lua_State *L) {
    lua_close(L);
    ck_assert_uint_eq(host->bytes, 0);
}

#endif
