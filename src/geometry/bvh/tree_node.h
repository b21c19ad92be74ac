/* What the tree's builder and its walkers share. */
#ifndef SALVO_GEOMETRY_BVH_TREE_NODE_H
#define SALVO_GEOMETRY_BVH_TREE_NODE_H

#include "geometry/bvh/tree.h"

enum {
    TREE_WIDTH = 8,
    /* From this depth the builder splits evenly, which divides TREE_MAX_ITEMS down within ten more. */
    TREE_EVEN_DEPTH = 24,
    TREE_MAX_DEPTH = TREE_EVEN_DEPTH + 12
};

/* A child is a node's number, an item's with this bit, or unused and then has an empty box. */
#define TREE_ITEM_BIT 0x80000000U
#define TREE_NO_CHILD UINT32_MAX

/* The root is node 0, and children come after their parents. */
struct tree_node {
    float bounds[6][TREE_WIDTH]; /* Low x, y and z, then high x, y and z. */
    uint32_t children[TREE_WIDTH];
};

/* In a tree of triangles that has no packets, an item encodes up to eight consecutive triangles. */
static inline uint32_t tree_run(size_t first, size_t count) {
    return (uint32_t)(first * TREE_WIDTH + count - 1);
}

static inline size_t run_first(uint32_t child) {
    return (child & ~TREE_ITEM_BIT) / TREE_WIDTH;
}

static inline size_t run_count(uint32_t child) {
    return child % TREE_WIDTH + 1;
}

#endif
