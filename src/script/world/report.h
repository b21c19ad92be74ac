/* Errors in callbacks: each is told once, and its repeats are counted. */
#ifndef SALVO_SCRIPT_WORLD_REPORT_H
#define SALVO_SCRIPT_WORLD_REPORT_H

#include "script/runtime/call.h"
#include "script/world/script_world.h"

/* The texts share one block, which starts at `message`. An empty one means none. */
struct report {
    char *message;
    const char *file, *traceback, *callback, *prefab, *component;
    size_t size;
    int line;
    uint64_t key, count;
    uint64_t step;    /* Its event is gone two steps later. */
    uint32_t reloads; /* After a reload the same error is reported again. */
    bool awaits_script;
};

/* Records the engine's failure. None of these three raises. */
void report_failure(const struct callback *callback);
/* Calls onError with what it has not heard, unless the budget is spent. */
void report_tell_scripts(salvo_world *world);
/* Frees those from before the last reload whose events are gone, or else all. */
void report_free(salvo_world *world, bool all);

/* Sets its fields in the table on top of the stack. It may raise. */
void report_fill_table(lua_State *L, const struct report *report);

#endif
