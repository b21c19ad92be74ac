#include "script/sandbox/environment.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "script/sandbox/libraries.h"
#include "script/sandbox/math_library.h"
#include "script/sandbox/string_library.h"
#include "script/sandbox/table_library.h"
#include "script/sandbox/traversal.h"

#include <lualib.h>
#include <string.h>

static int contained_pcall(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushboolean(L, true);
    lua_insert(L, 1);
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    if (status == LUA_OK) return lua_gettop(L);
    if (status == LUA_ERRMEM || sandbox_expired(sandbox_of(L))) return lua_error(L);
    lua_pushboolean(L, false);
    lua_replace(L, 1);
    return 2;
}

static void refuse_metafield(lua_State *L, const char *name, const char *reason) {
    lua_pushstring(L, name);
    if (lua_rawget(L, 2) != LUA_TNIL) luaL_error(L, "scripts cannot use %s: %s", name, reason);
    lua_pop(L, 1);
}

static int checked_setmetatable(lua_State *L) {
    if (lua_istable(L, 2)) {
        refuse_metafield(L, "__gc", "a finalizer would run outside any budget");
        refuse_metafield(L, "__mode", "a weak table's contents differ from run to run");
    }
    return call_stock(L);
}

static int load_text(lua_State *L) {
    size_t length;
    const char *source = luaL_checklstring(L, 1, &length);
    const char *name = luaL_optstring(L, 2, source);
    bool has_environment = !lua_isnone(L, 4);
    charge_instructions(L, length);
    int status = luaL_loadbufferx(L, source, length, name, "t");
    if (status == LUA_ERRMEM) return lua_error(L);
    if (status != LUA_OK) {
        luaL_pushfail(L);
        lua_insert(L, -2);
        return 2;
    }
    if (has_environment) {
        lua_pushvalue(L, 4);
        lua_setupvalue(L, -2, 1);
    }
    return 1;
}

static int charged_tonumber(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) charge_instructions(L, lua_rawlen(L, 1) / ELEMENTS_PER_INSTRUCTION);
    return call_stock(L);
}

static int plain_tostring(lua_State *L) {
    /* The C library takes about this long to write a float or a vector. */
    enum {
        INSTRUCTIONS_PER_CONVERSION = 40
    };
    luaL_checkany(L, 1);
    if (lua_type(L, 1) != LUA_TSTRING && !lua_isinteger(L, 1))
        charge_instructions(L, INSTRUCTIONS_PER_CONVERSION);
    sandbox_to_string(L, 1, NULL);
    return 1;
}

/* Apart from print, so that the buffer is not on the C stack while a __tostring runs, which may print. */
NEVER_INLINE static void join_texts(lua_State *L, int count) {
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        lua_pushvalue(L, i);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
}

static int print_to_host(lua_State *L) {
    /* The host's output is slow, and an endless loop should not bury it in millions of lines. */
    enum {
        INSTRUCTIONS_PER_LINE = 200
    };
    const struct sandbox_host *host = lua_touserdata(L, lua_upvalueindex(1));
    int count = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        sandbox_to_string(L, i, NULL);
        lua_replace(L, i);
        lua_settop(L, count);
    }
    join_texts(L, count);
    charge_instructions(L, INSTRUCTIONS_PER_LINE + lua_rawlen(L, -1));
    if (host->print) host->print(host->context, lua_tostring(L, -1));
    return 0;
}

static bool called_from_script(lua_State *L) {
    lua_Debug frame;
    return lua_getstack(L, 1, &frame) && lua_getinfo(L, "S", &frame) && strcmp(frame.what, "C") != 0;
}

static int read_undeclared(lua_State *L) {
    static const char *const left_out[] = {"collectgarbage", "coroutine", "debug",   "dofile", "io",
                                           "loadfile",       "os",        "package", "warn",   "xpcall"};
    if (!called_from_script(L)) return 0;
    const char *name = sandbox_to_string(L, 2, NULL);
    for (size_t i = 0; i < COUNT_OF(left_out); i++)
        if (strcmp(name, left_out[i]) == 0) return luaL_error(L, "'%s' is not available to scripts", name);
    if (strcmp(name, "salvo") == 0)
        return luaL_error(L,
                          "undeclared global 'salvo'; start the file with: local salvo = require \"salvo\"");
    return luaL_error(L, "undeclared global '%s'; is it misspelt, or declared 'local' further down?", name);
}

static int assign_global(lua_State *L) {
    if (!called_from_script(L)) {
        lua_rawset(L, lua_upvalueindex(1));
        return 0;
    }
    lua_pushvalue(L, 2);
    bool exists = lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL;
    return luaL_error(L, "assignment to %s global '%s'; declare it with 'local'",
                      exists ? "built-in" : "undeclared", sandbox_to_string(L, 2, NULL));
}

/* The globals table itself stays empty, so that a forgotten `local` in `type = "rocket"` is caught too,
 * instead of breaking every other script. Pops the allowed names. */
static void install_globals(lua_State *L) {
    int allowed = lua_gettop(L);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, allowed, LUA_GNAME);

    lua_newtable(L);
    lua_pushvalue(L, allowed);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, allowed);
    lua_pushcclosure(L, assign_global, 1);
    lua_setfield(L, -2, "__newindex");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
    lua_rawseti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);

    lua_newtable(L);
    lua_pushcfunction(L, read_undeclared);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, allowed);
    lua_pop(L, 1);
}

void open_environment(lua_State *L, const struct sandbox_host *host) {
    static const luaL_Reg members[] = {
        {"_VERSION", NULL},
        {"assert", NULL},
        {"error", NULL},
        {"getmetatable", NULL},
        {"ipairs", NULL},
        {"load", load_text},
        {"pcall", contained_pcall},
        {"rawequal", NULL},
        {"rawget", NULL},
        {"rawlen", NULL},
        {"rawset", NULL},
        {"select", NULL},
        {"setmetatable", checked_setmetatable},
        {"tonumber", charged_tonumber},
        {"tostring", plain_tostring},
        {"type", NULL},
        {NULL, NULL},
    };
    push_allowed(L, luaopen_base, members);
    add_ordered_traversal(L);
    lua_pushlightuserdata(L, (void *)host);
    lua_pushcclosure(L, print_to_host, 1);
    lua_setfield(L, -2, "print");
    sandbox_push_math(L, host);
    lua_setfield(L, -2, LUA_MATHLIBNAME);
    push_string_library(L);
    lua_setfield(L, -2, LUA_STRLIBNAME);
    push_table_library(L);
    lua_setfield(L, -2, LUA_TABLIBNAME);
    push_utf8_library(L);
    lua_setfield(L, -2, LUA_UTF8LIBNAME);
    install_globals(L);
}
