#include "script/runtime/call.h"

#include "script/runtime/failure.h"

void engine_enter(salvo_engine *engine) {
    engine->entries++;
    if (engine->sandbox) sandbox_enter(engine->sandbox);
}

void engine_leave(salvo_engine *engine) {
    engine->entries--;
    if (engine->sandbox) sandbox_leave(engine->sandbox);
}

static int run_body(lua_State *L) {
    struct protected_call *call = lua_touserdata(L, 1);
    lua_pop(L, 1);
    luaL_checkstack(L, CALL_STACK_SLOTS, NULL);
    call->status = call->body(L, call->context);
    return call->status == SALVO_OK ? call->results : 0;
}

int call_push_body(salvo_engine *engine, struct protected_call *call) {
    lua_State *L = engine->L;
    if (!lua_checkstack(L, 3 + call->results)) {
        failure_finish(engine, NULL, LUA_ERRMEM);
        return 0;
    }
    lua_pushcfunction(L, failure_capture);
    lua_pushcfunction(L, run_body);
    lua_pushlightuserdata(L, call);
    return lua_gettop(L) - 2;
}

static salvo_status protect(salvo_engine *engine, struct protected_call *call) {
    lua_State *L = engine->L;
    int handler = call_push_body(engine, call);
    if (!handler) return engine->failure.status;
    int status = lua_pcall(L, 1, call->results, handler);
    if (status != LUA_OK) failure_finish(engine, L, status);
    if (status != LUA_OK || call->status != SALVO_OK)
        lua_settop(L, handler - 1);
    else
        lua_remove(L, handler);
    return status == LUA_OK ? call->status : engine->failure.status;
}

salvo_status call_protected(salvo_engine *engine, protected_body *body, void *context, int results) {
    return protect(engine, &(struct protected_call){body, context, results, SALVO_OK});
}

salvo_status call_from_host(salvo_engine *engine, enum budget budget, protected_body *body, void *context) {
    struct protected_call call = {body, context, 0, SALVO_OK};
    engine_enter(engine);
    bool owns_budget = budget_open(engine, budget);
    salvo_status status = protect(engine, &call);
    if (owns_budget) budget_close(engine);
    engine_leave(engine);
    if (status == call.status) return status;
    return error_set(&engine->catalog.error, status, "%s", engine->failure.message);
}
