/* Adding, reading and changing zones. They are moved and removed as bodies are. */
#ifndef SALVO_SIM_ZONE_H
#define SALVO_SIM_ZONE_H

#include "sim/store/hooks.h"
#include "sim/store/zone_store.h"

/* The id is 0 in a prediction. `own_effects` is only kept. */
salvo_status zone_add(struct world *world, const salvo_zone_def *def, uint8_t own_effects, salvo_id *zone);
/* NULL unless it can be read. It lasts until a zone is added or released. */
const struct zone *zone_read(const struct world *world, salvo_id zone);
salvo_status zone_set_effects(struct world *world, salvo_id zone, struct zone_effects effects,
                              uint8_t own_effects);
/* All three append, oldest first. */
salvo_status zone_list(const struct world *world, id_list *ids);
salvo_status zone_projectiles(struct world *world, salvo_id zone, id_list *ids);
salvo_status zone_targets(struct world *world, salvo_id zone, id_list *ids);
/* Takes the zones out of a list of bodies. */
void zones_leave_out(const struct world *world, id_list *ids);

#endif
