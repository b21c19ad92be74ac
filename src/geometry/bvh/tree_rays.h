/* Walks many straight rays through one tree together. */
#ifndef SALVO_GEOMETRY_BVH_TREE_RAYS_H
#define SALVO_GEOMETRY_BVH_TREE_RAYS_H

#include "geometry/bvh/tree.h"

enum {
    MOST_RAYS = 64,
    /* Fewer are quicker one by one. */
    FEWEST_RAYS = 8
};

/* The origin and the travel are within a few times MAX_MAGNITUDE. */
struct tree_ray {
    vector origin, travel;
    double radius;
    double limit; /* The fraction of its travel that is still of interest, from 0 to 1. */
};

struct tree_find {
    uint32_t ray, item;
};

/* It may lower the limits of the rays. In a tree of boxes, no ray is listed twice in one call. */
typedef void tree_visit_many(void *context, const struct tree_find *finds, size_t count);

/* As a walker's `along` for each, but that it may visit an item twice. */
typedef void tree_walk_rays(const struct tree *tree, const struct tree_ray *rays, size_t count,
                            tree_visit_many *visit, void *context);

/* Take it from a walker. */
tree_walk_rays tree_walk_rays_avx2;

#endif
