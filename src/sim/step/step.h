/* The order of a step. */
#ifndef SALVO_SIM_STEP_STEP_H
#define SALVO_SIM_STEP_STEP_H

#include <stdbool.h>

struct world;

/* In a prediction it moves only the ghost. */
void step_run(struct world *world, double dt);
/* What a ghost gets of a step, for each shot that is catching up. The clock is set, and the step may be cut
 * short at `until`. */
void step_run_behind(struct world *world, double until, bool updates);

#endif
