#include "script/state/protected.h"

struct call_with_value {
    protected_body *body;
    void *context;
};

/* The value crosses through the engine's kept slot, which needs no memory. */
static salvo_status fetch_and_run(lua_State *L, void *context) {
    const struct call_with_value *call = context;
    salvo_engine *engine = engine_of(L);
    lua_settop(L, 0);
    engine_push_kept(engine, L, KEPT_ARGUMENT);
    lua_pushboolean(L, false);
    engine_set_kept(engine, L, KEPT_ARGUMENT);
    return call->body(L, call->context);
}

salvo_status call_with_value(salvo_engine *engine, lua_State *L, int index, protected_body *body,
                             void *context) {
    if (!lua_checkstack(L, 2)) return error_out_of_memory(&engine->catalog.error);
    if (lua_isnoneornil(L, index))
        lua_pushboolean(L, false);
    else
        lua_pushvalue(L, index);
    engine_set_kept(engine, L, KEPT_ARGUMENT);
    lua_State *previous = engine_switch_thread(engine, L);
    salvo_status status =
        call_from_host(engine, BUDGET_NONE, fetch_and_run, &(struct call_with_value){body, context});
    engine_switch_thread(engine, previous);
    return status;
}
