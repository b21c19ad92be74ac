/* The limit on the instructions that one callback or one load may run. */
#ifndef SALVO_SCRIPT_RUNTIME_BUDGET_H
#define SALVO_SCRIPT_RUNTIME_BUDGET_H

#include "script/runtime/engine.h"

enum budget {
    BUDGET_NONE,
    BUDGET_CALLBACK,
    BUDGET_LOAD
};

/* Starts a budget unless one is running, and says whether it did: only then call budget_close. */
static inline bool budget_open(salvo_engine *engine, enum budget budget) {
    if (engine->has_budget || !engine->sandbox || budget == BUDGET_NONE) return false;
    engine->has_budget = true;
    engine->budgets_opened++;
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

#endif
