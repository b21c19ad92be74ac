#include "sandboxed.h"
#include "suite.h"

#include <stdlib.h>

#define ENDLESS_LIST "setmetatable({}, { __len = function() return math.maxinteger - 1 end })"
#define FOREVER "function() while true do end end"

static const char *const hangs[] = {
    "while true do end",
    "::again:: goto again",
    "local function f() return f() end f()",
    "while true do pcall(" FOREVER ") end",
    "pcall(pcall, pcall, " FOREVER ")",
    "pcall(function() local x <close> = setmetatable({}, { __close = " FOREVER " }) while true do end end)",
    "pcall(table.sort, { 1, 2 }, " FOREVER ")",
    "pcall(string.gsub, 'a', 'a', " FOREVER ")",
    "local s = ('a'):rep(40) s:find(('a*'):rep(20) .. 'b')",
    "local s = ('a'):rep(40) pcall(string.match, s, ('a?'):rep(40) .. s .. 'b')",
    "for _ in (('a'):rep(5000)):gmatch('.-.-.-b') do end",
    "(('('):rep(50000)):gsub('%b()', '')",
    "local s = ('a'):rep(100000) s:find(s:sub(50000) .. 'b', 1, true)",
    "string.rep('x', 1 << 40)",
    "table.move({}, 1, 1 << 60, 2)",
    "table.insert(" ENDLESS_LIST ", 1, 0)",
    "table.remove(" ENDLESS_LIST ", 1)",
    "table.concat(setmetatable({}, { __index = rawlen }), '', 1, 1 << 60)",
    "table.sort(setmetatable({}, { __len = function() return 1 << 30 end }))",
    "local s = ('x'):rep(100000) for _ = 1, 1000 do local _ = s .. 'y' end",
    "local s = ('x'):rep(100000) for _ = 1, 1000 do utf8.len(s) end",
    "local s = ('x'):rep(100000) for _ = 1, 1000 do s:byte(1, -1) end",
    "for _ = 1, 1000 do table.unpack({}, 1, 100000) end",
    "local t = {} for i = 1, 5000 do t[i] = i end for _ = 1, 1000 do next(t) end",
    "for _ = 1, 10000 do print('again') end",
};

START_TEST(a_hang_is_stopped_at_its_line) {
    struct sandboxed box;
    sandboxed_open(&box);
    ck_assert_msg(sandboxed_run(&box, hangs[_i], 1000000) == LUA_ERRRUN, "%s", hangs[_i]);
    ck_assert_str_eq(box.message, "snippet:1: the script ran past its budget of 1000000 instructions "
                                  "(test_budget); is there an endless loop?");
    sandboxed_expect(&box, "for _ = 1, 100000 do end");
    sandbox_destroy(box.sandbox);
}
END_TEST

/* An empty numeric loop is one instruction a turn. */
START_TEST(the_budget_counts_instructions_afresh_each_time) {
    struct sandboxed box;
    sandboxed_open(&box);
    for (int i = 0; i < 20; i++)
        ck_assert_int_eq(sandboxed_run(&box, "for _ = 1, 49000 do end", 50000), LUA_OK);
    ck_assert_int_eq(sandboxed_run(&box, "for _ = 1, 51100 do end", 50000), LUA_ERRRUN);
    ck_assert_int_eq(sandboxed_run(&box, "for _ = 1, 80 do end", 100), LUA_OK);
    ck_assert_int_eq(sandboxed_run(&box, "for _ = 1, 120 do end", 100), LUA_ERRRUN);
    ck_assert(!sandbox_expired(box.sandbox));
    ck_assert(!luaL_dostring(box.L, "for _ = 1, 1000000 do end table.move({}, 1, 100000, 2)"));
    sandbox_destroy(box.sandbox);
}
END_TEST

