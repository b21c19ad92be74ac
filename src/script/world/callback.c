#include "script/world/callback.h"

#include "script/runtime/failure.h"
#include "script/world/handle_state.h"
#include "script/world/report.h"
#include "sim/predict.h"

salvo_callback_info callback_describe(const struct callback *callback) {
    const struct handle *subject = callback->subject;
    const struct compiled_def *compiled = subject ? subject->compiled : NULL;
    bool is_component =
        compiled && callback->part != NO_PART && (unsigned)callback->part != compiled->own_part;
    return (salvo_callback_info){.world = callback->world,
                                 .object = subject && !subject->is_scene ? subject->id : 0,
                                 .kind = subject ? handle_kind_name(subject) : "world",
                                 .definition = compiled ? compiled->prefab.name : NULL,
                                 .component = is_component ? compiled->parts[callback->part].name : NULL,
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
    int handler = call_push_body(engine, &call);
    if (!handler) {
        handle_failure(callback, false);
        return OUTCOME_FAILED;
    }
    enum outcome outcome = callback_call(callback, handler, 1, 0);
    lua_settop(engine->L, handler - 1);
    return outcome;
}
