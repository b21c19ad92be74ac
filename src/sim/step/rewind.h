/* Lag compensation: a shot that left some time ago takes the steps that it has missed. */
#ifndef SALVO_SIM_STEP_REWIND_H
#define SALVO_SIM_STEP_REWIND_H

#include "sim/store/world_data.h"

/* Starts one that has just been made as if at `birth`, and flies it and its fragments to the present. */
void rewind_catch_up(struct world *world, struct projectile *p, double birth);

#endif
