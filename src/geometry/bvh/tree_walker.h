/* Finds the items of a tree that lie along an arc or near a point. */
#ifndef SALVO_GEOMETRY_BVH_TREE_WALKER_H
#define SALVO_GEOMETRY_BVH_TREE_WALKER_H

#include "geometry/bvh/tree_rays.h"

/* Returns how far the walk must still look, which never grows: a time along an arc, or a distance from a
 * point. Items at exactly that limit are still visited. A negative limit ends the walk. */
typedef double tree_visit(void *context, uint32_t item);

/* A walk visits every box or triangle that is reached, once, roughly nearest first, and may visit others. So
 * a caller's result must not depend on the order or on the others. */
struct tree_walker {
    void (*along)(const struct tree *tree, const struct arc *arc, double duration, double radius,
                  tree_visit *visit, void *context);
    void (*near)(const struct tree *tree, vector point, double distance, tree_visit *visit, void *context);
    tree_walk_rays *rays; /* NULL if it would be no quicker than `along` for each. */
};

/* Whether it has AVX2, FMA, BMI1 and BMI2, all of which the _avx2.c files are compiled for. */
bool processor_has_avx2(void);
const struct tree_walker *tree_walker_for(bool use_avx2);

/* Take it from tree_walker_for, which checks the processor. */
extern const struct tree_walker tree_walker_avx2;
/* What it gives where the compiler has no vector types. */
extern const struct tree_walker tree_walker_plain;

#endif
