/* A projectile's own time, which a zone can slow or hurry. Its segment is stored in the world's time, as
 * sweeps need it, while its steering, age, timers and scripts all go by its own. */
#ifndef SALVO_SIM_STORE_OWN_TIME_H
#define SALVO_SIM_STORE_OWN_TIME_H

#include "sim/store/world_data.h"

static inline double time_scale_of(const struct world *world, const struct projectile *p) {
    return p->cold ? cold_of(world, p)->own_time.scale : 1;
}

static inline double age_at(const struct world *world, const struct projectile *p, double time) {
    if (!p->cold) return time - p->birth;
    const struct own_time *own = &cold_of(world, p)->own_time;
    return time - p->birth - own->lost - (time - own->since) * (1 - own->scale);
}

/* When it will have this age, if its time keeps its present rate. */
static inline double time_at_age(const struct world *world, const struct projectile *p, double age) {
    if (!p->cold) return p->birth + age;
    const struct own_time *own = &cold_of(world, p)->own_time;
    double unscaled = p->birth + age + own->lost;
    return own->scale == 1 ? unscaled : own->since + (unscaled - own->since) / own->scale;
}

#endif
