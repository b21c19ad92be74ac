/* Short walks among the moving bodies. They go through the cull's grid where it can answer, so that a crowd
 * needs no trees until something else asks for them. */
#ifndef SALVO_SIM_SPACE_GRID_WALK_H
#define SALVO_SIM_SPACE_GRID_WALK_H

#include "sim/space/body_walk.h"

static inline bool has_no_movers(const struct world *world) {
    return set_is_empty(&world->cache.index.sets[SET_MOVING]) && !world->frame.past.is_active;
}

/* As set_walk_along and set_walk_near for SET_MOVING, after sets_prepare_for_flights. */
void grid_walk_along(struct world *world, const struct arc *arc, double duration, double radius, double until,
                     const struct visitor *visitor);
void grid_walk_near(struct world *world, vector point, double distance, double until,
                    const struct visitor *visitor);

#endif
