/* The field: a box that ends each projectile that leaves it. An axis on which it has no size is unbounded. */
#ifndef SALVO_SIM_SPACE_BOUNDS_H
#define SALVO_SIM_SPACE_BOUNDS_H

#include "sim/store/world_data.h"

enum {
    MAX_BOUNDS_SIDES = 6
};

/* Points inside have `dot(point, inward) > offset`. */
struct bounds_side {
    vector inward;
    double offset;
};

static inline bool world_has_bounds(const salvo_world_def *settings) {
    return !vec_equal(settings->bounds_min, settings->bounds_max);
}

salvo_status bounds_check(struct error *error, const salvo_world_def *settings);
size_t bounds_list_sides(const salvo_world_def *settings, struct bounds_side sides[MAX_BOUNDS_SIDES]);
/* When its present segment is first outside and moving away. May be infinite. */
double bounds_exit_time(const struct world *world, const struct projectile *p);
/* For one that is expiring: whether that is because it has left. */
bool bounds_have_ended(const struct world *world, const struct projectile *p);

#endif
