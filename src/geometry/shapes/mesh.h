/* A shape made of two-sided triangles. */
#ifndef SALVO_GEOMETRY_SHAPES_MESH_H
#define SALVO_GEOMETRY_SHAPES_MESH_H

#include "geometry/shapes/shape.h"

/* Triangles without area come last, and are not in the tree. */
struct mesh {
    struct tree tree;
    float *triangles;   /* Nine floats each. */
    name_id *materials; /* One a triangle, or NULL. */
    /* Where each of the source's triangles went. Ties between triangles go by their order here, so a save
     * holds them in the source's order, from which a build arrives at this one again. */
    uint32_t *places;
    uint32_t *origins; /* The reverse: each triangle's number in the source. */
    size_t triangle_count;
};

static inline const float *mesh_corner(const struct mesh *mesh, size_t triangle, size_t corner) {
    return mesh->triangles + 9 * triangle + 3 * corner;
}

struct mesh_source {
    const float *vertices;
    size_t vertex_count;
    const uint32_t *indices;
    size_t triangle_count;
    const name_id *materials; /* One a triangle, or NULL. */
};

/* These check and copy the triangles, and make a shape with one reference. */
salvo_status shape_mesh_from_source(const struct shape_maker *maker, const struct mesh_source *source,
                                    salvo_shape **shape);
salvo_status shape_mesh(const struct shape_maker *maker, const float *vertices, size_t vertex_count,
                        const uint32_t *indices, size_t triangle_count, salvo_shape **shape);
/* `materials` has a name or NULL for each triangle, or is NULL itself. It replaces the source's. */
salvo_status shape_mesh_with_materials(const struct shape_maker *maker, struct mesh_source source,
                                       const char *const *materials, salvo_shape **shape);

#endif
