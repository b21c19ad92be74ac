/* The cheap test that spares most projectiles any sweep. It may pass too many, and never too few. */
#ifndef SALVO_SIM_SPACE_CULL_H
#define SALVO_SIM_SPACE_CULL_H

#include "sim/store/catalog.h"
#include "sim/store/index_data.h"
#include "sim/store/projectile_store.h"

struct cull {
    double middle;   /* Of the tick. */
    float half_tick; /* A little more. */
    const struct mover_grid *movers;
};

/* A bit for each slot of a page. */
struct survivors {
    uint64_t due[PAGE_WORDS];  /* Its wake time falls in this tick or before. */
    uint64_t near[PAGE_WORDS]; /* It may meet a moving body. */
};

cull_function cull_portable, cull_avx2;

static inline cull_function *cull_for(const struct catalog *catalog) {
    if (catalog->cull) return catalog->cull;
#ifdef SALVO_HAVE_AVX2
    if (catalog->uses_avx2) return cull_avx2;
#endif
    return cull_portable;
}

#endif
