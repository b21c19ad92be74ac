/* The axis-aligned box of a long, thin, diagonal triangle is nearly all air, and where many lie side by side
 * a ray enters every box. For such a mesh the tree is built again, with each node's boxes turned to fit its
 * triangles. */
#ifndef SALVO_GEOMETRY_BVH_TREE_ORIENTED_H
#define SALVO_GEOMETRY_BVH_TREE_ORIENTED_H

#include "geometry/bvh/tree.h"

/* Call it before tree_pack_triangles. It keeps the triangles' order.
 * It leaves a tree alone that would gain nothing. False if memory runs out. */
bool tree_orient_triangles(const salvo_allocator *allocator, struct tree *tree);

#endif
