/* Zones that move, and that ride on a projectile or a body. */
#ifndef SALVO_SIM_MOTION_ZONE_MOTION_H
#define SALVO_SIM_MOTION_ZONE_MOTION_H

#include "sim/store/world_data.h"

/* For a zone that has been given a new motion. The step acts on it when it next catches up. */
void zone_note_motion(struct world *world, struct body *body);
/* Gives the zones that ride on this one its present path. With 0, all that ride. */
void zones_follow(struct world *world, salvo_id carrier);
void zones_follow_carriers(struct world *world);

#endif
