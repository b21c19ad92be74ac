/* Sliding and resting. A slide is a series of short segments along the surfaces that hold the projectile; a
 * rest is one endless segment, which costs nothing until one of those bodies moves. */
#ifndef SALVO_SIM_MOTION_SUPPORT_H
#define SALVO_SIM_MOTION_SUPPORT_H

#include "sim/store/flight.h"

/* A rebound slower than this slides or rests. */
#define SLOWEST_REBOUND 0.1

/* Rolls a rigid body along a surface, for the look of it. */
void support_roll(struct world *world, struct projectile *p, double time, vector normal, vector slip);

/* Bends a segment along the surfaces that hold the projectile, with friction. */
void support_constrain(struct world *world, struct projectile *p, double time, vector position,
                       struct flight_segment *segment);

#endif
