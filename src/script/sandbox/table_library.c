#include "script/sandbox/table_library.h"

#include "script/sandbox/libraries.h"
#include "script/sandbox/merge_sort.h"
#include "script/sandbox/sandbox.h"

#include <limits.h>
#include <lualib.h>

static void charge_range(lua_State *L, lua_Integer first, lua_Integer last) {
    if (last > first) charge_instructions(L, ((uint64_t)last - (uint64_t)first) / ELEMENTS_PER_INSTRUCTION);
}

static lua_Integer list_length(lua_State *L) {
    if (!lua_isuserdata(L, 1)) luaL_checktype(L, 1, LUA_TTABLE);
    return luaL_len(L, 1);
}

/* A position below 1 is left for the stock function to refuse. */
static void charge_shift(lua_State *L) {
    lua_Integer length = list_length(L);
    lua_Integer position = luaL_checkinteger(L, 2);
    if (length < 0) luaL_error(L, "the length of a list cannot be negative");
    if (position >= 1) charge_range(L, position, length);
}

static int charged_insert(lua_State *L) {
    if (lua_gettop(L) == 3) charge_shift(L);
    return call_stock(L);
}

static int charged_remove(lua_State *L) {
    if (!lua_isnoneornil(L, 2)) charge_shift(L);
    return call_stock(L);
}

static int charged_move(lua_State *L) {
    lua_Integer first = luaL_checkinteger(L, 2);
    charge_range(L, first, luaL_checkinteger(L, 3));
    return call_stock(L);
}

/* The stock concat has a large frame, so an __index, which may concat too, is run before it starts. */
static void replace_with_plain_list(lua_State *L, lua_Integer first, lua_Integer last) {
    lua_settop(L, 3);
    lua_pushinteger(L, last);
    lua_newtable(L);
    for (lua_Integer i = first; i <= last; i++) {
        lua_geti(L, 1, i);
        bool is_text = lua_isstring(L, -1);
        lua_rawseti(L, -2, i);
        if (!is_text || i == last) break;
    }
    lua_replace(L, 1);
}

static int charged_concat(lua_State *L) {
    lua_Integer last = lua_isnoneornil(L, 4) ? list_length(L) : luaL_checkinteger(L, 4);
    lua_Integer first = luaL_optinteger(L, 3, 1);
    charge_range(L, first, last);
    if (luaL_getmetafield(L, 1, "__index") != LUA_TNIL) {
        lua_pop(L, 1);
        if (lua_type(L, 1) != LUA_TSTRING) replace_with_plain_list(L, first, last);
    }
    return call_stock(L);
}

static int charged_unpack(lua_State *L) {
    int results = call_stock(L);
    charge_range(L, 0, results);
    return results;
}

enum {
    SORT_LIST = 1,
    SORT_COMPARISON,
    SORT_VALUES
};

static bool value_comes_before(void *context, uint32_t first, uint32_t second) {
    lua_State *L = context;
    charge_instructions(L, 1);
    bool has_comparison = !lua_isnil(L, SORT_COMPARISON);
    if (has_comparison) lua_pushvalue(L, SORT_COMPARISON);
    lua_rawgeti(L, SORT_VALUES, (lua_Integer)first + 1);
    lua_rawgeti(L, SORT_VALUES, (lua_Integer)second + 1);
    if (has_comparison) lua_call(L, 2, 1);
    bool before = has_comparison ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
    lua_pop(L, has_comparison ? 1 : 2);
    return before;
}

/* It sorts a copy, so an error in the comparison leaves the list as it was. */
static int stable_sort(lua_State *L) {
    lua_Integer count = list_length(L);
    if (!lua_isnoneornil(L, SORT_COMPARISON)) luaL_checktype(L, SORT_COMPARISON, LUA_TFUNCTION);
    if (count < 2) return 0;
    luaL_argcheck(L, count < INT_MAX, SORT_LIST, "array too big");
    charge_range(L, 0, count);

    lua_settop(L, SORT_COMPARISON);
    lua_createtable(L, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(L, SORT_LIST, i);
        lua_rawseti(L, SORT_VALUES, i);
    }
    uint32_t *order = lua_newuserdatauv(L, 2 * (size_t)count * sizeof *order, 0);
    merge_sort(order, (size_t)count, value_comes_before, L);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, SORT_VALUES, (lua_Integer)order[i] + 1);
        lua_seti(L, SORT_LIST, i + 1);
    }
    return 0;
}

void push_table_library(lua_State *L) {
    static const luaL_Reg members[] = {
        {"concat", charged_concat}, {"insert", charged_insert}, {"move", charged_move},     {"pack", NULL},
        {"remove", charged_remove}, {"sort", stable_sort},      {"unpack", charged_unpack}, {NULL, NULL},
    };
    push_allowed(L, luaopen_table, members);
}
