/* Changing the rate of a projectile's own time. */
#ifndef SALVO_SIM_MOTION_TIME_SCALE_H
#define SALVO_SIM_MOTION_TIME_SCALE_H

#include "sim/store/flight.h"

/* It must have its cold record. Its segment begins again, even if the scale is the same. */
void time_scale_set(struct world *world, struct projectile *p, double scale);

#endif
