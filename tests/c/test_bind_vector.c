#include "script/runtime/rotation.h"
#include "suite.h"

#include "bare_lua.h"
#include "base/memory.h"

#include <locale.h>

static const char *const truths[] = {
    "local v = vec3(1, 2, 3) return v.x == 1 and v.y == 2 and v.z == 3",
    "local v = vec3(4, 5, 6) return v[1] == 4 and v[2] == 5 and v[3] == 6",
    "return vec3(1, 2) == vec3(1, 2, 0) and vec3 { 1, 2 } == vec3(1, 2, 0)",
    "return vec3 { x = 1, y = 2, z = 3 } == vec3(vec3 { 1, 2, 3 })",
    "return vec3(setmetatable({}, { __index = { 1, 2, 3 } })) == vec3(1, 2, 3)",
    "return vec3(1, 2, 3) ~= vec3(1, 2, 4) and vec3(0, 0, 0) ~= axisAngle({ 0, 1 }, 0)",
    "return vec3(0, 0, 0) ~= io.stdout",
    "return vec3(1, 2, 3) + { 1, 1 } == vec3(2, 3, 3) and { 1, 1, 1 } - vec3(1, 2, 3) == vec3(0, -1, -2)",
    "return vec3(1, 2, 3) * 2 == vec3(2, 4, 6) and 3 * vec3(1, 2, 3) == vec3(3, 6, 9)",
    "return vec3(1, 2, 3) * { 2, 3, 4 } == vec3(2, 6, 12) and vec3(2, 6, 12) / { 2, 3, 4 } == vec3(1, 2, 3)",
    "return vec3(49, 98, 0) / 49 == vec3(1, 2, 0) and -vec3(1, -2, 3) == vec3(-1, 2, -3)",
    "return tostring(vec3(1, -2.5, 1e20)) == 'vec3(1, -2.5, 1e+20)'",
    "return tostring(vec3(-0.0, 0 / 0, -1 / 0)) == 'vec3(0, nan, -inf)'",
    "return vec3(2, 3, 6):length() == 7 and vec3(2, 3, 6):lengthSquared() == 49",
    "return vec3(0, 3, 4):normalized() == vec3(0, 0.6, 0.8) and vec3(0, 0):normalized() == vec3(0, 0)",
    "return vec3(1e200, 0):normalized() == vec3(1, 0) and vec3(0, 1e-200):normalized() == vec3(0, 1)",
    "return vec3(1, 2, 3):dot { 4, 5, 6 } == 32 and vec3(1, 2, 3):cross { 4, 5, 6 } == vec3(-3, 6, -3)",
    "return vec3(1, 1, 1):distance { 3, 4, 7 } == 7",
    "return near(vec3(2, 0):angleTo { 3, 3 }, 45) and vec3(1, 0):angleTo { -1, 0 } == 180",
    "return vec3(0, 4):lerp({ 8, 0 }, 0.25) == vec3(2, 3) and vec3(3, 7):lerp({ 0.1, 0 }, 1) == vec3(0.1, 0)",
    "return vec3(1, -2, 3):reflected { 0, 5, 0 } == vec3(1, 2, 3)",
    "return near(vec3(2, 0):rotatedTowards({ 0, 9 }, 30), { 3 ^ 0.5, 1 })",
    "return near(vec3(2, 0):rotatedTowards({ 0, 9 }, math.huge), { 0, 2 })",
    "return near(vec3(2, 0):rotatedTowards({ -1, 0 }, 90), { 0, 0, -2 })",
    "return near(vec3(2, 0):rotatedTowards({ -1, 0 }, 90, { 0, 0, 1 }), { 0, 2 })",
    "return near(vec3(1, 0):rotated({ 0, 0, 7 }, 90), { 0, 1 })",
    "return near(vec3(1, 0):rotated { 0, 0, 1, 1 }, { 0, 1 })",
    "local x, y, z = vec3(1, 2, 3):unpack() return x == 1 and y == 2 and z == 3",
    "local r = axisAngle({ 0, 2, 0 }, 60) return r.x == 0 and near(r.y, 0.5) and near(r.w, 0.75 ^ 0.5)",
    "local r = axisAngle({ 1, 2, 3 }, 60) return r[4] == r.w and select(3, r:unpack()) == r.z",
    "return tostring(axisAngle({ 0, 1, 0 }, 0)) == 'rotation(0, 0, 0, 1)'",
    "return near(axisAngle({ 0, 1, 0 }, 90) * { 0, 0, -1 }, { -1, 0, 0 })",
    "return near(axisAngle({ 0, 1, 0 }, 90) * axisAngle({ 0, 0, 1 }, 90) * vec3(0, 1), { 0, 0, 1 })",
    "return near({ 0, 1, 0, 1 } * axisAngle({ 0, 0, 1 }, 90) * { 0, 0, 0, 1e300 } * { 0, 1 }, { 0, 0, 1 })",
    "local r = axisAngle({ 1, 2, 3 }, 50) return near(r:inverse() * (r * { 4, 5, 6 }), { 4, 5, 6 })",
    "local r = lookRotation { 5, 0, 0 } return near(r:forward(), { 1, 0 }) and near(r:right(), { 0, 0, 1 })",
    "return near(lookRotation({ 1, 0, 0 }, { 1, 0, 1 }):up(), { 0, 0, 1 })",
    "return near(lookRotation { 0, 1, 0 }:forward(), { 0, 1, 0 })",
    "return lookRotation { 0, 0, -1 } == axisAngle({ 1, 0, 0 }, 0)",
    "return getmetatable(vec3(0, 0)) == 'vec3'",
};

