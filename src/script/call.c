#include "script/call.h"

#include "script/handle.h"
#include "script/report.h"
#include "sim/predict.h"

void engine_enter(salvo_engine *engine) {
    engine->entries++;
    if (engine->sandbox) sandbox_enter(engine->sandbox);
}

void engine_leave(salvo_engine *engine) {
    engine->entries--;
    if (engine->sandbox) sandbox_leave(engine->sandbox);
}

struct protected_call {
    protected_body *body;
    void *context;
    int results;
    salvo_status status;
};

static int run_body(lua_State *L) {
    struct protected_call *call = lua_touserdata(L, 1);
    lua_pop(L, 1);
    luaL_checkstack(L, CALL_STACK_SLOTS, NULL);
    call->status = call->body(L, call->context);
    return call->status == SALVO_OK ? call->results : 0;
}

/* Returns the handler's index, or 0 if the stack cannot grow. */
static int push_body(salvo_engine *engine, struct protected_call *call) {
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
    int handler = push_body(engine, call);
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

/* ---- Callbacks ---- */

salvo_callback_info callback_describe(const struct callback *callback) {
    const struct handle *subject = callback->subject;
    const struct layout *layout = subject ? subject->layout : NULL;
    bool is_component = layout && callback->part != NO_PART && (unsigned)callback->part != layout->own_part;
    return (salvo_callback_info){.world = callback->world,
                                 .object = subject && !subject->is_scene ? subject->id : 0,
                                 .kind = subject ? handle_kind_name(subject) : "world",
                                 .definition = layout ? layout->prefab.name : NULL,
                                 .component = is_component ? layout->parts[callback->part].name : NULL,
                                 .callback = callback->name,
                                 .predicting = world_is_predicting(callback->world->sim)};
}

static void observe(const salvo_engine *engine, const struct callback *callback, bool has_returned) {
    salvo_callback_info info = callback_describe(callback);
    info.has_returned = has_returned;
    engine->def.observe_callback(engine->def.observe_callback_context, &info);
}

static int refuse_nesting(lua_State *L) {
    lua_pushfstring(L, "callbacks are nested more than %d deep (max_nesting); does this one set itself off?",
                    (int)engine_of(L)->def.max_nesting);
    return lua_error(L);
}

/* When a budget runs out, every callback on the stack fails in turn. That is one error. */
static void handle_failure(struct callback *callback, bool has_expired) {
    salvo_engine *engine = callback->world->engine;
    if (callback->subject && callback->part != NO_PART) {
        handle_switch_off(callback->subject, callback->part);
        if (engine->failure.status == SALVO_ERROR_MEMORY)
            handle_drop_state(callback->subject, callback->part);
    }
    if (callback->is_silent) return;
    callback->was_cut_short = has_expired && engine->expiry_is_reported;
    engine->expiry_is_reported = has_expired;
    if (!callback->was_cut_short) report_failure(callback);
    report_tell_scripts(callback->world);
}

enum outcome callback_call(struct callback *callback, int handler, int argument_count, int results) {
    salvo_engine *engine = callback->world->engine;
    lua_State *L = engine->L;
    if (budget_is_spent(engine)) {
        lua_pop(L, argument_count + 1);
        return OUTCOME_SKIPPED;
    }
    /* onError gets one level more, to hear of this very limit. */
    if (engine->nesting >= engine->def.max_nesting + callback->world->is_telling) {
        lua_pushcfunction(L, refuse_nesting);
        lua_replace(L, -(argument_count + 2));
    }
    callback->outer = engine->running;
    engine->running = callback;
    engine->nesting++;
    bool is_observed = engine->def.observe_callback && !callback->is_about_results;
    if (is_observed) observe(engine, callback, false);
    bool owns_budget = budget_open(engine, callback->budget);

    int status = lua_pcall(L, argument_count, results, handler);

    bool has_expired = status != LUA_OK && budget_is_spent(engine);
    if (owns_budget) budget_close(engine);
    if (is_observed) observe(engine, callback, true);
    engine->nesting--;
    engine->running = callback->outer;
    if (status == LUA_OK) return OUTCOME_RETURNED;
    failure_finish(engine, L, status);
    handle_failure(callback, has_expired);
    return OUTCOME_FAILED;
}

enum outcome callback_run(struct callback *callback, protected_body *body, void *context) {
    salvo_engine *engine = callback->world->engine;
    struct protected_call call = {body, context, 0, SALVO_OK};
    int handler = push_body(engine, &call);
    if (!handler) {
        handle_failure(callback, false);
        return OUTCOME_FAILED;
    }
    enum outcome outcome = callback_call(callback, handler, 1, 0);
    lua_settop(engine->L, handler - 1);
    return outcome;
}
