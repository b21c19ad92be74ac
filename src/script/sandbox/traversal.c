#include "script/sandbox/traversal.h"

#include "base/compiler.h"
#include "script/sandbox/merge_sort.h"
#include "script/sandbox/sandbox.h"

#include <lauxlib.h>
#include <string.h>

/* Up to this many keys are sorted without allocating, and `next` searches them afresh at each call. */
enum {
    FEW_KEYS = 32
};

enum {
    INSTRUCTIONS_PER_SEARCHED_KEY = 10
};

enum rank {
    RANK_BOOLEAN,
    RANK_NUMBER,
    RANK_STRING,
    RANK_NUMBERED_HANDLE,
    RANK_NAMED_HANDLE,
    RANK_OBJECT
};

struct key {
    enum rank rank;
    bool is_float;
    union {
        lua_Integer integer;
        lua_Number number;
        size_t length;
    };
    const char *text;
    uint64_t created;
};

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Converting the integer could round it, so the float is converted when they look equal. */
static int compare_mixed(lua_Integer integer, lua_Number number) {
    if ((lua_Number)integer != number) return COMPARE((lua_Number)integer, number);
    return number >= 0x1p63 ? -1 : COMPARE(integer, (lua_Integer)number);
}

static int compare_values(const struct key *a, const struct key *b) {
    if (a->text && b->text) {
        int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
        return order != 0 ? order : COMPARE(a->length, b->length);
    }
    if (a->is_float)
        return b->is_float ? COMPARE(a->number, b->number) : -compare_mixed(b->integer, a->number);
    return b->is_float ? compare_mixed(a->integer, b->number) : COMPARE(a->integer, b->integer);
}

static bool key_is_before(const struct key *a, const struct key *b) {
    if (a->rank != b->rank) return a->rank < b->rank;
    int order = compare_values(a, b);
    return order != 0 ? order < 0 : a->created < b->created;
}

/* Replaces the object on top of the stack with what orders it. */
static struct key describe_object(lua_State *L) {
    struct key key = {.rank = RANK_OBJECT, .created = creation_number(L, -1)};
    if (key.created == 0)
        luaL_error(L, "a table with a built-in %s as a key has no order to go through", luaL_typename(L, -1));
    if (luaL_getmetafield(L, -1, SANDBOX_ORDER_FIELD) == LUA_TNIL) return key;
    if (!lua_iscfunction(L, -1)) {
        lua_pop(L, 1);
        return key;
    }
    lua_insert(L, -2);
    lua_call(L, 1, 1);
    if (lua_type(L, -1) == LUA_TSTRING) {
        key.rank = RANK_NAMED_HANDLE;
        key.text = lua_tolstring(L, -1, &key.length);
    } else {
        key.rank = RANK_NUMBERED_HANDLE;
        key.integer = lua_tointeger(L, -1);
    }
    return key;
}

/* Pushes a value, which must be kept for as long as the key's text is used. */
static struct key describe(lua_State *L, int index) {
    lua_pushvalue(L, index);
    switch (lua_type(L, -1)) {
    case LUA_TBOOLEAN: return (struct key){.rank = RANK_BOOLEAN, .integer = lua_toboolean(L, -1)};
    case LUA_TNUMBER:
        if (lua_isinteger(L, -1)) return (struct key){.rank = RANK_NUMBER, .integer = lua_tointeger(L, -1)};
        return (struct key){.rank = RANK_NUMBER, .is_float = true, .number = lua_tonumber(L, -1)};
    case LUA_TSTRING:
        return (struct key){RANK_STRING, .length = lua_rawlen(L, -1), .text = lua_tostring(L, -1)};
    default: return describe_object(L);
    }
}

static bool position_is_before(void *keys, uint32_t first, uint32_t second) {
    return key_is_before((struct key *)keys + first, (struct key *)keys + second);
}

static size_t count_keys(lua_State *L) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
        count++;
    return count;
}

/* Moves the list's items to their sorted places, one cycle of the permutation at a time. */
static void permute(lua_State *L, int list, uint32_t *order, size_t count) {
    for (uint32_t start = 0; start < count; start++) {
        if (order[start] == start) continue;
        lua_rawgeti(L, list, start + 1);
        for (uint32_t to = start, from = order[to]; from != to; to = from, from = order[to]) {
            if (from != start) lua_rawgeti(L, list, from + 1);
            lua_rawseti(L, list, to + 1);
            order[to] = to;
        }
    }
}