static const char *const hoarders[] = {
    "local t = {} while true do t[#t + 1] = {} end",
    "local s = 'x' while true do s = s .. s end",
    "pcall(function() local t = {} while true do t[#t + 1] = 1 end end)",
    "pcall(pcall, string.rep, ('x'):rep(1000), 100000)",
};

START_TEST(runaway_memory_is_stopped_and_given_back) {
    struct sandboxed box;
    ck_assert(sandboxed_open_with(&box, memory_default_allocator(), 4 << 20));
    ck_assert_int_eq(sandboxed_run(&box, hoarders[_i], 1000000000), LUA_ERRMEM);
    sandboxed_expect(&box, "local t = {} for i = 1, 20000 do t[i] = {} end");
    sandbox_destroy(box.sandbox);
}
END_TEST

static const struct {
    const char *source, *message;
} mistakes[] = {
    {"local function f() return 1 + f() end f()", "stack overflow"},
    {"local function f() return (('a'):gsub('a', f)) end f()", "stack overflow"},
    {"local t = setmetatable({}, { __index = function(t, k) return t[k] end }) return t.x", "stack overflow"},
    {"local function f() table.sort({ 1, 2 }, f) end f()", "stack overflow"},
    {"(('a'):rep(300)):find(('a?'):rep(300))", "snippet:1: pattern too complex"},
    {"\nreturn sped", "snippet:2: undeclared global 'sped'"},
    {"\n\nspeed = 1", "snippet:3: assignment to undeclared global 'speed'"},
    {"function helper() end", "snippet:1: assignment to undeclared global 'helper'"},
    {"type = 'rocket'", "snippet:1: assignment to built-in global 'type'"},
    {"salvo.load()", "local salvo = require \"salvo\""},
    {"xpcall(print, print)", "snippet:1: 'xpcall' is not available"},
    {"coroutine.wrap(print)", "snippet:1: 'coroutine' is not available"},
    {"os.exit()", "snippet:1: 'os' is not available"},
    {"io.read()", "snippet:1: 'io' is not available"},
    {"debug.sethook()", "snippet:1: 'debug' is not available"},
    {"collectgarbage('stop')", "snippet:1: 'collectgarbage' is not available"},
    {"setmetatable({}, { __gc = true })", "snippet:1: scripts cannot use __gc"},
    {"setmetatable({}, { __mode = 'k' })", "snippet:1: scripts cannot use __mode"},
    {"setmetatable(_G, nil)", "snippet:1: cannot change a protected metatable"},
    {"assert(load('\\27Lua', 'binary', 'b'))", "attempt to load a binary chunk"},
    {"local _ENV = {} return (''):dump()", "snippet:1: attempt to call a nil value (method 'dump')"},
    {"getmetatable('').__index = nil", "snippet:1: attempt to index a boolean"},
    {"string.format('%5p', {})", "snippet:1: scripts cannot use '%p'"},
    {"math.randomseed(1)", "snippet:1: math.random is seeded by the world"},
    {"math.random(2, 1)", "snippet:1: bad argument #2 to 'random' (interval is empty)"},
    {"table.insert({}, 5, 1)", "snippet:1: bad argument #2 to 'insert' (position out of bounds)"},
    {"pairs({ [type] = 1 })", "snippet:1: a table with a built-in function as a key has no order"},
};

START_TEST(a_mistake_is_a_clear_error) {
    struct sandboxed box;
    sandboxed_open(&box);
    ck_assert_int_ne(sandboxed_run(&box, mistakes[_i].source, 100000000), LUA_OK);
    ck_assert_msg(strstr(box.message, mistakes[_i].message), "%s: %s", mistakes[_i].source, box.message);
    sandboxed_expect(&box, "assert(type(1) == 'number')");
    sandbox_destroy(box.sandbox);
}
END_TEST

