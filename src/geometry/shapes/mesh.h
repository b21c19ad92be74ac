/* A shape made of two-sided triangles. */
#ifndef SALVO_GEOMETRY_SHAPES_MESH_H
#define SALVO_GEOMETRY_SHAPES_MESH_H

#include "geometry/shapes/shape.h"

/* A mesh with more is kept lean, in a third of the memory: it shares its vertices, and has no packets. */
#define MOST_PACKED_TRIANGLES (1 << 18)

/* Triangles without area come last, and are not in the tree. */
struct mesh {
    struct tree tree;
    struct triangles triangles;
    size_t vertex_count;
    float *drawn; /* If there are indices: nine floats a triangle, made when they are first asked for. */
    name_id *materials; /* One a triangle, or NULL. */
    /* Where each of the source's triangles went. Ties between triangles go by their order here, so a save
     * holds them in the source's order, from which a build arrives at this one again. */
    uint32_t *places;
    uint32_t *origins; /* The reverse: each triangle's number in the source. */
    size_t triangle_count;
};

static inline const float *mesh_corner(const struct mesh *mesh, size_t triangle, size_t corner) {
    return triangle_corner(&mesh->triangles, triangle, corner);
}

static inline void mesh_prefetch_triangle(const struct mesh *mesh, size_t triangle) {
    memory_fetch(mesh_corner(mesh, triangle, 0));
    memory_fetch(mesh_corner(mesh, triangle, 2) + 2);
    memory_fetch(&mesh->origins[triangle]);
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
/* The first, with the choice that it makes by size left to the caller. No result depends on it. */
salvo_status shape_mesh_kept_as(const struct shape_maker *maker, const struct mesh_source *source,
                                bool is_lean, salvo_shape **shape);
/* `materials` has a name or NULL for each triangle, or is NULL itself. It replaces the source's. */
salvo_status shape_mesh_with_materials(const struct shape_maker *maker, struct mesh_source source,
                                       const char *const *materials, salvo_shape **shape);

#endif
