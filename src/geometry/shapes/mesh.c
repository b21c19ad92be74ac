#include "geometry/shapes/mesh.h"

#include "geometry/bvh/tree_oriented.h"
#include "geometry/bvh/tree_packet.h"
#include "geometry/shapes/shape_type.h"

#include <string.h>

/* What a build needs only while it runs, with an entry for each triangle. */
struct workspace {
    struct box *boxes;
    uint32_t *sources, *order;
};

static void mesh_free(const salvo_allocator *allocator, struct mesh *mesh) {
    tree_free(allocator, &mesh->tree);
    memory_free(allocator, mesh->triangles, mesh->triangle_count, 9 * sizeof(float));
    memory_free(allocator, mesh->materials, mesh->triangle_count, sizeof(name_id));
    memory_free(allocator, mesh->places, mesh->triangle_count, sizeof *mesh->places);
    memory_free(allocator, mesh->origins, mesh->triangle_count, sizeof *mesh->origins);
    memory_free(allocator, mesh, 1, sizeof *mesh);
}

static void free_contents(salvo_shape *shape) {
    mesh_free(&shape->allocator, shape->as.mesh);
}

static const float *triangles(const salvo_shape *shape, size_t *count) {
    *count = shape->as.mesh->triangle_count;
    return shape->as.mesh->triangles;
}

static const struct shape_type mesh_type = {.name = "mesh",
                                            .kind = SHAPE_MESH,
                                            .public_type = SALVO_SHAPE_MESH,
                                            .triangles = triangles,
                                            .free_contents = free_contents};

static salvo_status check_source(struct error *error, const struct mesh_source *source) {
    if (source->triangle_count == 0 || source->triangle_count > TREE_MAX_ITEMS)
        return error_set(error, SALVO_ERROR_ARGUMENT, "a mesh must have from 1 to %u triangles, not %zu",
                         TREE_MAX_ITEMS, source->triangle_count);
    if (!source->vertices || !source->indices)
        return error_set(error, SALVO_ERROR_ARGUMENT, "a mesh's vertices and indices must not be NULL");
    for (size_t i = 0; i < 3 * source->vertex_count; i++)
        if (!(fabsf(source->vertices[i]) <= MAX_MAGNITUDE))
            return error_set(error, SALVO_ERROR_ARGUMENT,
                             "vertices must be finite and within %g, but vertex %zu (counting from 0) has %g",
                             MAX_MAGNITUDE, i / 3, source->vertices[i]);
    for (size_t i = 0; i < 3 * source->triangle_count; i++)
        if (source->indices[i] >= source->vertex_count)
            return error_set(
                error, SALVO_ERROR_ARGUMENT,
                "indices must be below the vertex count, %zu, but index %zu (counting from 0) is %u",
                source->vertex_count, i, source->indices[i]);
    return SALVO_OK;
}

static const float *source_corner(const struct mesh_source *source, size_t triangle, size_t corner) {
    return source->vertices + 3 * (size_t)source->indices[3 * triangle + corner];
}

/* False if the triangle is too thin to have a normal. */
static bool bound_triangle(const struct mesh_source *source, size_t triangle, struct box *box) {
    vector a = vec_from_floats(source_corner(source, triangle, 0));
    vector b = vec_from_floats(source_corner(source, triangle, 1));
    vector c = vec_from_floats(source_corner(source, triangle, 2));
    vector low = vec_min(a, vec_min(b, c)), high = vec_max(a, vec_max(b, c));
    vec_to_floats(low, box->low);
    vec_to_floats(high, box->high);
    double size = vec_largest_magnitude(vec_sub(high, low));
    return vec_largest_magnitude(vec_cross(vec_sub(b, a), vec_sub(c, a))) > 1e-12 * size * size + 1e-30;
}

