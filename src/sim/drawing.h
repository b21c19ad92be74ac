/* Lists of every live projectile, for scripts and renderers. */
#ifndef SALVO_SIM_DRAWING_H
#define SALVO_SIM_DRAWING_H

#include "sim/store/hooks.h"

struct world;

/* Appends every live projectile. */
salvo_status projectile_list(struct world *world, id_list *ids);
salvo_status projectile_arrays(struct world *world, const salvo_projectile_arrays **arrays);
/* `count` is set even if the capacity is too small. */
salvo_status projectiles_draw(struct world *world, salvo_draw_def def, size_t *count);

#endif
