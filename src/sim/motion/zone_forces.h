/* What the zones that a projectile is in do to it. All of it is in the projectile's own time. */
#ifndef SALVO_SIM_MOTION_ZONE_FORCES_H
#define SALVO_SIM_MOTION_ZONE_FORCES_H

#include "sim/motion/forces.h"

/* All need its cold record. */
void zones_add_forces(const struct world *world, const struct projectile *p, struct forces *forces);
double zones_time_scale(const struct world *world, const struct projectile *p);
/* The acceleration towards their centres, as those are at the world's `time`. */
vector zones_pull_at(const struct world *world, const struct projectile *p, double time, vector position);

/* How quickly that pull changes along a flight. */
struct pull_change {
    double jerk;
    double longest; /* In this long it gets much nearer to no centre. */
};

struct pull_change zones_pull_change(const struct world *world, const struct projectile *p, double time,
                                     vector position, vector velocity);

#endif
