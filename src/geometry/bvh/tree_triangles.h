/* Where the corners of a tree's triangles are kept. */
#ifndef SALVO_GEOMETRY_BVH_TREE_TRIANGLES_H
#define SALVO_GEOMETRY_BVH_TREE_TRIANGLES_H

#include <stddef.h>
#include <stdint.h>

struct triangles {
    float *vertices;   /* Three floats each. */
    uint32_t *indices; /* Three a triangle, or NULL if each has three vertices of its own. */
};

static inline const float *triangle_corner(const struct triangles *triangles, size_t triangle,
                                           size_t corner) {
    size_t number = 3 * triangle + corner;
    return triangles->vertices + 3 * (triangles->indices ? triangles->indices[number] : number);
}

#endif
