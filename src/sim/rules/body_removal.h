/* A body's end, and what becomes of the projectiles that depend on it. */
#ifndef SALVO_SIM_RULES_BODY_REMOVAL_H
#define SALVO_SIM_RULES_BODY_REMOVAL_H

#include "sim/store/world_data.h"

/* Takes it out of the world at once, and releases it when the present script call ends. Those that aim at it
 * lose their aim, in launch order, and those that it holds fall. A target that has just run out of health and
 * survives its death stays instead, and keeps what it holds. */
void bodies_retire(struct world *world, struct body *body);
/* The same, but it keeps its id, its timers and its motion. */
void bodies_disable(struct world *world, struct body *body);
void bodies_retire_zones_on(struct world *world, salvo_id carrier);
void bodies_release(struct world *world, uint32_t slot);
/* Releases the dead whose release could not be queued for want of memory. */
void bodies_release_forgotten(struct world *world);

#endif
