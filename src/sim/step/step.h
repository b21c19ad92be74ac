/* The order of a step. */
#ifndef SALVO_SIM_STEP_STEP_H
#define SALVO_SIM_STEP_STEP_H

struct world;

/* In a prediction it moves only the ghost. */
void step_run(struct world *world, double dt);

#endif
