/* The cheap test that spares most projectiles any sweep. It may pass too many, and never too few. */
#ifndef SALVO_SIM_STEP_CULL_H
#define SALVO_SIM_STEP_CULL_H

#include "sim/flight/fleet.h"

struct world;

enum {
    MAX_LARGE_MOVERS = 8,
    MAX_TIERS = 2
};

/* The cells from which a flight of at most `reach` could touch a loose body in this tick. Their numbers wrap
 * round the tables, so the world may be of any size. */
struct tier {
    float reach, cells_per_metre;
    float origin[3];
    uint32_t stride_y, stride_z;
    uint32_t bit_mask, head_mask;
    uint32_t *bits;  /* Whether a cell has any body. */
    uint32_t *heads; /* The first of its occupants, or 0. */
};

struct occupant {
    uint32_t box, next;
};

/* Where the loose bodies are in this tick. It is measured afresh on each, so it assumes no scale. */
struct mover_map {
    bool any;
    bool unbounded;
    struct box bounds; /* Of all but the large ones. */
    float
        rounding; /* What a float may lose of a position among them. The bounds and large boxes include it. */
    double largest_drawn; /* A box with a longer side is large. */
    struct box large[MAX_LARGE_MOVERS];
    size_t large_count;
    struct tier tiers[MAX_TIERS]; /* By rising reach. A flight beyond them all is near anything in bounds. */
    size_t tier_count;
    const struct box *boxes;
    ARRAY(uint32_t) words;
    ARRAY(struct occupant) occupants;
};

struct cull {
    double middle;   /* Of the tick. */
    float half_tick; /* A little more. */
    const struct mover_map *movers;
};

/* A bit for each slot of a page. */
struct survivors {
    uint64_t due[PAGE_WORDS];  /* Its wake time falls in this tick or before. */
    uint64_t near[PAGE_WORDS]; /* It may meet a loose body. */
};

/* `next` is only fetched. */
typedef void cull_function(const struct cull *cull, const struct page *page, const struct page *next,
                           struct survivors *survivors);
cull_function cull_portable, cull_avx2;

void mover_map_build(struct world *world);

#endif
