#include "suite.h"

#include "bare_lua.h"
#include "base/memory.h"
#include "script/bind/intercept.h"

static const char *const truths[] = {
    "local aim = intercept { speed = 50, position = { 40, 0, 0 }, velocity = { 0, 0, 30 } }\n"
    "return near(aim.time, 1) and near(aim.point, { 40, 0, 30 }) and near(aim.direction, { 0.8, 0, 0.6 })",

    "local aim = intercept { origin = { 1, 2 }, speed = 50, position = { 41, 2 }, inheritVelocity = { 0, 30 "
    "} }\n"
    "return near(aim.point, { 41, 2 }) and near(aim.direction, { 0.8, -0.6 })",

    "local aim = intercept { speed = 50, position = { 240, 0 }, gravity = 10, arc = 'low' }\n"
    "return near(aim.time, 6) and near(aim.direction, { 0.8, 0.6 })",

    "local aim = intercept { speed = 50, position = { 240, 0 }, gravity = 10, up = { 0, 0, 3 }, arc = 'high' "
    "}\n"
    "return near(aim.time, 8) and near(aim.direction, { 0.6, 0, 0.8 })",

    "local aim, reason = intercept { speed = 50, position = { 251, 0 }, gravity = 10 }\n"
    "return aim == nil and reason == 'the target is out of range'",
};

static const struct bad_snippet mistakes[] = {
    {"intercept()", "must be a table of options"},
    {"intercept { 1, 2, 3 }", "by name"},
    {"intercept { speed = 1, position = { 1, 0 }, velocty = { 1, 0 } }", "'velocty'"},
    {"intercept { position = { 1, 0 } }", "speed must be a number"},
    {"intercept { speed = 1 }", "position must be a vector"},
    {"intercept { speed = 0, position = { 1, 0 } }", "speed must be above 0"},
    {"intercept { speed = 1, position = { 1e10, 0 } }", "position must be"},
    {"intercept { speed = 1, position = { 1, 0 }, velocity = { 0 / 0, 0 } }", "velocity must be finite"},
    {"intercept { speed = 1, position = { 1, 0 }, gravity = 0 / 0 }", "gravity must be"},
    {"intercept { speed = 1, position = { 1, 0 }, gravity = { 0, -9.81, 0 } }", "gravity must be a number"},
    {"intercept { speed = 1, position = { 1, 0 }, up = { 0, 0 } }", "up must not be zero"},
    {"intercept { speed = 1, position = { 1, 0 }, arc = 'lob' }", "arc must be"},
};

static lua_State *with_intercept(void) {
    lua_State *L = bare_lua();
    open_intercept(L);
    return L;
}

START_TEST(each_option_reaches_the_solver) {
    expect_true(with_intercept(), truths[_i]);
}
END_TEST

START_TEST(bad_options_are_named) {
    expect_error(with_intercept(), mistakes[_i]);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("intercept in Lua");
    TCase *tests = tcase_create("binding");
    tcase_add_loop_test(tests, each_option_reaches_the_solver, 0, COUNT_OF(truths));
    tcase_add_loop_test(tests, bad_options_are_named, 0, COUNT_OF(mistakes));
    suite_add_tcase(suite, tests);
    return suite;
}
