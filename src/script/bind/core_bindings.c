#include "script/bind/core_bindings.h"

#include "base/archive.h"
#include "base/assert.h"
#include "script/bind/files.h"
#include "script/bind/held_file.h"
#include "script/bind/kernels.h"
#include "script/bind/parts.h"
#include "script/bind/play.h"
#include "script/bind/require.h"
#include "script/bind/shape.h"
#include "script/bind/status.h"
#include "script/bind/twins.h"
#include "script/defs/movement.h"
#include "script/defs/shape_value.h"
#include "script/runtime/arguments.h"
#include "script/runtime/budget.h"
#include "script/runtime/embedded.h"
#include "script/runtime/failure.h"
#include "script/runtime/spelling.h"
#include "script/runtime/vector.h"
#include "script/world/refresh.h"

#include <string.h>

static int caller(lua_State *L) {
    int line = 0;
    if (!script_caller(L, lua_toboolean(L, 1), &line)) lua_pushliteral(L, "?");
    lua_pushinteger(L, line);
    return 2;
}

int fail_at_caller(lua_State *L) {
    const char *message = read_text(L, 1, "the message");
    int line;
    const char *file = script_caller(L, true, &line);
    if (file) lua_pushfstring(L, "%s:%d: %s", file, line, message);
    return lua_error(L);
}

static int call_wrapped(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/* A tail call of a Lua function erases the caller's frame, and with it the line. One of a C function does
 * not. */
static int keep_caller(lua_State *L) {
    lua_settop(L, 1);
    lua_pushcclosure(L, call_wrapped, 1);
    return 1;
}

/* (word, list, only near) gives nil if the word is in the list, and else a hint. */
static int suggest(lua_State *L) {
    const char *word = luaL_checkstring(L, 1);
    bool only_near = lua_toboolean(L, 3);
    for (lua_Integer i = 1; lua_geti(L, 2, i) != LUA_TNIL; i++, lua_pop(L, 1))
        if (lua_rawequal(L, 1, -1)) return 0;
    spelling_hint(L, word, 2, only_near);
    return 1;
}

static int distance(lua_State *L) {
    lua_pushinteger(L, spelling_distance(luaL_checkstring(L, 1), luaL_checkstring(L, 2)));
    return 1;
}

static int to_finite_vector(lua_State *L) {
    vector v;
    if (!to_vector(L, 1, &v) || !isfinite(v.x) || !isfinite(v.y) || !isfinite(v.z)) return 0;
    push_vector(L, v);
    return 1;
}

static int type_name(lua_State *L) {
    lua_settop(L, 1);
    if (luaL_getmetafield(L, 1, "__name") != LUA_TSTRING) lua_pushstring(L, luaL_typename(L, 1));
    return 1;
}

static int can_fly(lua_State *L) {
    lua_pushboolean(L, shape_can_fly(read_shape(L, 1, "shape")));
    return 1;
}

/* Gives nil and a message if there would be too many layers. */
static int layer_mask(lua_State *L) {
    salvo_engine *engine = engine_of(L);
    for (lua_Integer i = 1; lua_istable(L, 1) && lua_geti(L, 1, i) == LUA_TSTRING; i++, lua_pop(L, 1)) {
        unsigned layer;
        if (catalog_layer(&engine->catalog, lua_tostring(L, -1), &layer) == SALVO_OK) continue;
        lua_pushnil(L);
        lua_pushstring(L, engine->catalog.error.message);
        return 2;
    }
    lua_pushinteger(L, (lua_Integer)optional_mask(L, 1, "collisionMask"));
    return 1;
}

static int warn(lua_State *L) {
    engine_log(engine_of(L), SALVO_LOG_WARNING, luaL_checkstring(L, 1));
    return 0;
}

static int log_error(lua_State *L) {
    engine_log(engine_of(L), SALVO_LOG_ERROR, luaL_checkstring(L, 1));
    return 0;
}

static int invalidate(lua_State *L) {
    salvo_engine *engine = engine_of(L);
    engine->revision++;
    lua_pushboolean(L, false);
    engine_set_kept(engine, L, KEPT_COMPILED_DEFS);
    return 0;
}

static lua_Integer journal_count(lua_State *L) {
    lua_getfield(L, 1, "count");
    lua_Integer count = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return count;
}

static void cut_journal(lua_State *L, lua_Integer mark, bool undoes) {
    for (lua_Integer count = journal_count(L); count > mark; count -= 3) {
        for (int i = 2; i >= 0; i--) {
            /* An old value of nil has no slot in the log, and making one could fail. */
            if (lua_rawgeti(L, 1, count - i) == LUA_TNIL) continue;
            lua_pushboolean(L, false);
            lua_rawseti(L, 1, count - i);
        }
        if (undoes) lua_rawset(L, -3);
        lua_pop(L, undoes ? 1 : 3);
    }
    lua_pushinteger(L, mark);
    lua_setfield(L, 1, "count");
}

/* (journal, mode, body): see salvo.core.journal. */
static int attempt(lua_State *L) {
    salvo_engine *engine = engine_of(L);
    const char *mode = luaL_checkstring(L, 2);
    lua_Integer mark = journal_count(L);
    bool was_open = lua_getfield(L, 1, "isOpen") && lua_toboolean(L, -1),
         was_reloading = engine->is_reloading;
    lua_pushboolean(L, true);
    lua_setfield(L, 1, "isOpen");
    engine->is_reloading |= strcmp(mode, "reload") == 0;
    lua_pushcfunction(L, failure_capture);
    lua_pushvalue(L, 3);

    bool owns_budget = budget_open(engine, strcmp(mode, "program") == 0 ? BUDGET_NONE : BUDGET_LOAD);
    int status = lua_pcall(L, 0, 0, -2);
    if (owns_budget) budget_close(engine);

    engine->is_reloading = was_reloading;
    lua_pushboolean(L, was_open);
    lua_setfield(L, 1, "isOpen");
    if (status != LUA_OK || !was_open) cut_journal(L, mark, status != LUA_OK);
    if (status == LUA_OK) {
        lua_pushboolean(L, true);
        return 1;
    }
    invalidate(L);
    failure_finish(engine, L, status);
    lua_pushboolean(L, false);
    lua_pushstring(L, engine->failure.message);
    /* With the budget spent, the Lua that called this could only fail again, at a line of its own. */
    return budget_is_spent(engine) ? lua_error(L) : 2;
}

static int compile(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length), *path = luaL_checkstring(L, 2);
    lua_settop(L, 3);
    int status = luaL_loadbufferx(L, text, length, lua_pushfstring(L, "@%s", path), "t");
    if (status != LUA_OK) {
        const char *message = lua_tostring(L, -1);
        if (status == LUA_ERRSYNTAX && text[0] == LUA_SIGNATURE[0])
            lua_pushfstring(L, "%s:1: this is compiled Lua, and only text can be loaded", path);
        else if (status != LUA_ERRMEM)
            push_with_full_path(L, message, path);
        return lua_error(L);
    }
    if (!lua_isnil(L, 3)) {
        lua_pushvalue(L, 3);
        lua_setupvalue(L, -2, 1);
    }
    return 1;
}

