/* A bounding volume tree with eight children a node, over numbered boxes. */
#ifndef SALVO_GEOMETRY_BVH_TREE_H
#define SALVO_GEOMETRY_BVH_TREE_H

#include "base/memory.h"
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
    ARRAY(struct tree_packet) packets; /* Only in a tree of triangles. */
    const float *triangles;            /* Likewise; walks fetch them ahead of a visit. */
    size_t item_count;
};

/* Item n is boxes[n], which must be finite. Rebuilding with no more items than before allocates nothing.
 * False if memory runs out, which leaves the tree empty. */
bool tree_build(const salvo_allocator *allocator, struct tree *tree, const struct box *boxes, size_t count);
/* Takes new boxes for the same items. An empty box is never visited. */
void tree_refit(struct tree *tree, const struct box *boxes);
/* A tree of triangles is made in two steps, and never changed. The first numbers the items afresh, so that
 * neighbours in space are neighbours in memory: item n is boxes[order[n]]. The second takes the triangles in
 * that order, nine floats each, and every one with an area. They must outlive the tree. Both give false if
 * memory runs out. */
bool tree_sort_triangles(const salvo_allocator *allocator, struct tree *tree, const struct box *boxes,
                         size_t count, uint32_t *order);
bool tree_pack_triangles(const salvo_allocator *allocator, struct tree *tree, const float *triangles);
void tree_free(const salvo_allocator *allocator, struct tree *tree);

/* Returns how far the walk must still look, which never grows: a time along an arc, or a distance from a
 * point. Items at exactly that limit are still visited. A negative limit ends the walk. */
typedef double tree_visit(void *context, uint32_t item);

/* A walk visits every box or triangle that is reached, once, roughly nearest first, and may visit others. So
 * a caller's result must not depend on the order or on the others. */
struct tree_walker {
    void (*along)(const struct tree *tree, const struct arc *arc, double duration, double radius,
                  tree_visit *visit, void *context);
    void (*near)(const struct tree *tree, vector point, double distance, tree_visit *visit, void *context);
};

/* Together with the FMA and BMI instructions that came with it. */
bool processor_has_avx2(void);
const struct tree_walker *tree_walker_for(bool use_avx2);

#endif
