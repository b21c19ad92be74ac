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
    memory_free(allocator, mesh->triangles.vertices, mesh->vertex_count, 3 * sizeof(float));
    memory_free(allocator, mesh->triangles.indices, mesh->triangle_count, 3 * sizeof(uint32_t));
    memory_free(allocator, mesh->drawn, mesh->triangle_count, 9 * sizeof(float));
    memory_free(allocator, mesh->materials, mesh->triangle_count, sizeof(name_id));
    memory_free(allocator, mesh->places, mesh->triangle_count, sizeof *mesh->places);
    memory_free(allocator, mesh->origins, mesh->triangle_count, sizeof *mesh->origins);
    memory_free(allocator, mesh, 1, sizeof *mesh);
}

static void free_contents(salvo_shape *shape) {
    mesh_free(&shape->allocator, shape->as.mesh);
}

static const float *triangles(const salvo_shape *shape, size_t *count) {
    struct mesh *mesh = shape->as.mesh;
    if (mesh->triangles.indices && !mesh->drawn) {
        mesh->drawn = memory_new(&shape->allocator, mesh->triangle_count, 9 * sizeof(float));
        if (!mesh->drawn) return NULL;
        for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
            memcpy(mesh->drawn + 3 * i, mesh_corner(mesh, i / 3, i % 3), 3 * sizeof(float));
    }
    *count = mesh->triangle_count;
    return mesh->drawn ? mesh->drawn : mesh->triangles.vertices;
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

static bool copy_corners(const salvo_allocator *allocator, struct mesh *mesh,
                         const struct mesh_source *source) {
    mesh->vertex_count = 3 * mesh->triangle_count;
    float *vertices = mesh->triangles.vertices = memory_new(allocator, mesh->vertex_count, 3 * sizeof(float));
    for (size_t i = 0; vertices && i < mesh->vertex_count; i++)
        memcpy(vertices + 3 * i, source_corner(source, mesh->origins[i / 3], i % 3), 3 * sizeof(float));
    return vertices != NULL;
}

/* Numbers the vertices by first use, so that neighbours in space are neighbours in memory. `numbers` has a
 * zero for each of the source's. */
static bool number_corners(const salvo_allocator *allocator, struct mesh *mesh,
                           const struct mesh_source *source, uint32_t *numbers) {
    uint32_t *indices = mesh->triangles.indices =
        memory_new(allocator, mesh->triangle_count, 3 * sizeof *indices);
    if (!indices) return false;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t *number = &numbers[source->indices[3 * (size_t)mesh->origins[i / 3] + i % 3]];
        if (!*number) *number = (uint32_t)++mesh->vertex_count;
        indices[i] = *number - 1;
    }
    float *vertices = mesh->triangles.vertices = memory_new(allocator, mesh->vertex_count, 3 * sizeof(float));
    for (size_t i = 0; vertices && i < source->vertex_count; i++)
        if (numbers[i])
            memcpy(vertices + 3 * (size_t)(numbers[i] - 1), source->vertices + 3 * i, 3 * sizeof(float));
    return vertices != NULL;
}

static bool share_corners(const salvo_allocator *allocator, struct mesh *mesh,
                          const struct mesh_source *source) {
    uint32_t *numbers = memory_new(allocator, source->vertex_count, sizeof *numbers);
    bool shared = numbers && number_corners(allocator, mesh, source, numbers);
    memory_free(allocator, numbers, source->vertex_count, sizeof *numbers);
    return shared;
}

static bool fill_mesh(const salvo_allocator *allocator, struct mesh *mesh, const struct mesh_source *source,
                      bool is_lean, const struct workspace *work) {
    size_t kept = 0, first_thin = source->triangle_count;
    for (size_t i = 0; i < source->triangle_count; i++)
        work->sources[bound_triangle(source, i, &work->boxes[kept]) ? kept++ : --first_thin] = (uint32_t)i;
    if (!tree_sort_triangles(allocator, &mesh->tree, work->boxes, kept, work->order)) return false;
    for (size_t i = 0; i < source->triangle_count; i++) {
        size_t from = work->sources[i < kept ? work->order[i] : i];
        mesh->places[from] = (uint32_t)i;
        mesh->origins[i] = (uint32_t)from;
        if (source->materials) mesh->materials[i] = source->materials[from];
    }
    /* A triangle's indices take the room of one vertex. */
    bool shares = is_lean && source->vertex_count < 2 * source->triangle_count;
    if (!(shares ? share_corners : copy_corners)(allocator, mesh, source)) return false;
    mesh->tree.triangles = mesh->triangles;
    return tree_orient_triangles(allocator, &mesh->tree) &&
           (is_lean || tree_pack_triangles(allocator, &mesh->tree));
}

static bool build_mesh(const salvo_allocator *allocator, struct mesh *mesh, const struct mesh_source *source,
                       bool is_lean) {
    size_t count = mesh->triangle_count = source->triangle_count;
    mesh->places = memory_new(allocator, count, sizeof *mesh->places);
    mesh->origins = memory_new(allocator, count, sizeof *mesh->origins);
    if (source->materials) mesh->materials = memory_new(allocator, count, sizeof(name_id));
    struct workspace work = {memory_new(allocator, count, sizeof *work.boxes),
                             memory_new(allocator, count, sizeof *work.sources),
                             memory_new(allocator, count, sizeof *work.order)};
    bool built = mesh->places && mesh->origins && (mesh->materials || !source->materials) && work.boxes &&
                 work.sources && work.order && fill_mesh(allocator, mesh, source, is_lean, &work);
    memory_free(allocator, work.boxes, count, sizeof *work.boxes);
    memory_free(allocator, work.sources, count, sizeof *work.sources);
    memory_free(allocator, work.order, count, sizeof *work.order);
    return built;
}

static salvo_shape measure_mesh(struct mesh *mesh) {
    vector low = vec_from_floats(mesh->triangles.vertices), high = low;
    double furthest_squared = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vector corner = vec_from_floats(mesh->triangles.vertices + 3 * i);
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

salvo_status shape_mesh_kept_as(const struct shape_maker *maker, const struct mesh_source *source,
                                bool is_lean, salvo_shape **shape) {
    TRY(check_source(maker->error, source));
    struct mesh *mesh = memory_new(maker->allocator, 1, sizeof *mesh);
    if (!mesh) return error_out_of_memory(maker->error);
    salvo_status status = build_mesh(maker->allocator, mesh, source, is_lean)
                              ? shape_new(maker, measure_mesh(mesh), shape)
                              : error_out_of_memory(maker->error);
    if (status != SALVO_OK) mesh_free(maker->allocator, mesh);
    return status;
}

salvo_status shape_mesh_from_source(const struct shape_maker *maker, const struct mesh_source *source,
                                    salvo_shape **shape) {
    return shape_mesh_kept_as(maker, source, source->triangle_count > MOST_PACKED_TRIANGLES, shape);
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