/* Loaded scripts have a `require` of their own. In the sandbox it is the only one, so they need no
 * environment. */
static int new_environment(lua_State *L) {
    if (engine_of(L)->sandbox) return 0;
    push_environment(L, require_script);
    return 1;
}

static int is_busy(lua_State *L) {
    const salvo_engine *engine = engine_of(L);
    lua_pushboolean(L, engine->running || worlds_are_busy(engine));
    return 1;
}

static int want_postponed(lua_State *L) {
    engine_of(L)->has_postponed = true;
    return 0;
}

static int finish_reload(lua_State *L) {
    worlds_finish_reload(engine_of(L));
    return 0;
}

static int next_unordered(lua_State *L) {
    lua_settop(L, 2);
    return lua_next(L, 1) ? 2 : 0;
}

/* The sandbox's `pairs` sorts, which is wasted where the order decides nothing. */
static int unordered_pairs(lua_State *L) {
    lua_pushcfunction(L, next_unordered);
    lua_pushvalue(L, 1);
    return 2;
}

static int new_weak_table(lua_State *L) {
    push_weak_table(L, "k");
    return 1;
}

static int write_key(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_type(L, 2) == LUA_TSTRING && lua_rawget(L, lua_upvalueindex(1)) != LUA_TBOOLEAN) {
        lua_settop(L, 3);
        lua_pushvalue(L, lua_upvalueindex(2));
        lua_insert(L, 1);
        lua_call(L, 3, 0);
        return 0;
    }
    lua_settop(L, 3);
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_rawset(L, 1);
    return 0;
}

/* (known, check) gives a __newindex. A string key that is not `true` in `known` goes to `check`, and any
 * other is set without running Lua. */
static int new_writer(lua_State *L) {
    lua_settop(L, 2);
    lua_pushcclosure(L, write_key, 2);
    return 1;
}

static int stock_modules(lua_State *L) {
    lua_newtable(L);
    for (size_t i = 0; i < embedded_file_count; i++) {
        lua_pushstring(L, embedded_files[i].module);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int hash_text(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    lua_pushinteger(L, (lua_Integer)archive_hash_bytes(text, size));
    return 1;
}

static void set_names(lua_State *L, const char *key, const char *const *names) {
    push_name_list(L, names);
    lua_setfield(L, -2, key);
}

void open_core_bindings(lua_State *L, salvo_engine *engine) {
    static const luaL_Reg functions[] = {
        {"attempt", attempt},
        {"caller", caller},
        {"canFly", can_fly},
        {"compile", compile},
        {"distance", distance},
        {"fail", fail_at_caller},
        {"finishReload", finish_reload},
        {"hashText", hash_text},
        {"invalidate", invalidate},
        {"isBusy", is_busy},
        {"keepCaller", keep_caller},
        {"layerMask", layer_mask},
        {"loadMesh", load_mesh},
        {"logError", log_error},
        {"newEnvironment", new_environment},
        {"newWeakTable", new_weak_table},
        {"newWriter", new_writer},
        {"playOn", play_method},
        {"setLayout", compiled_def_set},
        {"skipTwins", skip_twins},
        {"twins", list_twins},
        {"stockModules", stock_modules},
        {"suggest", suggest},
        {"toVector", to_finite_vector},
        {"tuneSteering", tune_steering},
        {"typeName", type_name},
        {"unorderedPairs", unordered_pairs},
        {"wantPostponed", want_postponed},
        {"warn", warn},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
    open_file_bindings(L);
    open_held_files(L);
    open_kernel_bindings(L);
    open_status_bindings(L);
    set_names(L, "messages", projectile_message_names);
    set_names(L, "targetMessages", target_message_names);
    set_names(L, "responses", response_names);
    set_names(L, "movements", movement_names);
    lua_pushnumber(L, MAX_MAGNITUDE);
    lua_setfield(L, -2, "largestMagnitude");
    lua_pushboolean(L, HAS_ASSERTIONS);
    lua_setfield(L, -2, "hasAssertions");
    lua_pushinteger(L, MAX_PARTS);
    lua_setfield(L, -2, "maxParts");
    engine_push_kept(engine, L, KEPT_CORE);
    lua_setfield(L, -2, "core");
    if (engine->sandbox) return;
    lua_getglobal(L, "require");
    lua_setfield(L, -2, "hostRequire");
}
