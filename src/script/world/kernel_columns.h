/* A kernel keeps its fields in the simulation's columns. This moves their values to and from each `self`.
 * Nothing here raises. */
#ifndef SALVO_SCRIPT_WORLD_KERNEL_COLUMNS_H
#define SALVO_SCRIPT_WORLD_KERNEL_COLUMNS_H

#include "script/world/handle.h"

/* After a reload that changed which fields kernels use. */
void kernels_rearrange(salvo_world *world, salvo_id projectile);
/* Before a projectile's columns go, each `self` takes its values from them. */
void kernels_release(struct handle *handle);

#endif
