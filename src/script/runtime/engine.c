#include "script/runtime/engine.h"

#include "script/runtime/call.h"

static const char engine_key = 0;

void engine_register(lua_State *L) {
    lua_rawsetp(L, LUA_REGISTRYINDEX, &engine_key);
}

salvo_engine *engine_find(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &engine_key);
    salvo_engine *engine = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return engine;
}

salvo_engine *engine_of(lua_State *L) {
    salvo_engine *engine = engine_find(L);
    if (!engine || engine->is_closed) luaL_error(L, "salvo has been closed");
    return engine;
}

void engine_push_core(const salvo_engine *engine, lua_State *L, const char *name) {
    engine_push_kept(engine, L, KEPT_CORE);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

void engine_charge(salvo_engine *engine, lua_State *L, uint64_t instructions) {
    if (engine->has_budget) sandbox_charge(engine->sandbox, L, instructions);
}

void state_spend_on_request(lua_State *L, uint64_t instructions) {
    salvo_engine *engine = engine_find(L);
    if (engine) engine_spend_on_request(engine, instructions);
}

/* ---- The log ---- */

struct log_line {
    salvo_engine *engine;
    salvo_log_level level;
    const char *text;
};

/* A module has no C host to tell, so its messages go where the interpreter's own errors would. */
static salvo_status log_in_lua(lua_State *L, void *context) {
    const struct log_line *line = context;
    if (engine_push_kept(line->engine, L, KEPT_LOGGER) == LUA_TFUNCTION) {
        lua_pushstring(L, line->level == SALVO_LOG_ERROR ? "error" : "warning");
        lua_pushstring(L, line->text);
        lua_call(L, 2, 0);
    } else if (lua_getglobal(L, "io") == LUA_TTABLE && lua_getfield(L, -1, "stderr") != LUA_TNIL) {
        lua_getfield(L, -1, "write");
        lua_insert(L, -2);
        lua_pushfstring(L, "%s%s\n", line->level == SALVO_LOG_WARNING ? "warning: " : "", line->text);
        lua_call(L, 2, 0);
    }
    return SALVO_OK;
}

void engine_log(salvo_engine *engine, salvo_log_level level, const char *text) {
    if (engine->is_rehearsing && level != SALVO_LOG_ERROR) return;
    if (!engine->sandbox && lua_checkstack(engine->L, 1)) {
        bool has_logger = engine_push_kept(engine, engine->L, KEPT_LOGGER) == LUA_TFUNCTION;
        lua_pop(engine->L, 1);
        if (has_logger || !engine->def.log) {
            call_protected(engine, log_in_lua, &(struct log_line){engine, level, text}, 0);
            return;
        }
    }
    if (engine->def.log) engine->def.log(engine->def.log_context, level, text);
}
