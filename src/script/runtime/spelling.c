#include "script/runtime/spelling.h"

#include "script/runtime/engine.h"

#include <lauxlib.h>
#include <string.h>

enum {
    LONGEST_WORD = 63,
    MOST_LISTED = 40
};

static size_t lower_case(const char *word, char *lower) {
    size_t length = 0;
    for (; word[length] && length < LONGEST_WORD; length++)
        lower[length] = (char)(word[length] >= 'A' && word[length] <= 'Z' ? word[length] + 32 : word[length]);
    lower[length] = '\0';
    return length;
}

static unsigned least(unsigned a, unsigned b) {
    return a < b ? a : b;
}

unsigned spelling_distance(const char *first, const char *second) {
    char a[LONGEST_WORD + 1], b[LONGEST_WORD + 1];
    size_t rows = lower_case(first, a), columns = lower_case(second, b);
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            unsigned best = (unsigned)(i + j);
            if (i > 0 && j > 0)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (unsigned)(a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[rows][columns];
}

/* Lower is nearer, and 0 is not near at all. A word inside another, as "speed" is in "startSpeed", is near
 * but comes after any slip of the finger. */
static unsigned nearness(const char *word, const char *name) {
    char a[LONGEST_WORD + 1], b[LONGEST_WORD + 1];
    size_t length = lower_case(word, a), name_length = lower_case(name, b);
    unsigned distance = spelling_distance(a, b);
    if (distance <= (length + 1) / 3 || distance <= 1) return distance + 1;
    bool is_inside = length >= 3 && name_length >= 3 && (strstr(b, a) || strstr(a, b));
    return is_inside ? LONGEST_WORD + distance : 0;
}

static const char *list_text(lua_State *L, int list, lua_Integer count) {
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (lua_Integer i = 1; i <= count && count <= MOST_LISTED; i++) {
        luaL_addstring(&text, i == 1 ? "; the choices are " : ", ");
        lua_geti(L, list, i);
        luaL_tolstring(L, -1, NULL);
        lua_remove(L, -2);
        luaL_addvalue(&text);
    }
    luaL_pushresult(&text);
    return lua_tostring(L, -1);
}

const char *spelling_hint(lua_State *L, const char *word, int list, bool only_near) {
    list = lua_absindex(L, list);
    luaL_checkstack(L, 6, NULL);
    lua_Integer count = luaL_len(L, list), nearest = 0;
    state_spend_on_request(L, (uint64_t)count * COST_OF_SPELLING);
    unsigned best = 0;
    for (lua_Integer i = 1; i <= count; i++) {
        unsigned score = lua_geti(L, list, i) == LUA_TSTRING ? nearness(word, lua_tostring(L, -1)) : 0;
        lua_pop(L, 1);
        if (score == 0 || (best > 0 && score >= best)) continue;
        best = score;
        nearest = i;
    }
    if (!nearest) return list_text(L, list, only_near ? 0 : count);
    lua_geti(L, list, nearest);
    return lua_pushfstring(L, "; did you mean '%s'?", lua_tostring(L, -1));
}

void push_name_list(lua_State *L, const char *const *names) {
    luaL_checkstack(L, 2, NULL);
    lua_newtable(L);
    for (lua_Integer i = 0; names[i]; i++) {
        lua_pushstring(L, names[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

const char *spelling_hint_among(lua_State *L, const char *word, const char *const *names) {
    push_name_list(L, names);
    return spelling_hint(L, word, -1, false);
}
