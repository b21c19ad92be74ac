/* Running Lua so that no error crosses a frame of the simulation or the host. Nothing here raises. */
#ifndef SALVO_SCRIPT_RUNTIME_CALL_H
#define SALVO_SCRIPT_RUNTIME_CALL_H

#include "script/runtime/budget.h"

/* Stack slots that are enough for any one delivery or body, besides a message's arguments. */
#define CALL_STACK_SLOTS 24

/* Call these around anything that may call scripts or the host. The engine and its worlds cannot be destroyed
 * between. */
void engine_enter(salvo_engine *engine);
void engine_leave(salvo_engine *engine);

/* It may raise. A failing status that it returns has its message in the catalog. */
typedef salvo_status protected_body(lua_State *L, void *context);

struct protected_call {
    protected_body *body;
    void *context;
    int results;
    salvo_status status;
};

/* Pushes failure_capture, and then a function and its one argument, which run the body. Returns the index of
 * the first, or 0 if the stack cannot grow. */
int call_push_body(salvo_engine *engine, struct protected_call *call);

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
    bool is_barred;       /* It was not called, because it has run away before. */
    uint64_t function; /* Which function it is, if the part and the name do not say. See callback_invoke. */
    uint64_t
        budget_at_start; /* What was left then, less what failed callbacks inside it have been blamed for. */
    const salvo_damage_def *credit; /* A status's: the defaults for the damage that it deals. */
    struct callback *outer;
};

#endif
