/* Crossing between the host's code and Salvo's. Salvo runs in the default floating-point mode, and its
 * sandbox in the C locale. The host's code, its callbacks included, runs in the host's own. */
#ifndef SALVO_SCRIPT_RUNTIME_HOST_BOUNDARY_H
#define SALVO_SCRIPT_RUNTIME_HOST_BOUNDARY_H

#include "base/float_mode.h"
#include "script/runtime/engine.h"

/* ---- From the host into Salvo ---- */

struct host_entry {
    salvo_engine *engine; /* NULL if nothing has to be put back. */
    bool has_set_mode, has_set_locale;
    const fenv_t *outer_mode;
    fenv_t mode;
};

void host_entry_switch(struct host_entry *entry, salvo_engine *engine);
void host_entry_switch_back(struct host_entry *entry);

/* The engine may be NULL. No Lua error may cross from here to host_entry_end. */
static inline void host_entry_begin(struct host_entry *entry, salvo_engine *engine) {
    entry->engine = NULL;
    if (engine && (engine->has_budget || !float_mode_is_default())) host_entry_switch(entry, engine);
}

static inline void host_entry_end(struct host_entry *entry) {
    if (entry->engine) host_entry_switch_back(entry);
}

/* True, after switching, for the first of the two calls below, and false for the second. */
bool host_entry_switch_once(struct host_entry *entry, salvo_engine *engine);

/* The same pair around a whole function, whichever way it returns. This is its first statement, and `call`
 * calls it with its own arguments. Plain C has no hook on return, so in the rare case that there is something
 * to switch, the function calls itself from between the two. */
#define HOST_ENTRY_AS(type, engine, call)                                                                    \
    do {                                                                                                     \
        salvo_engine *entered = (engine);                                                                    \
        struct host_entry entry;                                                                             \
        if (!entered || !(entered->has_budget || entered->is_calling_again || !float_mode_is_default()) ||   \
            !host_entry_switch_once(&entry, entered))                                                        \
            break;                                                                                           \
        type returned = (call);                                                                              \
        host_entry_switch_back(&entry);                                                                      \
        return returned;                                                                                     \
    } while (0)

#define HOST_ENTRY(engine, call) HOST_ENTRY_AS(salvo_status, engine, call)

/* ---- From Salvo into a callback of the host's ---- */

struct host_call {
    salvo_engine *engine;
    const fenv_t *mode;
    bool was_default;
    unsigned sandbox_entries;
};

struct host_call host_call_begin(salvo_engine *engine);
void host_call_end(const struct host_call *call);

/* Sets the engine's def, with each callback replaced by one that calls the host's between those two. */
void host_wrap_engine_def(salvo_engine *engine, const salvo_engine_def *def);

/* The same for a world. The result points at `callbacks`, which must last as long as the world. */
struct world_callbacks {
    salvo_engine *engine;
    bool (*sweep)(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit);
    size_t (*track)(void *context, salvo_vec3 center, double radius, salvo_id *targets, size_t capacity);
    void *context;
};
salvo_world_def host_wrap_world_def(salvo_engine *engine, const salvo_world_def *def,
                                    struct world_callbacks *callbacks);

/* ---- From a host's Lua state into Salvo. These may raise. ---- */

/* Calls the function at index 1 with the rest of the stack, in the default mode. Returns the count of
 * results. */
int host_call_in_default_mode(lua_State *L, salvo_engine *engine);
/* Replaces the function on top of the stack with one that runs it in the default mode. */
void host_guard_function(lua_State *L, salvo_engine *engine);

#endif
