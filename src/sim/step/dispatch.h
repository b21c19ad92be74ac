/* Events in order: by time, and within an instant by rank and then age. */
#ifndef SALVO_SIM_STEP_DISPATCH_H
#define SALVO_SIM_STEP_DISPATCH_H

#include "sim/store/world_data.h"

/* Every event in the pool, at which its projectile already points. */
void dispatch_sort_found(struct world *world);
void dispatch_schedule(struct world *world, struct projectile *p, double from, bool near_moving);
/* Steers and events those that have changed. */
void dispatch_catch_up(struct world *world);
/* Handles everything that is due in this step, in order. */
void dispatch_all(struct world *world);

#endif