static bool fill_mesh(const salvo_allocator *allocator, struct mesh *mesh, const struct mesh_source *source,
                      const struct workspace *work) {
    size_t kept = 0, first_thin = source->triangle_count;
    for (size_t i = 0; i < source->triangle_count; i++)
        work->sources[bound_triangle(source, i, &work->boxes[kept]) ? kept++ : --first_thin] = (uint32_t)i;
    if (!tree_sort_triangles(allocator, &mesh->tree, work->boxes, kept, work->order)) return false;
    for (size_t i = 0; i < source->triangle_count; i++) {
        size_t from = work->sources[i < kept ? work->order[i] : i];
        for (size_t corner = 0; corner < 3; corner++)
            memcpy(mesh->triangles + 9 * i + 3 * corner, source_corner(source, from, corner),
                   3 * sizeof(float));
        mesh->places[from] = (uint32_t)i;
        mesh->origins[i] = (uint32_t)from;
        if (source->materials) mesh->materials[i] = source->materials[from];
    }
    return tree_orient_triangles(allocator, &mesh->tree, mesh->triangles) &&
           tree_pack_triangles(allocator, &mesh->tree, mesh->triangles);
}

static bool build_mesh(const salvo_allocator *allocator, struct mesh *mesh,
                       const struct mesh_source *source) {
    size_t count = mesh->triangle_count = source->triangle_count;
    mesh->triangles = memory_new(allocator, count, 9 * sizeof(float));
    mesh->places = memory_new(allocator, count, sizeof *mesh->places);
    mesh->origins = memory_new(allocator, count, sizeof *mesh->origins);
    if (source->materials) mesh->materials = memory_new(allocator, count, sizeof(name_id));
    struct workspace work = {memory_new(allocator, count, sizeof *work.boxes),
                             memory_new(allocator, count, sizeof *work.sources),
                             memory_new(allocator, count, sizeof *work.order)};
    bool built = mesh->triangles && mesh->places && mesh->origins &&
                 (mesh->materials || !source->materials) && work.boxes && work.sources && work.order &&
                 fill_mesh(allocator, mesh, source, &work);
    memory_free(allocator, work.boxes, count, sizeof *work.boxes);
    memory_free(allocator, work.sources, count, sizeof *work.sources);
    memory_free(allocator, work.order, count, sizeof *work.order);
    return built;
}

static salvo_shape measure_mesh(struct mesh *mesh) {
    vector low = vec_from_floats(mesh->triangles), high = low;
    double furthest_squared = 0;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        vector corner = vec_from_floats(mesh->triangles + 3 * i);
        low = vec_min(low, corner);
        high = vec_max(high, corner);
        furthest_squared = greater(furthest_squared, vec_dot(corner, corner));
    }
    salvo_shape model = {.type = &mesh_type,
                         .as.mesh = mesh,
                         .is_thin = true,
                         .triangle_count = mesh->triangle_count,
                         .reach = sqrt(furthest_squared)};
    shape_set_bounds(&model, low, high);
    return model;
}

salvo_status shape_mesh_from_source(const struct shape_maker *maker, const struct mesh_source *source,
                                    salvo_shape **shape) {
    TRY(check_source(maker->error, source));
    struct mesh *mesh = memory_new(maker->allocator, 1, sizeof *mesh);
    if (!mesh) return error_out_of_memory(maker->error);
    salvo_status status = build_mesh(maker->allocator, mesh, source)
                              ? shape_new(maker, measure_mesh(mesh), shape)
                              : error_out_of_memory(maker->error);
    if (status != SALVO_OK) mesh_free(maker->allocator, mesh);
    return status;
}

salvo_status shape_mesh(const struct shape_maker *maker, const float *vertices, size_t vertex_count,
                        const uint32_t *indices, size_t triangle_count, salvo_shape **shape) {
    return shape_mesh_from_source(
        maker, &(struct mesh_source){vertices, vertex_count, indices, triangle_count, NULL}, shape);
}

salvo_status shape_mesh_with_materials(const struct shape_maker *maker, struct mesh_source source,
                                       const char *const *materials, salvo_shape **shape) {
    if (!materials) return shape_mesh_from_source(maker, &source, shape);
    TRY(check_source(maker->error, &source));
    name_id *names = memory_new(maker->allocator, source.triangle_count, sizeof *names);
    bool has_memory = names != NULL;
    for (size_t i = 0; has_memory && i < source.triangle_count; i++)
        has_memory = names_intern(maker->allocator, maker->names, materials[i], &names[i]);
    source.materials = names;
    salvo_status status =
        has_memory ? shape_mesh_from_source(maker, &source, shape) : error_out_of_memory(maker->error);
    memory_free(maker->allocator, names, source.triangle_count, sizeof *names);
    return status;
}
