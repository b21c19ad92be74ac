/* The inside of a mesh shape. */
#ifndef SALVO_GEOMETRY_SHAPES_MESH_H
#define SALVO_GEOMETRY_SHAPES_MESH_H

#include "geometry/shapes/shape.h"

/* Triangles without area come last, and are not in the tree. */
struct mesh {
    struct tree tree;
    float *triangles;   /* Nine floats each. */
    name_id *materials; /* One a triangle, or NULL. */
    size_t triangle_count;
};

void mesh_free(const salvo_allocator *allocator, struct mesh *mesh);

#endif
