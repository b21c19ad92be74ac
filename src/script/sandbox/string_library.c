#include "script/sandbox/string_library.h"

#include "script/sandbox/libraries.h"
#include "script/sandbox/pattern_functions.h"
#include "script/sandbox/sandbox.h"

#include <lualib.h>
#include <math.h>
#include <string.h>

static int charged_by_results(lua_State *L) {
    int results = call_stock(L);
    charge_instructions(L, (uint64_t)results / ELEMENTS_PER_INSTRUCTION);
    return results;
}

static int charged_by_length(lua_State *L) {
    size_t length;
    luaL_checklstring(L, 1, &length);
    charge_instructions(L, length / ELEMENTS_PER_INSTRUCTION);
    return call_stock(L);
}

static int charged_rep(lua_State *L) {
    size_t length, separator_length;
    luaL_checklstring(L, 1, &length);
    lua_Integer count = luaL_checkinteger(L, 2);
    luaL_optlstring(L, 3, "", &separator_length);
    if (count <= 0 || length + separator_length == 0) {
        lua_pushliteral(L, "");
        return 1;
    }
    charge_instructions(L, (uint64_t)count / ELEMENTS_PER_INSTRUCTION);
    return call_stock(L);
}

static void remove_machine_details(lua_State *L, int argument, char conversion) {
    if (conversion == 'p') luaL_error(L, "scripts cannot use '%%p': addresses differ from run to run");
    if (conversion == 's') {
        sandbox_to_string(L, argument, NULL);
        lua_replace(L, argument);
    } else if (lua_type(L, argument) == LUA_TNUMBER && isnan(lua_tonumber(L, argument))) {
        lua_pushnumber(L, NAN);
        lua_replace(L, argument);
    }
}

static int plain_format(lua_State *L) {
    /* The C library takes about this long to format a number. */
    enum {
        INSTRUCTIONS_PER_ARGUMENT = 20
    };
    size_t length;
    const char *format = luaL_checklstring(L, 1, &length);
    int count = lua_gettop(L);
    charge_instructions(L, (uint64_t)count * INSTRUCTIONS_PER_ARGUMENT);
    int argument = 2;
    for (size_t i = 0; i < length && argument <= count; i++) {
        if (format[i] != '%' || format[++i] == '%') continue;
        i += strspn(format + i, "-+ #0123456789.");
        remove_machine_details(L, argument++, format[i]);
    }
    return call_stock(L);
}

/* Methods are found through the strings' metatable, which would otherwise lead to the stock library. */
static void redirect_string_methods(lua_State *L) {
    lua_pushliteral(L, "");
    lua_getmetatable(L, -1);
    lua_pushvalue(L, -3);
    lua_setfield(L, -2, "__index");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 2);
}

void push_string_library(lua_State *L) {
    static const luaL_Reg members[] = {
        {"byte", charged_by_results},
        {"char", NULL},
        {"format", plain_format},
        {"len", NULL},
        {"lower", NULL},
        {"pack", charged_by_length},
        {"packsize", charged_by_length},
        {"rep", charged_rep},
        {"reverse", NULL},
        {"sub", NULL},
        {"unpack", charged_by_length},
        {"upper", NULL},
        {NULL, NULL},
    };
    push_allowed(L, luaopen_string, members);
    add_pattern_functions(L);
    redirect_string_methods(L);
}

void push_utf8_library(lua_State *L) {
    static const luaL_Reg members[] = {
        {"char", NULL},  {"charpattern", NULL},      {"codepoint", charged_by_results},
        {"codes", NULL}, {"len", charged_by_length}, {"offset", charged_by_length},
        {NULL, NULL},
    };
    push_allowed(L, luaopen_utf8, members);
}
