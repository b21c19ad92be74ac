/* The axis-aligned box of a long, thin, diagonal triangle is nearly all air, and where many lie side by side
 * a ray enters every box. For such a mesh the tree is built again, with each node's boxes turned to fit its
 * triangles. */
#ifndef SALVO_GEOMETRY_BVH_TREE_ORIENTED_H
#define SALVO_GEOMETRY_BVH_TREE_ORIENTED_H

#include "geometry/bvh/tree.h"

/* Call it between tree_sort_triangles and tree_pack_triangles, with the triangles in their sorted order,
 * which it keeps. It leaves a tree alone that would gain nothing. False if memory runs out. */
bool tree_orient_triangles(const salvo_allocator *allocator, struct tree *tree, const float *triangles);

#endif
