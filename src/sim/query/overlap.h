/* Which bodies a sphere or a shape overlaps. */
#ifndef SALVO_SIM_QUERY_OVERLAP_H
#define SALVO_SIM_QUERY_OVERLAP_H

#include "sim/query/ranked_hits.h"

/* Fills `hits` with each body's deepest contact, in the order in which the bodies were added. */
salvo_status world_overlap(struct world *world, const salvo_overlap_def *def, hit_list *hits);

#endif
