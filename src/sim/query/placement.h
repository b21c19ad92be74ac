/* Leaving a projectile clear of a surface. In a corner, a push off one wall could carry a small projectile
 * through the next, so there each push is itself swept. */
#ifndef SALVO_SIM_QUERY_PLACEMENT_H
#define SALVO_SIM_QUERY_PLACEMENT_H

#include "sim/store/world_data.h"

/* For a shape that starts inside: turns the contact round if leaving by it would cross a surface. */
void face_own_side(struct world *world, const struct projectile *p, struct next_event *event);
/* Where a contact leaves the probe: clear of the surface, and not through any other. */
vector place_after_contact(struct world *world, const struct projectile *p, const struct next_event *event,
                           const struct arc *touching, vector surface_velocity);
/* Moves a shape that has turned out of whatever it now overlaps. */
vector place_after_turn(struct world *world, const struct projectile *p, double time);
/* After a bounce a projectile waits up to 0.1 ms before its flight starts, and is not swept meanwhile. If a
 * moving body would reach it in that time, this starts the flight now. The sets must be prepared. */
void end_wait_if_threatened(struct world *world, struct projectile *p);

#endif
