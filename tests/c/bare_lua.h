/* Runs snippets against one binding, in a Lua state that has no engine. */
#ifndef SALVO_TESTS_BARE_LUA_H
#define SALVO_TESTS_BARE_LUA_H

#include "script/runtime/vector.h"

#include <check.h>
#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

struct bad_snippet {
    const char *source, *message;
};

/* The vector functions are globals, and the globals are left on the stack for another binding to open. */
static inline lua_State *bare_lua(void) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    ck_assert(!luaL_dostring(L, "function near(a, b) return (type(a) == 'number' and math.abs(a - b) "
                                "or a:distance(b)) < 1e-12 end"));
    lua_pushglobaltable(L);
    open_vectors(L);
    return L;
}

static inline int run_snippet(lua_State *L, const char *source) {
    return luaL_loadbuffer(L, source, strlen(source), "=snippet") || lua_pcall(L, 0, 1, 0);
}

/* Both of these close the state. */
static inline void expect_true(lua_State *L, const char *source) {
    int failed = run_snippet(L, source);
    ck_assert_msg(!failed && lua_toboolean(L, -1), "%s: %s", source, failed ? lua_tostring(L, -1) : "false");
    lua_close(L);
}

static inline void expect_error(lua_State *L, struct bad_snippet snippet) {
    ck_assert_msg(run_snippet(L, snippet.source), "%s did not fail", snippet.source);
    const char *message = lua_tostring(L, -1);
    ck_assert_msg(strstr(message, "snippet:1: ") == message && strstr(message, snippet.message), "%s: %s",
                  snippet.source, message);
    lua_close(L);
}

#endif
