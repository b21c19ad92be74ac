/* Divides boxes among a node's children, by the surface area heuristic over bins (Wald, 2007). */
#ifndef SALVO_GEOMETRY_BVH_TREE_SPLIT_H
#define SALVO_GEOMETRY_BVH_TREE_SPLIT_H

#include "geometry/bvh/tree_node.h"

/* A host's allocator need not align to 16 bytes. */
#define CGLM_ALL_UNALIGNED
#include <cglm/vec4.h>

/* The fourth lane is zero, and is there so that a corner is one vector register. */
struct bounds {
    vec4 low, high;
};

struct tree_entry {
    struct bounds bounds;
    uint32_t item;
};

/* A run of entries. Centres are kept doubled, as low + high. */
struct group {
    struct tree_entry *entries;
    size_t count;
    struct bounds bounds, centers;
};

static const struct bounds no_bounds = {{INFINITY, INFINITY, INFINITY, 0},
                                        {-INFINITY, -INFINITY, -INFINITY, 0}};

static inline void bounds_include(struct bounds *bounds, float *low, float *high) {
    glm_vec4_minv(bounds->low, low, bounds->low);
    glm_vec4_maxv(bounds->high, high, bounds->high);
}

static inline float half_area(struct bounds *bounds) {
    vec4 size;
    glm_vec4_sub(bounds->high, bounds->low, size);
    return size[0] * size[1] + size[2] * (size[0] + size[1]);
}

static inline void set_child_box(struct tree_node *node, size_t slot, const float *low, const float *high) {
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[axis][slot] = low[axis];
        node->bounds[3 + axis][slot] = high[axis];
    }
}

static inline void clear_children_from(struct tree_node *node, size_t first) {
    for (size_t slot = first; slot < TREE_WIDTH; slot++) {
        set_child_box(node, slot, no_bounds.low, no_bounds.high);
        node->children[slot] = TREE_NO_CHILD;
    }
}

/* At worst the lowest nodes hold pairs. A node above them has at least five children or, with fewer, at
 * least five items in each node below it. With runs, the lowest hold nine items or more. */
static inline size_t most_nodes(size_t item_count, bool in_runs) {
    return (in_runs ? 0 : item_count / 2) + item_count / 7 + 2;
}

struct group group_of(struct tree_entry *entries, size_t count);
/* Divides groups[0], reordering its entries, and returns how many groups there now are. `evenly` halves them
 * by count, which bounds the depth. With `in_runs`, a group of up to TREE_WIDTH is a leaf. */
size_t group_divide(struct group groups[TREE_WIDTH], bool evenly, bool in_runs);

#endif
