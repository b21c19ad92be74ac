/* Every hit along a ray or a sphere's sweep. */
#ifndef SALVO_SIM_QUERY_ALL_HITS_H
#define SALVO_SIM_QUERY_ALL_HITS_H

#include "sim/query/ranked_hits.h"

/* Fills `hits`, nearest first: a target's first contact, and each entry into a collider. */
salvo_status world_sweep_all(struct world *world, const salvo_sweep_def *def, hit_list *hits);

#endif
