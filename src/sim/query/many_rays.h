/* Rays that are cast together, which is quicker and gives the same hits. */
#ifndef SALVO_SIM_QUERY_MANY_RAYS_H
#define SALVO_SIM_QUERY_MANY_RAYS_H

#include "salvo.h"

struct world;

/* Does world_sweep for some of the first defs, and returns how many. That is none unless they begin with
 * several valid rays in the present. It sets hits[n] for each, to NULL or to the next of `room`, which it
 * moves on. It takes about 110 KB of stack. */
size_t world_sweep_rays(struct world *world, const salvo_sweep_def *defs, size_t count,
                        const salvo_hit **hits, salvo_hit **room);

#endif
