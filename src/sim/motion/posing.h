/* Carrying out what was asked of a body's shape and parts. The caller sets the body's motion afterwards. */
#ifndef SALVO_SIM_MOTION_POSING_H
#define SALVO_SIM_MOTION_POSING_H

#include "sim/store/world_data.h"

/* Starts the parts towards their goal, over this step. */
void posing_begin_swing(struct world *world, struct body *body);
void posing_end_swing(struct world *world, struct body *body);
/* Gives it its new shape, or teleports its parts. */
void posing_jump(struct world *world, struct body *body);

#endif
