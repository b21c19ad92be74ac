/* Zones, and what a projectile keeps of them. A world without any hashes as it did before there were zones.
 */
#ifndef SALVO_SIM_SAVE_ZONE_ARCHIVE_H
#define SALVO_SIM_SAVE_ZONE_ARCHIVE_H

#include "sim/save/references.h"
#include "sim/store/world_data.h"

/* After the bodies and the projectiles. */
void archive_zones(struct references *references, struct world *world);
void archive_stay_in_zones(struct archive *archive, struct world *world, struct projectile_cold *cold);

#endif
