/* A contact: its event, its message and its response. */
#ifndef SALVO_SIM_RULES_COLLIDE_H
#define SALVO_SIM_RULES_COLLIDE_H

#include "sim/store/world_data.h"

/* The event must be a copy, as hooks move the frame's. */
void collide(struct world *world, struct projectile *p, struct next_event *event);

#endif
