/* Sweeps and measurements at the present instant. */
#ifndef SALVO_SIM_QUERY_SWEEPS_H
#define SALVO_SIM_QUERY_SWEEPS_H

#include "geometry/math/vector.h"

struct world;

/* On a miss `found` is false. */
salvo_status world_sweep(struct world *world, const salvo_sweep_def *def, salvo_hit *hit, bool *found);
/* The same at another time within the present step. */
salvo_status world_sweep_in_step(struct world *world, const salvo_sweep_def *def, double time, salvo_hit *hit,
                                 bool *found);

/* The body's centre if it has no shape. */
salvo_status body_closest_point(struct world *world, salvo_id body, vector point, vector *closest);
/* See shape_thickness. */
salvo_status body_thickness(struct world *world, salvo_id body, vector point, vector direction, double limit,
                            double *thickness);

#endif
