/* A body's end, and what becomes of the projectiles that depend on it. */
#ifndef SALVO_SIM_RULES_BODY_REMOVAL_H
#define SALVO_SIM_RULES_BODY_REMOVAL_H

#include "sim/store/world_data.h"

/* Those that aim at it lose their aim, in launch order, and those that it holds fall. Between defer_begin and
 * defer_end. */
void links_body_gone(struct world *world, struct body *body);
/* Takes it out of the world at once, and releases it when the present script call ends. */
void bodies_retire(struct world *world, struct body *body);
void bodies_release(struct world *world, uint32_t slot);
/* Releases the dead whose release could not be queued for want of memory. */
void bodies_release_forgotten(struct world *world);

#endif
