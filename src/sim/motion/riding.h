/* Projectiles that are attached to a body, and to one part of it. */
#ifndef SALVO_SIM_MOTION_RIDING_H
#define SALVO_SIM_MOTION_RIDING_H

#include "sim/store/flight.h"

/* Attaches one that has stopped, and has its cold record, to the part that it touches. */
void riding_mount(struct world *world, struct projectile *p, struct body *carrier, double time,
                  vector position);
void riding_fall_off(struct world *world, struct projectile *p);
/* For a body whose shape has changed, given a copy from before. A rider follows a part that has kept its
 * number and name. Any other stays where it is, and falls if what it was stuck in is gone. */
void riding_follow_new_shape(struct world *world, struct body *body, const struct body *before);

#endif
