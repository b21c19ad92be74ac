/* The pass over every projectile: cull a page, then event its survivors while it is in the cache. Tasks share
 * only a counter, and the queue sorts what they find, so their number and order change nothing. */
#ifndef SALVO_SIM_STEP_BROAD_PHASE_H
#define SALVO_SIM_STEP_BROAD_PHASE_H

#include "sim/store/world_data.h"

/* Events every projectile that the cull does not rule out. */
void broad_phase_run(struct world *world);

#endif
