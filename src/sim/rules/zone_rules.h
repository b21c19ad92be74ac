/* What going into or out of a zone does. All of these go between defer_begin and defer_end. */
#ifndef SALVO_SIM_RULES_ZONE_RULES_H
#define SALVO_SIM_RULES_ZONE_RULES_H

#include "sim/store/world_data.h"

/* Takes it in if it was out, and out if it was in. The zone may be gone. */
void zone_cross(struct world *world, salvo_id zone, struct projectile *p);
void zone_cross_target(struct world *world, const struct body *zone, const struct body *target);
/* Lets everything out of one that has been removed, and can still be read. */
void zone_empty(struct world *world, salvo_id zone);
/* Both append those that are in it, oldest first. False if memory runs out. */
bool zone_list_projectiles(struct world *world, salvo_id zone, id_list *ids);
bool zone_list_targets(struct world *world, const struct body *zone, id_list *ids);

#endif
