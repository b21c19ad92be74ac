/* Running Lua so that no error crosses a frame of the simulation or the host. Nothing here raises. */
#ifndef SALVO_SCRIPT_CALL_H
#define SALVO_SCRIPT_CALL_H

#include "script/engine.h"

/* Stack slots that are enough for any one delivery or body, besides a message's arguments. */
#define CALL_STACK_SLOTS 24

enum budget {
    BUDGET_NONE,
    BUDGET_CALLBACK,
    BUDGET_LOAD
};

/* Starts a budget unless one is running, and says whether it did: only then call budget_close. */
static inline bool budget_open(salvo_engine *engine, enum budget budget) {
    if (engine->has_budget || !engine->sandbox || budget == BUDGET_NONE) return false;
    engine->has_budget = true;
    engine->expiry_is_reported = false;
    if (budget == BUDGET_LOAD)
        sandbox_arm(engine->sandbox, engine->L, engine->def.load_budget, "load_budget");
    else
        sandbox_arm(engine->sandbox, engine->L, engine->def.callback_budget, "callback_budget");
    return true;
}

static inline void budget_close(salvo_engine *engine) {
    engine->has_budget = false;
    sandbox_disarm(engine->sandbox);
}

static inline bool budget_is_spent(const salvo_engine *engine) {
    return engine->has_budget && sandbox_expired(engine->sandbox);
}

/* Round anything that may call scripts or the host. The engine and its worlds cannot be destroyed between. */
void engine_enter(salvo_engine *engine);
void engine_leave(salvo_engine *engine);

/* The message handler of every protected call. It fills the engine's failure. */
int failure_capture(lua_State *L);
/* Completes the failure after lua_pcall gave this status, and pops the error. */
void failure_finish(salvo_engine *engine, lua_State *L, int status);
bool failure_is_about_memory(const char *message);
/* A failure with no place. */
void failure_set(struct failure *failure, const char *message);
/* Gives a failure with no line that of a function, which is popped. */
void failure_blame_function(struct failure *failure, lua_State *L);
/* Replaces the shortened path that Lua put at the start of a message. Pushes the result. It may raise. */
void push_with_full_path(lua_State *L, const char *message, const char *path);

/* It may raise. A failing status that it returns has its message in the catalog. */
typedef salvo_status protected_body(lua_State *L, void *context);

/* On success the top `results` values that the body left stay on the engine's thread. */
salvo_status call_protected(salvo_engine *engine, protected_body *body, void *context, int results);
/* For salvo.h. A Lua error becomes the catalog's. */
salvo_status call_from_host(salvo_engine *engine, enum budget budget, protected_body *body, void *context);

enum {
    NO_PART = -1
};

/* One call of a script's function. */
struct callback {
    salvo_world *world;
    struct handle *subject; /* NULL for the world. */
    int part;               /* Which of the subject's parts has the function. */
    const char *name;
    enum budget budget;
    bool is_silent; /* The caller tells of a failure itself. */
    bool
        is_about_results; /* It only checks what the named function returned, so that function is to blame. */
    bool was_cut_short;   /* It failed only because a callback inside it used up their budget. */
    struct callback *outer;
};

enum outcome {
    OUTCOME_RETURNED,
    OUTCOME_FAILED,
    OUTCOME_SKIPPED /* An outer callback has spent the budget. */
};

/* Calls the function that is under its arguments on the engine's thread; failure_capture is at `handler`.
 * Unless it returns, it leaves no results. An error is reported, and switches the part off. */
enum outcome callback_call(struct callback *callback, int handler, int argument_count, int results);
/* The same for a body that pushes and calls the function itself. */
enum outcome callback_run(struct callback *callback, protected_body *body, void *context);

/* The names that messages and observers use. */
salvo_callback_info callback_describe(const struct callback *callback);

#endif
