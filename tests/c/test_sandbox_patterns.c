/* The sandbox's patterns against stock Lua's, results and error messages alike. */
#include "sandboxed.h"
#include "suite.h"

#include <lualib.h>
#include <stdlib.h>

static const char prelude[] =
    "local function show(...)\n"
    "  local values = table.pack(...)\n"
    "  for i = 1, values.n do values[i] = ('%q'):format(values[i]) end\n"
    "  return table.concat(values, ' ')\n"
    "end\n"
    "local function all(library, ...)\n"
    "  local found, step = {}, library.gmatch(...)\n"
    "  repeat found[#found + 1] = show(step()) until found[#found] == ''\n"
    "  return table.concat(found, ';')\n"
    "end\n"
    "local function run(library, name, ...)\n"
    "  if name == 'gmatch' then return show(pcall(all, library, ...)) end\n"
    "  return show(pcall(library[name], ...))\n"
    "end\n"
    "local function compare(name, s, pattern, ...)\n"
    "  local ours, theirs = run(string, name, s, pattern, ...), run(stock, name, s, pattern, ...)\n"
    "  if ours ~= theirs then error(show(name, s, pattern, ours, theirs)) end\n"
    "  return ours:sub(1, 4) == 'true' and ours ~= 'true nil'\n"
    "end\n"
    "rawset(_G, 'compare', compare)";

static const char random_patterns[] =
    "local function pick(list) return list[math.random(#list)] end\n"
    "local function join(list, most)\n"
    "  local text = '' for _ = 1, math.random(0, most) do text = text .. pick(list) end return text\n"
    "end\n"
    "local letters = { 'a', 'a', 'a', 'b', 'b', '1', ' ', '(', ')', ']', '-', '^', '%', '$', '\\0', '\\xe9' "
    "}\n"
    "local pieces = { 'a', 'b', '.', '.', '*', '+', '-', '?', '(', ')', '()', '(a*)', '(.-)', '(.(b?))', "
    "'%1',\n"
    "  '%2', '%0', '%a', '%A+', '%d', '%s*', '%', '[', ']', '[^', '[ab]', '[^a]', '[a-c]', '[%d-]', '[]]',\n"
    "  '[a-%]', '^', '$', '%b()', '%baa', '%b', '%f[%w]', '%f[^a]', '%f', '%(', '\\0', 'a-', '.*', '.?' }\n"
    "local replacements = { '', 'x', '%0%0', '<%1>', '%2', '%%', '%', '%x', 7, { a = 1, b = false, [1] = {} "
    "},\n"
    "  function(first, second) return second or first == 'a' and 'A' end }\n"
    "local matched = 0\n"
    "for _ = 1, rounds do\n"
    "  local s, pattern = join(letters, 10), join(pieces, 5)\n"
    "  local from = math.random(3) == 1 and math.random(-12, 12) or nil\n"
    "  compare('find', s, pattern, from, math.random(8) == 1)\n"
    "  compare('gmatch', s, pattern, from)\n"
    "  compare('gsub', s, pattern, pick(replacements), from)\n"
    "  if compare('match', s, pattern, from) then matched = matched + 1 end\n"
    "end\n"
    "assert(matched > rounds / 10)";

static const char every_class[] =
    "local bytes = '' for byte = 0, 255 do bytes = bytes .. string.char(byte) end\n"
    "for class in bytes:gmatch('.') do\n"
    "  compare('gsub', bytes, '%' .. class, '') compare('gsub', bytes, '[^%' .. class .. ']', '')\n"
    "end\n"
    "for count = 31, 33 do compare('match', bytes, ('(.)'):rep(count)) end\n"
    "for _, from in ipairs { math.mininteger, math.maxinteger } do compare('find', 'a', '', from) end";

START_TEST(patterns_agree_with_stock_lua) {
    struct sandboxed box;
    sandboxed_open(&box);
    /* Opening the stock library points string methods at it too, which suits the checker. */
    lua_pushcfunction(box.L, luaopen_string);
    lua_call(box.L, 0, 1);
    lua_setglobal(box.L, "stock");
    lua_pushinteger(box.L, getenv("SALVO_FULL") ? 1000000 : 15000);
    lua_setglobal(box.L, "rounds");
    sandboxed_expect(&box, prelude);
    int status = sandboxed_run(&box, _i == 0 ? random_patterns : every_class, INT64_MAX);
    ck_assert_msg(status == LUA_OK, "%s", box.message);
    sandbox_destroy(box.sandbox);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("sandbox patterns");
    TCase *tests = tcase_create("patterns");
    tcase_set_timeout(tests, 600);
    tcase_add_loop_test(tests, patterns_agree_with_stock_lua, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
