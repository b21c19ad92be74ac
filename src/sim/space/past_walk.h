/* The share of a walk that falls to the history's copies of bodies. */
#ifndef SALVO_SIM_SPACE_PAST_WALK_H
#define SALVO_SIM_SPACE_PAST_WALK_H

#include "sim/space/body_walk.h"

/* Along an arc for `limit` seconds, or if `is_near`, within `limit` of its start. */
struct walk_path {
    const struct arc *arc;
    double limit, radius, until;
    bool is_near;
};

/* For an active view. None of the copies counts as static. */
void past_walk(const struct world *world, enum set_name name, struct walk_path path,
               const struct visitor *visitor);

#endif
