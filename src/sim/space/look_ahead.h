/* A flight looks ahead at the static bodies once, and then sleeps until it could touch one. */
#ifndef SALVO_SIM_SPACE_LOOK_AHEAD_H
#define SALVO_SIM_SPACE_LOOK_AHEAD_H

#include "sim/space/filter.h"

/* No flight looks further ahead than this, however long the tick. */
#define LONGEST_LOOK_AHEAD 4.0

static inline double look_ahead_limit(const struct world *world) {
    return lesser(world->env.catalog->look_ahead_ticks * world->state.clock.dt, LONGEST_LOOK_AHEAD);
}

static inline double probe_reach(const struct probe *probe) {
    return probe->radius + (probe->shape ? probe->shape->reach : 0);
}

struct outlook {
    double clear_time; /* Before it, the flight meets no static body. */
    bool ends_at_surface;
    struct foreseen foreseen;
};

/* It walks the tree up to `walk_limit`, and skips what lies outside all static bodies up to `limit`. */
struct outlook search_ahead(const struct world *world, const struct probe *probe, const struct filter *filter,
                            double tick, double walk_limit, double limit);
/* Notes how far any flight may have looked, as a body that stops must count as moving until then. */
void look_ahead_end_step(struct world *world);

#endif
