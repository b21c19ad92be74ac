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

/* The length of an edge's direction, at most. */
#define PACKET_UNIT 32767

/* In a tree of triangles a node's items are packets: planes round up to eight triangles, which a walk tests
 * all at once. A triangle is within the packet's rounding of its own plane, and behind those of its edges. */
struct tree_packet {
    float origin[3],
        size; /* Planes are relative to the origin, and no corner is further from it than this. */
    uint32_t first, count;
    float normals[3][TREE_WIDTH], offsets[TREE_WIDTH];
    int16_t edge_normals[3][3][TREE_WIDTH];
    float edge_offsets[3][TREE_WIDTH];
};

/* Until it is packed, an item is a run of triangles. */
static inline uint32_t tree_run(size_t first, size_t count) {
    return (uint32_t)(first * TREE_WIDTH + count - 1);
}

extern const struct tree_walker tree_walker_avx2;

#endif
