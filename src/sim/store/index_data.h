/* The data of the spatial indexes, which sim/space keeps up to date. None of it changes a result. */
#ifndef SALVO_SIM_STORE_INDEX_DATA_H
#define SALVO_SIM_STORE_INDEX_DATA_H

#include "geometry/bvh/tree.h"
#include "sim/store/body_store.h"

enum {
    MAX_PENDING = 48, /* A walk looks at this many one by one. More get a tree first. */
    MAX_SET_TREES = 32
};

/* A body that no box holds. If it is one plane that stands still, it is all behind this; if not, the normal
 * is zero. */
struct unbounded_body {
    uint32_t slot;
    vector normal;
    double offset;
};

/* A tree over the members from `first` on. */
struct body_tree {
    struct tree tree;
    uint32_t first;
    uint32_t batch;  /* The first member of all the trees that were built together with it. */
    uint64_t layers; /* Of its bodies. */
    name_id team;    /* If they all have the same. */
};

struct body_set {
    size_t tree_count;
    ARRAY(uint32_t) members; /* Slots. 0 is a gap, and has an empty box. */
    ARRAY(struct box) boxes;
    struct box bounds; /* Holds all the boxes. */
    ARRAY(struct unbounded_body) unbounded;
    ARRAY(uint32_t) pending; /* Those that are new or have jumped. It has room for every body. */
    size_t gaps;
    size_t in_trees;     /* The members from this one on have yet to be put in a tree. */
    bool needs_refit;    /* The trees have older boxes than these. */
    bool is_in_grid;     /* The grid of movers has all of these boxes. */
    unsigned wear;       /* Refits and steps of lag since it was all one batch. */
    double until;        /* The boxes hold their bodies up to this time; later, the two bounds below do. */
    double judged_until; /* The end of the last step for which they were renewed, or found good enough. */
    double top_speed, top_acceleration;
    double top_reach; /* From a target's centre to the far side of its shape. */
    struct body_tree trees[MAX_SET_TREES];
};

static inline bool set_is_empty(const struct body_set *set) {
    return set->members.count + set->unbounded.count + set->pending.count == 0;
}

static inline bool set_trees_lag(const struct body_set *set) {
    return set->needs_refit || set->in_trees < set->members.count;
}

struct body_index {
    struct body_set sets[SET_COUNT];
    double from, until;    /* The real step under way, or the time between steps. */
    double looked_ahead;   /* No flight has looked at the static bodies beyond this time. */
    uint64_t steps_waited; /* Since still bodies were last made static. */
};

enum {
    MAX_LARGE_MOVERS = 8,
    MAX_MOVING_PLANES = 8,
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

/* A plane in the middle of the tick, with how far it can get from there in half a tick. */
struct moving_plane {
    float origin[3], normal[3];
    float travel, turn;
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
    struct moving_plane planes[MAX_MOVING_PLANES];
    size_t plane_count;
    struct tier tiers[MAX_TIERS]; /* By rising reach. A flight beyond them all is near anything in bounds. */
    size_t tier_count;
    /* Copies of the set's, which building a tree puts in another order. */
    ARRAY(struct box) boxes;
    ARRAY(uint32_t) slots;
    ARRAY(uint32_t) words;
    ARRAY(struct occupant) occupants;
};

struct projectile_index {
    bool is_built;
    size_t scanned; /* Projectiles that searches have looked at one by one since it was built or dropped. */
    struct tree tree;
    ARRAY(uint32_t) members, strays; /* Slots. A stray's box is missing or wrong. */
    ARRAY(struct box) boxes;
};

#endif
