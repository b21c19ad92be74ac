#include "script/runtime/arguments.h"

#include "base/compiler.h"
#include "script/runtime/rotation.h"
#include "script/runtime/spelling.h"
#include "script/runtime/value_type.h"
#include "script/runtime/vector.h"
#include "script/sandbox/libraries.h"
#include "sim/store/check.h"

#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

const char *script_caller(lua_State *L, bool past_stock, int *line) {
    enum {
        FRAMES_SEARCHED = 100
    };
    lua_Debug frame;
    for (int level = 0; level < FRAMES_SEARCHED && lua_getstack(L, level, &frame); level++) {
        if (!lua_getinfo(L, "Sl", &frame) || frame.currentline <= 0) continue;
        if (starts_with(frame.source, past_stock ? "@salvo/" : "@salvo/core/")) continue;
        *line = frame.currentline;
        return lua_pushstring(L, frame.source[0] == '@' ? frame.source + 1 : frame.short_src);
    }
    return past_stock ? script_caller(L, false, line) : NULL;
}

void script_error(lua_State *L, const char *format, ...) {
    luaL_checkstack(L, 4, NULL);
    va_list arguments;
    va_start(arguments, format);
    const char *message = lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    int line;
    const char *file = script_caller(L, false, &line);
    if (file) lua_pushfstring(L, "%s:%d: %s", file, line, message);
    lua_error(L);
    UNREACHABLE();
}

void script_type_error(lua_State *L, int index, const char *name, const char *wanted) {
    luaL_checkstack(L, 2, NULL);
    bool is_plain = lua_istable(L, index) && luaL_getmetafield(L, index, "__name") == LUA_TNIL;
    script_error(L, "%s must be %s, got %s", name, wanted, is_plain ? "table" : value_kind(L, index));
}

double read_number(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TNUMBER) script_type_error(L, index, name, "a number");
    double number = lua_tonumber(L, index);
    if (isnan(number)) script_error(L, "%s must be a number, got nan", name);
    return number;
}

double read_amount(lua_State *L, int index, const char *name, double low, double high) {
    double number = read_number(L, index, name);
    if (number >= low && number <= high) return number;
    salvo_engine *engine = engine_of(L);
    script_check(L, engine, check_range(&engine->catalog.error, name, number, low, high));
    return number;
}

lua_Integer read_integer(lua_State *L, int index, const char *name, lua_Integer low, lua_Integer high) {
    int is_whole;
    double number = read_number(L, index, name);
    lua_Integer integer = lua_tointegerx(L, index, &is_whole);
    if (!is_whole) script_error(L, "%s must be a whole number, got %f", name, number);
    if (integer < low || integer > high)
        script_error(L, "%s must be from %I to %I, got %I", name, low, high, integer);
    return integer;
}

const char *read_text(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TSTRING) script_type_error(L, index, name, "a string");
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length) script_error(L, "%s must not hold a zero byte", name);
    return text;
}

int read_choice(lua_State *L, int index, const char *name, const char *const *choices) {
    const char *text = read_text(L, index, name);
    for (int choice = 0; choices[choice]; choice++)
        if (strcmp(text, choices[choice]) == 0) return choice;
    script_error(L, "%s cannot be '%s'%s", name, text, spelling_hint_among(L, text, choices));
}

double optional_number(lua_State *L, int index, const char *name, double fallback) {
    return lua_isnoneornil(L, index) ? fallback : read_number(L, index, name);
}

bool optional_of_type(lua_State *L, int index, const char *name, int type) {
    if (lua_isnoneornil(L, index)) return false;
    if (lua_type(L, index) == type) return true;
    index = lua_absindex(L, index);
    script_type_error(L, index, name, lua_pushfstring(L, "a %s", lua_typename(L, type)));
}

bool optional_boolean(lua_State *L, int index, const char *name) {
    return optional_of_type(L, index, name, LUA_TBOOLEAN) && lua_toboolean(L, index);
}

const char *optional_text(lua_State *L, int index, const char *name) {
    return lua_isnoneornil(L, index) ? NULL : read_text(L, index, name);
}

vector optional_vector(lua_State *L, int index, const char *name, vector fallback) {
    return lua_isnoneornil(L, index) ? fallback : check_vector(L, index, name);
}

quaternion optional_rotation(lua_State *L, int index, const char *name) {
    return lua_isnoneornil(L, index) ? quat_identity() : check_rotation(L, index, name);
}

uint64_t optional_user_id(lua_State *L, int index) {
    if (lua_isnoneornil(L, index)) return 0;
    return (uint64_t)read_integer(L, index, "userId", LUA_MININTEGER, LUA_MAXINTEGER);
}

uint64_t optional_mask(lua_State *L, int index, const char *name) {
    static const char wanted[] = "a list of layer names such as { \"world\" }";
    if (lua_isnoneornil(L, index)) return DEFAULT_MASK;
    if (!lua_istable(L, index)) script_type_error(L, index, name, wanted);
    salvo_engine *engine = engine_of(L);
    index = lua_absindex(L, index);
    uint64_t mask = 0;
    for (lua_Integer i = 1; lua_geti(L, index, i) != LUA_TNIL; i++) {
        unsigned layer;
        if (lua_type(L, -1) != LUA_TSTRING) script_type_error(L, -1, name, wanted);
        script_check(L, engine, catalog_layer(&engine->catalog, read_text(L, -1, name), &layer));
        mask |= (uint64_t)1 << layer;
        lua_pop(L, 1);
    }
    /* The nil that ended the list starts a search for keys, as in { world = true }. */
    if (mask)
        lua_pop(L, 1);
    else if (lua_next(L, index))
        script_error(L, "%s must be %s", name, wanted);
    return mask;
}

static int find_name(const char *const *names, const char *key) {
    for (int i = 0; names[i]; i++)
        if (names[i][0] == key[0] && strcmp(names[i], key) == 0) return i;
    return -1;
}

/* Names the first unknown key in the alphabet, since the order of lua_next varies. */
static void refuse_options(lua_State *L, int index, const char *what, const char *const *names) {
    const char *first = NULL;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            script_error(L, "%s takes named options, such as { %s = ... }", what, names[0]);
        const char *key = lua_tostring(L, -2);
        if (find_name(names, key) < 0 && (!first || strcmp(key, first) < 0)) first = key;
    }
    script_error(L, "%s has no option '%s'%s", what, first,
                 spelling_hint_among(L, first ? first : "", names));
}

int push_options(lua_State *L, int index, const char *what, const char *const *names) {
    int count = 0, first = lua_gettop(L) + 1;
    while (names[count])
        count++;
    luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    bool is_given = !lua_isnoneornil(L, index);
    if (is_given && !lua_istable(L, index))
        script_type_error(L, index, lua_pushfstring(L, "the options of %s", what), "a table");
    index = lua_absindex(L, index);
    lua_settop(L, first + count - 1);
    if (!is_given) return first;

    for (lua_pushnil(L); lua_next(L, index);) {
        int option = lua_type(L, -2) == LUA_TSTRING ? find_name(names, lua_tostring(L, -2)) : -1;
        if (option < 0) refuse_options(L, index, what, names);
        lua_replace(L, first + option);
    }
    if (!lua_getmetatable(L, index)) return first;
    lua_pop(L, 1);
    for (int option = 0; option < count; option++) {
        lua_pushstring(L, names[option]);
        get_weighed_down(L, index);
        lua_replace(L, first + option);
    }
    return first;
}

void push_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}