static const struct bad_snippet mistakes[] = {
    {"return vec3(1, 2, 3).w", "vec3 has no field 'w'; it has x, y, z, length"},
    {"return vec3(1, 2, 3):normalize()", "normalized"},
    {"return vec3(1, 2, 3)[0]", "no field '0'"},
    {"return vec3(1, 2, 3)[4]", "no field '4'"},
    {"return vec3(1, 2, 3)[true]", "no field 'boolean'"},
    {"vec3(1, 2, 3).x = 5", "cannot assign 'x': a vec3 is immutable"},
    {"vec3(1)", "vec3: y must be a number, got nothing"},
    {"vec3(1, 2, nil)", "vec3: z must be a number, got nil"},
    {"vec3('1', 2, 3)", "vec3: x must be a number, got string"},
    {"vec3 { 1, 2, 3, 4 }", "got a table of 4 numbers"},
    {"vec3 { 1, 2, 'three' }", "got a table of something else"},
    {"vec3(io.stdout)", "got FILE*"},
    {"return vec3(1, 2) + 1", "cannot compute vec3 + number"},
    {"return 1 / vec3(1, 2)", "cannot compute number / vec3"},
    {"return vec3(1, 2) * nil", "cannot compute vec3 * nil"},
    {"return vec3(1, 2) * lookRotation { 1, 0 }", "cannot compute vec3 * rotation"},
    {"vec3(1, 2).length()", "with a colon"},
    {"vec3(1, 2):dot(5)", "dot: other must be a vector"},
    {"vec3(1, 2):reflected { 0, 0 }", "reflected: normal must not be zero"},
    {"vec3(1, 2):rotatedTowards({ 0, 1 }, -1)", "maxDegrees must be 0 or more"},
    {"vec3(1, 2):rotated { 0, 1, 0 }", "rotated: degrees must be a number"},
    {"vec3(1, 2):rotated { 0, 0, 0, 0 }", "must not be all zeros"},
    {"vec3(1, 2):rotated { 0, 0, 1 / 0, 0 }", "must be finite, got (0, 0, inf, 0)"},
    {"axisAngle({ 0, 0 / 0, 0 }, 5)", "axisAngle: axis must be finite, got (0, nan, 0)"},
    {"axisAngle({ 0, 1, 0 }, 1 / 0)", "axisAngle: degrees must be finite"},
    {"lookRotation { 0, 0, 0 }", "lookRotation: forward must not be zero"},
    {"lookRotation { 1, 0 }.w = 1", "a rotation is immutable"},
    {"return lookRotation { 1, 0 }.angle", "rotation has no field 'angle'"},
    {"return lookRotation { 1, 0 } * 2", "a rotation or a vector, got number"},
    {"return lookRotation { 1, 0 }.up()", "with a colon"},
};

START_TEST(operations_give_known_results) {
    expect_true(bare_lua(), truths[_i]);
}
END_TEST

START_TEST(mistakes_are_named_at_the_callers_line) {
    expect_error(bare_lua(), mistakes[_i]);
}
END_TEST

START_TEST(foreign_operands_keep_their_own_operators) {
    expect_true(
        bare_lua(),
        "local v, r, meta = vec3(1, 2, 3), lookRotation { 1, 0 }, {}\n"
        "local foreign = setmetatable({ 1, 2, 3 }, meta)\n"
        "assert(v + foreign == vec3(2, 4, 6))\n"
        "for _, name in ipairs { 'add', 'sub', 'mul', 'div', 'eq' } do\n"
        "  meta['__' .. name] = function(a, b) return rawequal(b, foreign) and name .. getmetatable(a) end\n"
        "end\n"
        "for _, value in ipairs { foreign, debug.setmetatable(io.stdin, meta) } do\n"
        "  foreign = value\n"
        "  assert(v + foreign == 'addvec3' and v - foreign == 'subvec3' and v / foreign == 'divvec3')\n"
        "  assert(v * foreign == 'mulvec3' and r * foreign == 'mulrotation')\n"
        "end\n"
        "return v == io.stdin");
}
END_TEST

START_TEST(text_ignores_the_locale) {
    /* Where no such locale is installed, this checks the plain one again. */
    (void)setlocale(LC_NUMERIC, "de_DE.UTF-8");
    expect_true(bare_lua(), "return tostring(vec3(0.5, -1.25e-7, 1000)) == 'vec3(0.5, -1.25e-07, 1000)'");
    (void)setlocale(LC_NUMERIC, "C");
}
END_TEST

START_TEST(type_tests_accept_only_their_own_type) {
    lua_State *L = bare_lua();
    vector v = vec(1, 2, 3);
    push_vector(L, v);
    push_rotation(L, quat_identity());
    lua_pushlightuserdata(L, lua_touserdata(L, 2));
    memset(lua_newuserdatauv(L, lua_rawlen(L, 2), 0), 0, lua_rawlen(L, 2));
    for (int index = 1; index <= 6; index++) {
        ck_assert_int_eq(test_vector(L, index) != NULL, index == 2);
        ck_assert_int_eq(test_rotation(L, index) != NULL, index == 3);
    }
    ck_assert(vec_equal(*test_vector(L, 2), v));
    ck_assert(!run_snippet(L, "return { x = 1, y = 2, z = 3 }"));
    ck_assert(vec_equal(check_vector(L, -1, "value"), v));
    ck_assert_int_eq(lua_gettop(L), 6);
    lua_close(L);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("vectors in Lua");
    TCase *tests = tcase_create("bindings");
    tcase_add_loop_test(tests, operations_give_known_results, 0, COUNT_OF(truths));
    tcase_add_loop_test(tests, mistakes_are_named_at_the_callers_line, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, foreign_operands_keep_their_own_operators);
    tcase_add_test(tests, text_ignores_the_locale);
    tcase_add_test(tests, type_tests_accept_only_their_own_type);
    suite_add_tcase(suite, tests);
    return suite;
}