/* Pushes a sorted list of the keys of the table at index 1. */
static void push_sorted_keys(lua_State *L) {
    size_t capacity = count_keys(L), count = 0;
    charge_instructions(L, 4 * capacity);
    /* Sorting many keys costs far more than listing them: about two instructions for each comparison. */
    if (capacity > FEW_KEYS)
        sandbox_spend_on_request(sandbox_of(L), 2 * capacity * (uint64_t)highest_bit(capacity));
    lua_createtable(L, (int)capacity, 0);
    int list = lua_gettop(L);

    struct key few_keys[FEW_KEYS], *keys = few_keys;
    uint32_t few_positions[2 * FEW_KEYS], *order = few_positions;
    if (capacity > FEW_KEYS) {
        keys = lua_newuserdatauv(L, capacity * sizeof *keys, 0);
        order = lua_newuserdatauv(L, 2 * capacity * sizeof *order, 0);
    }
    for (lua_pushnil(L); count < capacity && lua_next(L, 1); count++) {
        lua_pop(L, 1);
        keys[count] = describe(L, -1);
        if (keys[count].rank == RANK_NAMED_HANDLE)
            lua_rawseti(L, list, -(lua_Integer)count - 1);
        else
            lua_pop(L, 1);
        lua_pushvalue(L, -1);
        lua_rawseti(L, list, (lua_Integer)count + 1);
    }
    merge_sort(order, count, position_is_before, keys);
    permute(L, list, order, count);
    lua_settop(L, list);
}

/* In what follows, the table is at index 1 and the previous key at 2. */

/* Pushes the first key after `position` in the list that is still in the table, and its value. Returns its
 * position, or 0 at the end. */
static lua_Integer push_following(lua_State *L, int list, lua_Integer position) {
    while (lua_rawgeti(L, list, ++position) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 1) != LUA_TNIL) return position;
        lua_pop(L, 2);
    }
    return 0;
}

static bool previous_is_at(lua_State *L, int list, lua_Integer position) {
    lua_rawgeti(L, list, position);
    bool is_there = lua_rawequal(L, -1, 2);
    lua_pop(L, 1);
    return is_there;
}

/* Pushes the least key after the previous one, or nil, and its value. Returns how many keys are not after the
 * previous one, and gives the number of all keys. */
static lua_Integer search_following(lua_State *L, size_t *count) {
    bool from_start = lua_isnil(L, 2), found = false;
    struct key previous = {0}, least = {0};
    if (!from_start) previous = describe(L, 2);
    lua_pushnil(L);
    lua_pushnil(L);
    int least_text = lua_gettop(L) - 1, least_key = least_text + 1;
    lua_Integer passed = 0;
    *count = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_settop(L, least_key + 1), ++*count) {
        struct key key = describe(L, -2);
        if (!from_start && !key_is_before(&previous, &key)) {
            passed++;
        } else if (!found || key_is_before(&key, &least)) {
            found = true;
            least = key;
            lua_copy(L, -1, least_text);
            lua_copy(L, -3, least_key);
        }
    }
    if (*count > FEW_KEYS) sandbox_spend_on_request(sandbox_of(L), *count * INSTRUCTIONS_PER_SEARCHED_KEY);
    charge_instructions(L, *count);
    lua_pushvalue(L, least_key);
    lua_rawget(L, 1);
    return passed;
}

static int return_pair(lua_State *L, bool found) {
    if (!found) lua_pushnil(L);
    return found ? 2 : 1;
}

/* `next` keeps the sorted keys of each large table that it is part way through, or a loop would take
 * quadratic time. The list's position is in its slot 0. */
#define TRAVERSALS lua_upvalueindex(1)

/* Pops the list, or nil. */
static void remember_traversal(lua_State *L) {
    lua_pushvalue(L, 1);
    lua_insert(L, -2);
    lua_rawset(L, TRAVERSALS);
}

static void forget_traversal(lua_State *L) {
    lua_pushnil(L);
    remember_traversal(L);
}

static void set_position(lua_State *L, int list, lua_Integer position) {
    lua_pushinteger(L, position);
    lua_rawseti(L, list, 0);
}

static int ordered_next(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    lua_pushvalue(L, 1);
    if (lua_rawget(L, TRAVERSALS) == LUA_TTABLE) {
        lua_rawgeti(L, 3, 0);
        lua_Integer position = lua_tointeger(L, -1);
        if (previous_is_at(L, 3, position)) {
            position = push_following(L, 3, position);
            set_position(L, 3, position);
            if (position == 0) forget_traversal(L);
            return return_pair(L, position > 0);
        }
        forget_traversal(L);
    }
    size_t count;
    lua_Integer passed = search_following(L, &count);
    bool found = !lua_isnil(L, -2);
    if (found && count > FEW_KEYS && !lua_isnil(L, 2)) {
        push_sorted_keys(L);
        set_position(L, lua_gettop(L), passed + 1);
        remember_traversal(L);
    }
    return return_pair(L, found);
}

/* The upvalues are the sorted keys and the position in them. */
static int continue_pairs(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    lua_Integer position = lua_isnil(L, 2) ? 0 : lua_tointeger(L, lua_upvalueindex(2));
    if (!previous_is_at(L, lua_upvalueindex(1), position)) {
        size_t count;
        search_following(L, &count);
        return return_pair(L, !lua_isnil(L, -2));
    }
    position = push_following(L, lua_upvalueindex(1), position);
    lua_pushinteger(L, position);
    lua_replace(L, lua_upvalueindex(2));
    return return_pair(L, position > 0);
}

static int ordered_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    push_sorted_keys(L);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, continue_pairs, 2);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

void add_ordered_traversal(lua_State *L) {
    lua_pushcfunction(L, ordered_pairs);
    lua_setfield(L, -2, "pairs");

    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_pushcclosure(L, ordered_next, 1);
    lua_setfield(L, -2, "next");
}