START_TEST(ordinary_uses_still_work) {
    struct sandboxed box;
    sandboxed_open(&box);
    lua_pushinteger(box.L, 7);
    lua_setglobal(box.L, "fromHost");
    sandboxed_expect(&box, "assert(fromHost == 7 and ('').rep('', 1 << 60) == '' and '1' + 1 == 2)");
    sandboxed_expect(&box, "local t = {} local ok, e = pcall(error, t) assert(ok == false and e == t)");
    sandboxed_expect(&box, "assert(select('#', pcall(table.unpack, { 1, 2, 3 })) == 4)");
    sandboxed_expect(&box, "assert(load('return x', 'chunk', 't', { x = 3 })() == 3 and not load('x x'))");
    sandboxed_expect(&box, "local t = { 2 } table.insert(t, 1, 1) table.insert(t, 3) table.move(t, 1, 3, 4)"
                           "assert(table.remove(t, 2) == 2 and table.concat(t, ',') == '1,3,1,2,3')");
    sandbox_destroy(box.sandbox);
}
END_TEST

START_TEST(a_large_heap_is_collected_in_small_steps) {
    struct sandboxed box;
    sandboxed_open(&box);
    sandboxed_expect(&box, "local t = {} for i = 1, 200000 do t[i] = {} end rawset(_G, 'kept', t)");
    sandboxed_expect(&box, "for _ = 1, 1500000 do local _ = {} end assert(#kept == 200000)");
    ck_assert_int_lt(lua_gc(box.L, LUA_GCCOUNT), 64 << 10);
    ck_assert_int_eq(lua_gc(box.L, LUA_GCINC, 0, 0, 0), LUA_GCINC);
    sandbox_destroy(box.sandbox);
}
END_TEST

struct failing {
    long allowed;
    size_t bytes;
};

/* Lua tries a refused allocation again, so every one after the first is refused too. */
static void *resize_or_fail(void *context, void *block, size_t old_size, size_t new_size) {
    struct failing *failing = context;
    if (new_size > old_size && failing->allowed-- <= 0) return NULL;
    failing->bytes += new_size - old_size;
    return memory_default_allocator().resize(NULL, block, old_size, new_size);
}

START_TEST(each_allocation_can_fail) {
    static const char source[] = "local t = {} for i = 1, 40 do t['k' .. i] = i end local list = {}"
                                 "assert(pcall(function() for k in pairs(t) do list[#list + 1] = k end end))"
                                 "for k in next, t do list[#list + 1] = k end table.sort(list)"
                                 "local s = table.concat(list):rep(9):gsub('%d+', '<%0>')"
                                 "print(s:gmatch('<(.-)>')(), ('%s'):format(t), load('return 1')())";
    int status = LUA_ERRMEM;
    for (long allowed = 0; status != LUA_OK; allowed++) {
        struct failing failing = {allowed, 0};
        struct sandboxed box;
        if (sandboxed_open_with(&box, (salvo_allocator){resize_or_fail, &failing}, 1 << 24)) {
            status = sandboxed_run(&box, source, 10000000);
            ck_assert_msg(status == LUA_OK || status == LUA_ERRMEM, "%s", box.message);
            failing.allowed = 1000000;
            sandboxed_expect(&box, source);
            ck_assert_str_eq(box.printed, "1\ttable\t1");
        }
        sandbox_destroy(box.sandbox);
        ck_assert_uint_eq(failing.bytes, 0);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("sandbox limits");
    TCase *tests = tcase_create("limits");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_hang_is_stopped_at_its_line, 0, COUNT_OF(hangs));
    tcase_add_test(tests, the_budget_counts_instructions_afresh_each_time);
    tcase_add_loop_test(tests, runaway_memory_is_stopped_and_given_back, 0, COUNT_OF(hoarders));
    tcase_add_loop_test(tests, a_mistake_is_a_clear_error, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, ordinary_uses_still_work);
    tcase_add_test(tests, a_large_heap_is_collected_in_small_steps);
    tcase_add_test(tests, each_allocation_can_fail);
    suite_add_tcase(suite, tests);
    return suite;
}
