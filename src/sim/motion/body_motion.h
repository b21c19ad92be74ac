/* How bodies move. A motion changes only between steps, so within one it is known from end to end. */
#ifndef SALVO_SIM_MOTION_BODY_MOTION_H
#define SALVO_SIM_MOTION_BODY_MOTION_H

#include "sim/store/world_data.h"

/* Those that rest on it look again at what holds them. */
void links_body_moved(struct world *world, struct body *body);
/* Targetable projectiles that ride on it are found at their new places. Only between steps. */
void links_body_jumped(struct world *world, const struct body *body);

/* Applies what `change` asks for, at once or at the step's end. */
void bodies_request_change(struct world *world, struct body *body);
void bodies_follow_projectile(struct world *world, const struct projectile *p);
void bodies_follow_projectiles(struct world *world);
void bodies_begin_step(struct world *world);
void bodies_end_step(struct world *world);
void bodies_enter(struct world *world, struct body *body);

#endif
