/* Timers and proximity watches. Both end with their owner, and fire through the `timer_fired` hook. Their
 * slots are small numbers that are reused, so they suit as indices. */
#ifndef SALVO_SIM_TIMER_H
#define SALVO_SIM_TIMER_H

#include "sim/world.h"

struct world;

struct timer_def {
    salvo_id owner; /* A projectile, a body, or 0 for the world. */
    double delay;
    double period; /* Repeats this often, if it repeats. */
    bool repeats;
    bool awaits_input; /* If it is due at a step's end, it fires at the start of the next. */
};

struct watch_def {
    salvo_id projectile;
    double radius;
    bool closest;         /* Fires at the closest approach instead of on entry. */
    double search_period; /* New enemies are only looked for this often. 0 is always. */
    uint64_t mask;
};

/* During a prediction only the ghost gets them; for another owner the id is 0. */
salvo_status timer_start(struct world *world, const struct timer_def *def, salvo_id *timer);
/* It fires once for each enemy, and again if that enemy leaves the radius and comes back. */
salvo_status timer_start_watch(struct world *world, const struct watch_def *def, salvo_id *watch);
/* Takes either. Does nothing to one that has ended. */
void timer_cancel(struct world *world, salvo_id timer);
bool timer_is_pending(const struct world *world, salvo_id timer);

#endif
