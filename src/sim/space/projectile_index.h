/* Finding projectiles by where they are. They all move, so a tree of them lasts one step, and is built only
 * once that step's searches have cost as much as building it does. */
#ifndef SALVO_SIM_SPACE_PROJECTILE_INDEX_H
#define SALVO_SIM_SPACE_PROJECTILE_INDEX_H

#include "sim/store/world_data.h"

typedef void projectile_visit(void *context, const struct projectile *p);

/* Visits at least those within `distance` now, and perhaps some twice. */
void projectile_index_walk(struct world *world, vector point, double distance, projectile_visit *visit,
                           void *context);
void projectile_index_add_stray(struct world *world, const struct projectile *p);

static inline void projectile_index_drop(struct world *world) {
    world->cache.projectile_index.is_built = false;
    world->cache.projectile_index.scanned = 0;
}

/* For one that is new, or whose path has changed. */
static inline void projectile_index_note_change(struct world *world, const struct projectile *p) {
    if (world->cache.projectile_index.is_built) projectile_index_add_stray(world, p);
}

#endif
