/* What a projectile aims at: a target, a point or nothing. */
#ifndef SALVO_SIM_MOTION_AIM_H
#define SALVO_SIM_MOTION_AIM_H

#include "sim/store/world_data.h"

salvo_status aim_check(struct world *world, salvo_id target, const vector *point);
/* The projectile must have its cold record. */
void aim_store(struct world *world, struct projectile *p, salvo_id target, const vector *point);
/* Tells scripts and the steering that the target is gone. */
void aim_announce_loss(struct world *world, struct projectile *p);
salvo_status aim_change(struct world *world, struct projectile *p, salvo_id target, const vector *point);

#endif
