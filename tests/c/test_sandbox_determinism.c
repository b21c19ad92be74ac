#include "sandboxed.h"
#include "suite.h"

#include <locale.h>
#include <stdlib.h>

/* `expectOrder` fills a table in a random order, and goes through it in each way. */
static const char prelude[] =
    "rawset(_G, 'expectOrder', function(keys)\n"
    "  local t, left = {}, table.move(keys, 1, #keys, 1, {})\n"
    "  while #left > 0 do t[table.remove(left, math.random(#left))] = true end\n"
    "  local n = 0 for k in pairs(t) do n = n + 1 assert(rawequal(k, keys[n])) end assert(n == #keys)\n"
    "  n = 0 for k in next, t do n = n + 1 assert(rawequal(k, keys[n])) end assert(n == #keys)\n"
    "  for i = #keys, 1, -1 do assert(rawequal(next(t, keys[i]), keys[i + 1])) end\n"
    "end)";

static const char *const truths[] = {
    "expectOrder {}",
    "expectOrder { false, true, -math.huge, -1, 0.5, 1, 2, 10, math.maxinteger - 1, math.maxinteger, 2^63, "
    "'', '10', '2', 'B', 'a', 'a\\0a', 'a\\0b', '\\xc3\\xa9' }",
    "local c, a, b = handle(30), handle(4), handle(20) expectOrder { 'z', a, b, c, handle('a'), {} }",
    "expectOrder { handle(1), handle(1), handle(1), handle(1), handle(1), handle(1) }",
    "local keys = {} for i = 1, 99 do keys[i] = i % 2 == 0 and {} or function() return i end end "
    "expectOrder(keys)",
    "local keys = {} for i = 100, 300 do keys[i - 99] = handle(('x'):rep(50) .. i) end expectOrder(keys)",
    "local t, n = {}, 0 for i = 1, 50000 do t[i * 7] = i end "
    "for _, v in next, t do n = n + 1 assert(v == n) end assert(n == 50000)",
    "for _, walk in ipairs { pairs, function(t) return next, t end } do "
    "  local t, sum = {}, 0 for i = 1, 100 do t[i] = i end "
    "  for k, v in walk(t) do t[k], t[k + 1], sum = nil, nil, sum + v end "
    "  assert(sum == 50 * 50 and next(t) == nil) end",
    "local t, n = {}, 0 for i = 1, 40 do t[i] = i end "
    "for _ in next, t do for _ in next, t do n = n + 1 end end assert(n == 1600)",
    "local f, t = pairs { a = 1, b = 2, c = 3 } assert(f(t, 'b') == 'c' and f(t) == 'a' and f(t) == 'a')",
    "local t = setmetatable({}, { __pairs = function() return ipairs { 'x' } end }) "
    "assert(select(2, pairs(t))[1] == 'x')",
    "for n = 0, 70 do local t = {} for i = 1, n do t[i] = { key = math.random(5), place = i } end "
    "  table.sort(t, function(a, b) return a.key < b.key end) "
    "  for i = 2, n do assert(t[i - 1].key * 100 + t[i - 1].place < t[i].key * 100 + t[i].place) end end",
    "local t = { 3, 1, 2 } table.sort(t, function() return true end) table.sort(t) "
    "assert(table.concat(t) == '123')",
    "local t = { 3, 1, 'x' } assert(not pcall(table.sort, t) and table.concat(t) == '31x')",
    "assert(tostring({}) == 'table' and tostring(print) == 'function' and tostring(handle(1)) == 'userdata')",
    "assert(tostring(setmetatable({}, { __name = 'Fuse' })) == 'Fuse' and tostring(1.5) == '1.5')",
    "assert(tostring(setmetatable({}, { __tostring = function() return 'x' end })) == 'x')",
    "assert(('%d%% %-6s|%f %g'):format(1, {}, 0/0, -(0/0)) == '1% table |nan nan')",
    "assert(tostring(0/0) == 'nan' and tostring(-(0/0)) == 'nan')",
    "assert(math.log(1000, 10) == 3 and math.log(1 << 29, 2) == 29 and math.pow(2, 10) == 1024)",
    "local function near(a, b) assert(math.abs(a - b) < 1e-12) end near(math.sin(math.pi / 6), 0.5) "
    "near(math.cos(math.pi / 3), 0.5) near(math.tan(math.pi / 4), 1) near(math.atan(1), math.pi / 4) "
    "near(math.atan(1, -1), 0.75 * math.pi) near(math.asin(1), math.pi / 2) near(math.acos(-1), math.pi) "
    "near(math.exp(math.log(5)), 5) near(math.log(2, 4), 0.5)",
    /* Five standard deviations are 205. */
    "local counts = { 0, 0, 0, 0, 0, 0 } for _ = 1, 12000 do local n = math.random(-2, 3) + 3 "
    "counts[n] = counts[n] + 1 end for _, n in ipairs(counts) do assert(math.abs(n - 2000) < 205) end",
    /* The first value of splitmix64 from the seed 0. */
    "assert(math.random(0) == math.mininteger + 0xe220a8397b1dcdaf and math.random(4, 4) == 4)",
    "assert(math.random() == (0xe220a8397b1dcdaf >> 11) / 2^53)",
};

static int order_of_handle(lua_State *L) {
    lua_getiuservalue(L, 1, 1);
    return 1;
}

static int new_handle(lua_State *L) {
    lua_newuserdatauv(L, 3, 1);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    lua_newtable(L);
    lua_pushcfunction(L, order_of_handle);
    lua_setfield(L, -2, SANDBOX_ORDER_FIELD);
    lua_setmetatable(L, -2);
    return 1;
}

START_TEST(results_depend_on_the_script_alone) {
    struct sandboxed box;
    sandboxed_open(&box);
    lua_register(box.L, "handle", new_handle);
    sandboxed_expect(&box, prelude);
    sandboxed_expect(&box, truths[_i]);
    sandbox_destroy(box.sandbox);
}
END_TEST

/* Few machines have a German locale installed, but most can compile one. */
static bool switch_to_german(void) {
    if (setlocale(LC_ALL, "de_DE.UTF-8")) return true;
    char folder[] = "/tmp/salvo-locale-XXXXXX";
    if (!mkdtemp(folder) || setenv("LOCPATH", folder, 1) != 0) return false;
    /* NOLINTBEGIN(cert-env33-c): the commands are fixed text. */
    bool switched = system("localedef -i de_DE -f ISO-8859-1 \"$LOCPATH/compiled\" 2>/dev/null") == 0 &&
                    setlocale(LC_ALL, "compiled");
    return system("rm -r \"$LOCPATH\"") == 0 && switched;
    /* NOLINTEND(cert-env33-c) */
}

START_TEST(the_hosts_locale_changes_nothing_and_is_kept) {
    if (!switch_to_german()) SKIP_TEST("no German locale");
    struct sandboxed box;
    sandboxed_open(&box);
    sandboxed_expect(&box,
                     "local half = tonumber('0.5') assert(half .. '' == '0.5' and not tonumber('0,5'))"
                     "assert(('%.1f'):format(half) == '0.5' and 'B' < 'a' and ('\\xe4'):upper() == '\\xe4')");
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    sandbox_destroy(box.sandbox);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("sandbox determinism");
    TCase *tests = tcase_create("determinism");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, results_depend_on_the_script_alone, 0, COUNT_OF(truths));
    tcase_add_test(tests, the_hosts_locale_changes_nothing_and_is_kept);
    suite_add_tcase(suite, tests);
    return suite;
}
