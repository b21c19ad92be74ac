/* Proximity watches, exact between ticks. */
#ifndef SALVO_SIM_RULES_WATCH_H
#define SALVO_SIM_RULES_WATCH_H

#include "sim/store/world_data.h"

/* Looks for the enemies that its watches may sense in the rest of the step. It may call the tracker. */
void watch_gather(struct world *world, const struct projectile *p, double from);
/* The first time in the span at which a relative path stops nearing the origin. Infinite if it never does. */
double first_closest_approach(const struct arc *path, double from, double until);
void watch_find_event(struct world *world, const struct projectile *p, double from, double duration,
                      struct next_event *event);
void watch_fire(struct world *world, struct projectile *p, const struct next_event *event);

/* For a ray, which no search period spaces out. The first gathers the enemies that one stretch could sense.
 * The second makes the event a sensing if there is one within `length` metres of the line, and gives how far.
 */
void watch_gather_around(struct world *world, const struct projectile *p, double time, double length);
double watch_find_along(struct world *world, const struct projectile *p, const struct arc *line,
                        double length, struct next_event *event);

#endif
