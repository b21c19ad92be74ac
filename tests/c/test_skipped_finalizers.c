/* Lua cannot call a finalizer from the bottom of a runaway recursion, and frees the object without it. */
#include "host_state.h"

/* `litter` drops a world in use, a mesh and a search's list. `atTheBottom` calls with no C stack to spare. */
#define LITTER                                                                                               \
    SCRIPT("salvo.projectile 'shot' { components = { salvo.TimedFuse {} } } salvo.weapon 'gun' {}"           \
           "local function litter()"                                                                         \
           "  local world = salvo.newWorld {}"                                                               \
           "  local mesh = salvo.mesh({ { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, { 1, 2, 3 })"               \
           "  local target = world:addTarget { shape = mesh }"                                               \
           "  world:addWeapon('gun', { owner = target }):equip()"                                            \
           "  world:launch('shot', { position = { 5, 5, 5 }, aim = target })"                                \
           "  assert(#world:findProjectiles({ 5, 5, 5 }, 1) == 1)"                                           \
           "end "                                                                                            \
           "local function atTheBottom(action)"                                                              \
           "  if not pcall(atTheBottom, action) then action() end "                                          \
           "end ")

enum {
    ROUNDS = 100
};

START_TEST(a_sandbox_outlives_them_and_leaks_nothing) {
    struct host host = {0};
    host_start(&host, NULL,
               LITTER "local function churn() for i = 1, 20000 do local _ = { i } end end "
                      "for _ = 1, 20 do litter() atTheBottom(churn) end");
    ASSERT_OK(&host, salvo_reload(host.engine, NULL));
    host_launch(&host, "shot");
    host_run(&host, 1, 0.1);
    ck_assert_uint_eq(host.error_count, 0);
    host_stop(&host);
}
END_TEST

START_TEST(what_they_kept_does_not_pile_up) {
    struct host host = {0};
    lua_State *L = open_state(&host);
    run(L, LITTER "return function() litter() atTheBottom(collectgarbage) end");
    size_t before = host.bytes, one_round = 0;
    for (int round = 0; round < ROUNDS; round++) {
        lua_pushvalue(L, -1);
        ck_assert_msg(lua_pcall(L, 0, 0, 0) == LUA_OK, "%s", lua_tostring(L, -1));
        if (round == 0) one_round = host.bytes - before;
        ck_assert_uint_le(host.bytes - before, ROUNDS / 10 * one_round);
    }
    close_state(&host, L);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("skipped finalizers");
    TCase *tests = tcase_create("skipped finalizers");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, a_sandbox_outlives_them_and_leaks_nothing);
    tcase_add_test(tests, what_they_kept_does_not_pile_up);
    suite_add_tcase(suite, tests);
    return suite;
}
