/* Gathering hits in whatever order a tree offers them, to give them in one that does not depend on it. */
#ifndef SALVO_SIM_QUERY_RANKED_HITS_H
#define SALVO_SIM_QUERY_RANKED_HITS_H

#include "sim/query/blade_sweep.h"

struct ranked_hit {
    salvo_hit hit;
    uint64_t rank; /* Breaks a tie in the fraction. */
};

struct ranked_hits {
    ARRAY(struct ranked_hit) list;
    bool is_out_of_memory;
};

void ranked_hits_add(struct world *world, struct ranked_hits *ranked, salvo_hit hit, uint64_t rank);
/* Frees them, and fills `hits` in order unless `status` is a failure. */
salvo_status ranked_hits_finish(struct world *world, struct ranked_hits *ranked, salvo_status status,
                                hit_list *hits);

#endif
