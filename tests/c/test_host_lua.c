/* An engine in a Lua state that the host owns. */
#include "host_state.h"

START_TEST(a_world_from_c_is_shared_with_scripts) {
    struct host host = {0};
    lua_State *L = open_state(&host);
    ASSERT_OK(&host, salvo_world_create(host.engine, NULL, &host.world));
    ASSERT_OK(&host, salvo_world_push(host.world, L));
    lua_setglobal(L, "world");
    run(L, SCRIPT("salvo.projectile 'shot' { onLaunch = function(_, p) launched = p end }"));
    host_launch(&host, "shot");
    run(L, "world:step(0.5) assert(launched.position.x == 10 and launched.world == world)");
    ck_assert_double_eq(salvo_world_time(host.world), 0.5);

    ASSERT_OK(&host, salvo_world_destroy(host.world));
    run(L, "assert(not launched.alive and launched.position.x == 10) launched:explode()"
           "assert(select(2, pcall(world.step, world, 1)):find 'has been destroyed')");
    ASSERT_FAILS(&host, salvo_engine_destroy(host.engine), SALVO_ERROR_STATE, "Lua state");
    close_state(&host, L);
}
END_TEST

START_TEST(a_steering_that_outlives_its_world_keeps_what_it_is_set_to) {
    struct host host = {0};
    lua_State *L = open_state(&host);
    ASSERT_OK(&host, salvo_world_create(host.engine, NULL, &host.world));
    run(L, SCRIPT("salvo.projectile 'shot' { components = { salvo.HomingMovement {} },"
                  "  onLaunch = function(_, p) homing = p:getComponent 'HomingMovement' end }"));
    host_launch(&host, "shot");
    ASSERT_OK(&host, salvo_world_destroy(host.world));
    run(L, "homing.angularTrackingSpeed = 45 assert(homing.angularTrackingSpeed == 45)");
    close_state(&host, L);
}
END_TEST

START_TEST(a_world_from_lua_is_kept_for_c) {
    struct host host = {0};
    lua_State *L = open_state(&host);
    run(L, SCRIPT("salvo.projectile 'shot' { onUpdate = function() error 'oops' end } return "
                  "salvo.newWorld(), io.stdout"));
    ck_assert_ptr_null(salvo_world_from_lua(L, 2));
    host.world = salvo_world_from_lua(L, 1);
    ck_assert_ptr_eq(salvo_world_engine(host.world), host.engine);
    lua_settop(L, 0);
    run(L, "collectgarbage() collectgarbage()");
    host_launch(&host, "shot");
    host_run(&host, 1, 0.1);
    ASSERT_HAS(host.log, "oops");
    ck_assert_int_eq(lua_gettop(L), 0);

    salvo_engine *again = NULL;
    ck_assert(salvo_engine_open(L, NULL, &again) == SALVO_OK && again == host.engine);
    struct host other = {0};
    lua_State *other_state = open_state(&other);
    ASSERT_FAILS(&host, salvo_world_push(host.world, other_state), SALVO_ERROR_ARGUMENT, "not this state's");
    close_state(&other, other_state);
    close_state(&host, L);
}
END_TEST

START_TEST(a_finalizer_that_outlives_a_world_or_the_engine_gets_errors) {
    struct host host = {0};
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    run(L, "local function use(t) worked = pcall(t.world.step, t.world, 1) or pcall(t.p.launch, t.p, 'shot')"
           "  pcall(function() return t.p.team, t.p.prefab, t.p.aim, t.p:explode() end) end "
           "function keeper() return setmetatable({}, { __gc = use }) end oldest = keeper()");
    salvo_engine_def def = host_def(&host);
    ck_assert_int_eq(salvo_engine_open(L, &def, &host.engine), SALVO_OK);
    run(L, SCRIPT("salvo.projectile 'shot' {}"
                  "local function fill(t) t.world = salvo.newWorld()"
                  "  t.p = t.world:launch('shot', { team = 1, aim = t.world:addTarget {} }) end "
                  "fill(oldest) fill(keeper()) collectgarbage() assert(worked == false)"));
    close_state(&host, L);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("host_lua");
    TCase *tests = tcase_create("host_lua");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, a_world_from_c_is_shared_with_scripts);
    tcase_add_test(tests, a_steering_that_outlives_its_world_keeps_what_it_is_set_to);
    tcase_add_test(tests, a_world_from_lua_is_kept_for_c);
    tcase_add_test(tests, a_finalizer_that_outlives_a_world_or_the_engine_gets_errors);
    suite_add_tcase(suite, tests);
    return suite;
}
