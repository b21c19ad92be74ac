#include "script/world/callback.h"

#include "base/random.h"
#include "script/runtime/failure.h"
#include "script/sandbox/libraries.h"
#include "script/world/handle_state.h"
#include "script/world/report.h"
#include "script/world/runaway.h"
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
        if (engine->failure.status == SALVO_ERROR_MEMORY) {
            bool has_dropped = handle_drop_state(callback->subject, callback->part);
            /* Otherwise the next script to allocate would pay for this collection from its own budget. */
            if (has_dropped && engine->sandbox) lua_gc(engine->L, LUA_GCCOLLECT);
        }
    }
    if (callback->is_silent) return;
    callback->was_cut_short = has_expired && engine->expiry_is_reported;
    engine->expiry_is_reported = has_expired;
    if (!callback->was_cut_short) report_failure(callback);
    report_tell_scripts(callback->world);
}

static bool has_part(const struct callback *callback) {
    return callback->subject && callback->part != NO_PART;
}

/* A barred callback is switched off for this object too, as if it had failed again. */
static bool is_barred(struct callback *callback) {
    const struct runaway *runaway = callback->world->runaways.count > 0 ? runaway_find(callback) : NULL;
    if (!runaway) return false;
    if (has_part(callback)) {
        if (runaway->is_hoarder) handle_drop_state(callback->subject, callback->part);
        handle_switch_off(callback->subject, callback->part);
    }
    callback->is_barred = true;
    return true;
}

/* The part of a protected call that only the sandbox has: the budget, the memory account and runaways. */
static int call_metered(struct callback *callback, int handler, int argument_count, int results,
                        bool *has_expired) {
    salvo_engine *engine = callback->world->engine;
    struct sandbox_meter *meter = engine->meter;
    bool owns_budget = budget_open(engine, callback->budget);
    unsigned outer_account = meter->account;
    meter->account = has_part(callback) ? callback->subject->compiled->parts[callback->part].account : 0;
    callback->budget_at_start = meter->remaining;
    /* A whole step or prediction of this world lies between the two on the C stack. */
    if (callback->outer && callback->outer->world != callback->world)
        argument_count = weigh_down_call(engine->L, argument_count);
    int status = lua_pcall(engine->L, argument_count, results, handler);
    if (status != LUA_OK) {
        *has_expired = budget_is_spent(engine);
        bool lacks_memory = status == LUA_ERRMEM || engine->failure.status == SALVO_ERROR_MEMORY;
        if (!callback->is_silent)
            runaway_note_failure(callback,
                                 lacks_memory && sandbox_is_hoarding(engine->sandbox, meter->account));
    }
    meter->account = outer_account;
    if (owns_budget) budget_close(engine);
    return status;
}

enum outcome callback_call(struct callback *callback, int handler, int argument_count, int results) {
    salvo_engine *engine = callback->world->engine;
    lua_State *L = engine->L;
    if (budget_is_spent(engine)) {
        lua_pop(L, argument_count + 1);
        return OUTCOME_SKIPPED;
    }
    if (is_barred(callback)) {
        lua_pop(L, argument_count + 1);
        return OUTCOME_FAILED;
    }
    /* onError gets one level more, to hear of this very limit. */
    if (engine->nesting >= engine->def.max_nesting + callback->world->is_telling) {
        lua_pushcfunction(L, refuse_nesting);
        lua_replace(L, -(argument_count + 2));
    }
    callback->outer = engine->running;
    engine->running = callback;
    engine->nesting++;
    bool is_observed = engine->def.observe_callback && !engine->is_rehearsing && !callback->is_about_results;
    if (is_observed) observe(engine, callback, false);
    bool has_expired = false;
    int status = engine->meter ? call_metered(callback, handler, argument_count, results, &has_expired)
                               : lua_pcall(L, argument_count, results, handler);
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
    return callback->is_barred ? OUTCOME_FAILED : outcome;
}

/* Two receivers may each have a method called "tick", so a function that is no part's is known by where it
 * was written. Its address would differ from run to run, and between the closures of one function. */
void callback_invoke(lua_State *L, salvo_engine *engine, int argument_count) {
    struct callback *callback = engine->running;
    if (engine->meter && !has_part(callback) && lua_isfunction(L, -(argument_count + 1))) {
        lua_Debug function;
        lua_pushvalue(L, -(argument_count + 1));
        lua_getinfo(L, ">S", &function);
        callback->function = random_mix(names_hash(function.short_src) + (uint64_t)function.linedefined);
        if (is_barred(callback)) return;
        engine->meter->account =
            PART_ACCOUNTS + 1 + callback->function % (SANDBOX_ACCOUNTS - PART_ACCOUNTS - 1);
    }
    lua_call(L, argument_count, 0);
}
