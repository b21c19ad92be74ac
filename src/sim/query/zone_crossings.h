/* When a projectile or a target next goes into or out of a zone. It enters on touching it, and leaves a
 * hair's breadth clear of it, so rounding cannot make it do both for ever. */
#ifndef SALVO_SIM_QUERY_ZONE_CROSSINGS_H
#define SALVO_SIM_QUERY_ZONE_CROSSINGS_H

#include "sim/store/world_data.h"

/* Makes it the projectile's next event if it comes first. It changes nothing else, so any thread may ask. */
void zones_find_event(const struct world *world, const struct projectile *p, double duration,
                      bool near_moving, struct next_event *event);
/* The same for a ray, whose line has a velocity of length 1. Gives how far it gets. */
double zones_find_along(const struct world *world, const struct projectile *p, const struct arc *line,
                        double length, struct next_event *event);
/* How fast one that is on the zone's boundary is moving out through it. */
double zone_outward_speed(const struct world *world, const struct body *zone, const struct projectile *p);
/* Both are infinite if it is not in this step. The first is for one that is outside. */
double zone_entry_time(const struct world *world, const struct body *zone, const struct projectile *p);
double zone_crossing_time(const struct world *world, const struct body *zone, const struct body *target);
/* No part of the zone gets further than this from where it is now, in the rest of the step. */
double zone_sweep_radius(const struct world *world, const struct body *zone);

#endif
