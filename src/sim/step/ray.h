/* Hitscan. A projectile with an instant range flies all of it at the instant of its launch, while bodies
 * stand still. Each straight stretch is one event, so scripts see the contacts and responses of any other
 * flight. */
#ifndef SALVO_SIM_STEP_RAY_H
#define SALVO_SIM_STEP_RAY_H

#include "sim/store/world_data.h"

/* One that has come to rest, or is a rigid body, goes on as an ordinary projectile. */
static inline bool ray_is_due(const struct world *world, const struct projectile *p) {
    struct projectile_cold *cold = cold_of(world, p);
    if (!cold || !cold->is_ray) return false;
    cold->is_ray = p->state == SALVO_FLYING;
    return cold->is_ray;
}

/* Moves it to the end of its next stretch, and turns the event into what happens there. That is
 * EVENT_NOTHING if a script's tracker has changed it. */
void ray_advance(struct world *world, struct projectile *p, struct next_event *event);

#endif
