/* Keeping what is foreseen true while zones come, go and move, and the events of targets that cross them. */
#ifndef SALVO_SIM_STEP_ZONE_SCHEDULE_H
#define SALVO_SIM_STEP_ZONE_SCHEDULE_H

#include "sim/store/world_data.h"

/* Queues this step's crossings by targets, and the ends of zones. It follows the broad phase. */
void zones_schedule(struct world *world);
/* Acts on the zones that have moved or changed. It calls no hook. */
void zones_catch_up(struct world *world);

static inline bool zones_have_news(const struct world *world) {
    return world->state.zones.has_news && !is_predicting(world) && !world->frame.catches_up;
}

/* Whether the zone is still where it was when this was foreseen. */
bool crossing_holds(const struct world *world, const struct crossing *crossing);
void crossing_carry_out(struct world *world, struct crossing crossing);
/* The same for a projectile's. It goes between defer_begin and defer_end. */
void crossing_carry_out_event(struct world *world, struct projectile *p, const struct next_event *event);

#endif
