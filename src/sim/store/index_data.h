/* The data of the spatial indexes, which sim/space keeps up to date. None of it changes a result. */
#ifndef SALVO_SIM_STORE_INDEX_DATA_H
#define SALVO_SIM_STORE_INDEX_DATA_H

#include "geometry/bvh/tree.h"
#include "sim/store/body_store.h"

enum {
    MAX_ASIDE = 48
};

/* A body that no box holds. If it is one plane that stands still, it is all behind this; if not, the normal
 * is zero. */
struct unbounded_body {
    uint32_t slot;
    vector normal;
    double offset;
};

struct body_set {
    struct tree tree;
    ARRAY(uint32_t) members;
    ARRAY(struct box) boxes;
    struct box bounds; /* Of all the boxes. */
    ARRAY(struct unbounded_body) unbounded;
    uint32_t aside[MAX_ASIDE];
    size_t aside_count; /* Above MAX_ASIDE, the tree must be refreshed before it is used. */
    bool has_newcomers, has_gaps;
    unsigned wear;       /* Refits and steps of lag since the tree was built. */
    double until;        /* The boxes hold their bodies up to this time; later, the two bounds below do. */
    double judged_until; /* The end of the last step for which they were renewed, or found good enough. */
    double top_speed, top_acceleration;
    double top_reach; /* From a target's centre to the far side of its shape. */
};

static inline bool set_is_empty(const struct body_set *set) {
    return set->members.count + set->unbounded.count + set->aside_count == 0;
}

struct body_index {
    struct body_set sets[SET_COUNT];
    double from, until;    /* The real step under way, or the time between steps. */
    double looked_ahead;   /* No flight has looked at the static bodies beyond this time. */
    uint64_t steps_waited; /* Since still bodies were last made static. */
};

enum {
    MAX_LARGE_MOVERS = 8,
    MAX_TIERS = 2
};

/* The cells from which a flight of at most `reach` could touch a moving body in this tick. Their numbers wrap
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

/* Where the moving bodies are in this tick. It is measured afresh on each, so it assumes no scale. */
struct mover_grid {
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

#endif
