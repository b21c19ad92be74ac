/* A bounding volume tree with eight children a node, over numbered boxes. */
#ifndef SALVO_GEOMETRY_BVH_TREE_H
#define SALVO_GEOMETRY_BVH_TREE_H

#include "base/memory.h"
#include "geometry/bvh/tree_triangles.h"
#include "geometry/math/arc.h"
#include "geometry/math/box.h"

#define TREE_MAX_ITEMS (1U << 27)

struct tree_node;
struct tree_entry;
struct tree_packet;

/* All zeros is an empty tree. */
struct tree {
    ARRAY(struct tree_node) nodes;
    ARRAY(struct tree_entry) entries;  /* The builder's workspace. */
    ARRAY(struct tree_packet) packets; /* Only in a tree of triangles, and not in a large one. */
    struct triangles triangles;        /* Another's. Without vertices, this is a tree of boxes. */
    size_t item_count;
    /* Only in a tree of triangles that has turned boxes: see tree_oriented.h. */
    ARRAY(quaternion)
    frames; /* For each node, the turn from the tree's axes to those of its children's boxes. */
    ARRAY(uint32_t) order; /* The triangle at each place in the packets. */
};

static inline uint32_t tree_triangle_at(const struct tree *tree, uint32_t place) {
    return tree->order.count > 0 ? tree->order.items[place] : place;
}

/* Item n is boxes[n], which must be finite. Rebuilding with no more items than before allocates nothing.
 * False if memory runs out, which leaves the tree empty. */
bool tree_build(const salvo_allocator *allocator, struct tree *tree, const struct box *boxes, size_t count);
/* Takes new boxes for the same items. An empty box is never visited. */
void tree_refit(struct tree *tree, const struct box *boxes);
/* The first step in making a tree of triangles. Setting `triangles` is the second. It renumbers the items, so
 * that neighbours in space are neighbours in memory: item n is boxes[order[n]]. False if memory runs out. */
bool tree_sort_triangles(const salvo_allocator *allocator, struct tree *tree, const struct box *boxes,
                         size_t count, uint32_t *order);
/* Gives back the room that a build reserved and did not use. False if memory runs out. */
bool tree_trim_nodes(const salvo_allocator *allocator, struct tree *tree);
void tree_free(const salvo_allocator *allocator, struct tree *tree);

#endif
