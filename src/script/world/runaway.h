/* Functions that have wasted a budget, or the memory. An ordinary error switches a part off for one object.
 * These are not called again for any object of that definition in that world until the next reload, or each
 * of 100,000 projectiles would pay for the same endless loop. Nothing here raises. */
#ifndef SALVO_SCRIPT_WORLD_RUNAWAY_H
#define SALVO_SCRIPT_WORLD_RUNAWAY_H

#include "script/runtime/call.h"
#include "script/world/script_world.h"

struct runaway {
    uint64_t key;
    uint64_t wasted; /* Instructions, in calls that failed. */
    bool is_barred, is_hoarder;
};

/* NULL unless the callback is barred. */
const struct runaway *runaway_find(const struct callback *callback);
/* For a callback in the sandbox that has just failed, while its budget is still open. */
void runaway_note_failure(const struct callback *callback, bool is_hoarder);

#endif
