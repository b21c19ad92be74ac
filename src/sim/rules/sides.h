/* Tells projectiles that a change of owner or team may have made a friend of their target. */
#ifndef SALVO_SIM_RULES_SIDES_H
#define SALVO_SIM_RULES_SIDES_H

#include "sim/store/world_data.h"

/* Tells `changed`, and those that aim at `target`. Either may be NULL. Scripts may run. */
void sides_announce_change(struct world *world, const struct projectile *changed, const struct body *target);

#endif
