/* Projectiles in a save. */
#ifndef SALVO_SIM_SAVE_PROJECTILE_ARCHIVE_H
#define SALVO_SIM_SAVE_PROJECTILE_ARCHIVE_H

#include "sim/save/references.h"
#include "sim/store/world_data.h"

/* The bodies must have been read, and the pool of timers sized. */
void archive_projectiles(struct references *references, struct world *world);
/* The generations of the free slots. */
void archive_free_projectiles(struct archive *archive, struct world *world);

#endif
