/* A projectile's own time, which a zone can slow or hurry. Its segment is stored in the world's time, as
 * sweeps need it, while its steering, age, timers and scripts all go by its own. */
#ifndef SALVO_SIM_STORE_OWN_TIME_H
#define SALVO_SIM_STORE_OWN_TIME_H

#include "sim/store/world_data.h"

static inline double time_scale_of(const struct world *world, const struct projectile *p) {
    return p->cold ? cold_of(world, p)->own_time.scale : 1;
}

/* Its own clock, which read the world's time at its launch. */
static inline double own_clock_at(const struct world *world, const struct projectile *p, double time) {
    if (!p->cold) return time;
    const struct own_time *own = &cold_of(world, p)->own_time;
    return time - own->lost - (time - own->since) * (1 - own->scale);
}

/* The world's time when that clock will read so, if it keeps its present rate. */
static inline double time_at_own_clock(const struct world *world, const struct projectile *p,
                                       double reading) {
    if (!p->cold) return reading;
    const struct own_time *own = &cold_of(world, p)->own_time;
    double unscaled = reading + own->lost;
    return own->scale == 1 ? unscaled : own->since + (unscaled - own->since) / own->scale;
}

static inline double age_at(const struct world *world, const struct projectile *p, double time) {
    return own_clock_at(world, p, time) - p->birth;
}

static inline double time_at_age(const struct world *world, const struct projectile *p, double age) {
    return time_at_own_clock(world, p, p->birth + age);
}

#endif
