/* Lists of every live projectile, for scripts and renderers. */
#ifndef SALVO_SIM_DRAWING_H
#define SALVO_SIM_DRAWING_H

#include "sim/store/hooks.h"

struct world;
struct projectile;

/* Appends every live projectile. */
salvo_status projectile_list(struct world *world, id_list *ids);
salvo_status projectile_arrays(struct world *world, const salvo_projectile_arrays **arrays);

void drawing_pose(const struct world *world, const struct projectile *p, double time, float *position,
                  float *rotation);
/* How far back in the last step its present flight can be drawn. */
double drawing_earliest_time(const struct world *world, const struct projectile *p);

#endif
