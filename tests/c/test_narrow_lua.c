/* This program makes its Lua say that it was built with LUA_32BITS. */
#include "host.h"

#include <lauxlib.h>

enum {
    NARROW_SIZES = sizeof(int32_t) * 16 + sizeof(float) /* LUAL_NUMSIZES, in such a Lua. */
};

/* Weak, so that a Lua which is linked in can keep its own. */
__attribute__((weak, visibility("default"))) void luaL_checkversion_(lua_State *L, lua_Number ver,
                                                                     size_t sz) {
    (void)ver;
    if (sz != NARROW_SIZES) luaL_error(L, "core and library have incompatible numeric types");
}

int luaopen_salvo(lua_State *L);

static int check_version(lua_State *L) {
    luaL_checkversion(L);
    return 0;
}

START_TEST(a_lua_with_32_bit_numbers_is_refused_at_each_way_in) {
    lua_State *L = luaL_newstate();
    lua_pushcfunction(L, check_version);
    if (lua_pcall(L, 0, 0, 0) == LUA_OK) {
        lua_close(L);
        SKIP_TEST("Lua is linked in");
    }
    lua_pop(L, 1);

    struct host host = {0};
    salvo_engine_def def = host_def(&host);
    ck_assert_int_eq(salvo_engine_create(&def, &host.engine), SALVO_ERROR_WRONG_LUA);
    ASSERT_HAS(host.log, "not one built with LUA_32BITS");

    ck_assert_int_eq(salvo_engine_open(L, NULL, &host.engine), SALVO_ERROR_WRONG_LUA);
    lua_pushcfunction(L, luaopen_salvo);
    ck_assert_int_eq(lua_pcall(L, 0, 1, 0), LUA_ERRRUN);
    ASSERT_HAS(lua_tostring(L, -1), "not one built with LUA_32BITS");
    lua_close(L);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("narrow_lua");
    TCase *tests = tcase_create("narrow_lua");
    tcase_add_test(tests, a_lua_with_32_bit_numbers_is_refused_at_each_way_in);
    suite_add_tcase(suite, tests);
    return suite;
}
