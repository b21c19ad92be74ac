/* This program makes its Lua say that it is 5.4.1. */
#include "host.h"

#include <lauxlib.h>

/* Weak, so that a Lua which is linked in can keep its own. */
__attribute__((weak, visibility("default"))) const char lua_ident[] = "$LuaVersion: Lua 5.4.1  Copyright";

int luaopen_salvo(lua_State *L);

START_TEST(an_old_lua_is_refused_at_each_way_in) {
    const char *volatile ident = lua_ident;
    if (!strstr(ident, "5.4.1 ")) SKIP_TEST("Lua is linked in");
    struct host host = {0};
    salvo_engine_def def = host_def(&host);
    ck_assert_int_eq(salvo_engine_create(&def, &host.engine), SALVO_ERROR_WRONG_LUA);
    ASSERT_HAS(host.log, "needs Lua 5.4.2");

    lua_State *L = luaL_newstate();
    ck_assert_int_eq(salvo_engine_open(L, NULL, &host.engine), SALVO_ERROR_WRONG_LUA);
    lua_pushcfunction(L, luaopen_salvo);
    ck_assert_int_eq(lua_pcall(L, 0, 1, 0), LUA_ERRRUN);
    ASSERT_HAS(lua_tostring(L, -1), "needs Lua 5.4.2");
    lua_close(L);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("old_lua");
    TCase *tests = tcase_create("old_lua");
    tcase_add_test(tests, an_old_lua_is_refused_at_each_way_in);
    suite_add_tcase(suite, tests);
    return suite;
}
