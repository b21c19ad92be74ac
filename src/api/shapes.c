/* Shapes. The engine keeps a reference to each, so that it can free those that the host never releases. */
#include "api/api.h"
#include "geometry/shapes/compound.h"
#include "geometry/shapes/convex.h"
#include "geometry/shapes/heightfield.h"
#include "geometry/shapes/mesh.h"
#include "geometry/shapes/polyhedron.h"
#include "script/runtime/files.h"

void api_sweep_shapes(salvo_engine *engine) {
    salvo_shape **shapes = engine->host_shapes.items;
    size_t kept = 0;
    /* Newest first, because a compound that goes lets go of its parts. */
    for (size_t i = engine->host_shapes.count; i-- > 0;) {
        if (shapes[i]->references > 1) continue;
        shape_release(shapes[i]);
        shapes[i] = NULL;
    }
    for (size_t i = 0; i < engine->host_shapes.count; i++)
        if (shapes[i]) shapes[kept++] = shapes[i];
    engine->host_shapes.count = engine->host_shapes_kept = kept;
}

static salvo_status begin(salvo_engine *engine, salvo_shape **shape, bool is_large,
                          struct shape_maker *maker) {
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, (void *)shape, "shape"));
    *shape = NULL;
    if (is_large || engine->host_shapes.count > 2 * engine->host_shapes_kept) api_sweep_shapes(engine);
    *maker = catalog_shape_maker(&engine->catalog);
    if (array_reserve(&engine->def.allocator, &engine->host_shapes, engine->host_shapes.count + 1))
        return SALVO_OK;
    return error_out_of_memory(&engine->catalog.error);
}

static salvo_status finish(salvo_engine *engine, salvo_shape **shape, salvo_status status) {
    if (status == SALVO_OK) engine->host_shapes.items[engine->host_shapes.count++] = shape_retain(*shape);
    return status;
}

static salvo_status make_convex(salvo_engine *engine, salvo_shape_part description, salvo_shape **shape) {
    struct shape_maker maker;
    TRY(begin(engine, shape, false, &maker));
    return finish(engine, shape, shape_convex(&maker, &description, shape));
}

salvo_status salvo_shape_sphere(salvo_engine *engine, double radius, salvo_shape **shape) {
    HOST_ENTRY(engine, salvo_shape_sphere(engine, radius, shape));
    return make_convex(engine, (salvo_shape_part){SALVO_SHAPE_SPHERE, .radius = radius}, shape);
}

salvo_status salvo_shape_capsule(salvo_engine *engine, salvo_vec3 a, salvo_vec3 b, double radius,
                                 salvo_shape **shape) {
    HOST_ENTRY(engine, salvo_shape_capsule(engine, a, b, radius, shape));
    return make_convex(engine, (salvo_shape_part){SALVO_SHAPE_CAPSULE, .a = a, .b = b, .radius = radius},
                       shape);
}

salvo_status salvo_shape_box(salvo_engine *engine, salvo_vec3 size, salvo_shape **shape) {
    HOST_ENTRY(engine, salvo_shape_box(engine, size, shape));
    return make_convex(engine, (salvo_shape_part){SALVO_SHAPE_BOX, .size = size}, shape);
}

salvo_status salvo_shape_plane(salvo_engine *engine, salvo_vec3 normal, salvo_shape **shape) {
    HOST_ENTRY(engine, salvo_shape_plane(engine, normal, shape));
    return make_convex(engine, (salvo_shape_part){SALVO_SHAPE_PLANE, .normal = normal}, shape);
}

salvo_status salvo_shape_mesh(salvo_engine *engine, const float *vertices, size_t vertex_count,
                              const uint32_t *indices, size_t triangle_count, salvo_shape **shape) {
    return salvo_shape_mesh_with_materials(engine, vertices, vertex_count, indices, triangle_count, NULL,
                                           shape);
}

salvo_status salvo_shape_mesh_with_materials(salvo_engine *engine, const float *vertices, size_t vertex_count,
                                             const uint32_t *indices, size_t triangle_count,
                                             const char *const *materials, salvo_shape **shape) {
    HOST_ENTRY(engine, salvo_shape_mesh_with_materials(engine, vertices, vertex_count, indices,
                                                       triangle_count, materials, shape));
    struct shape_maker maker;
    TRY(begin(engine, shape, true, &maker));
    TRY(api_check_pointer(engine, vertices, "vertices"));
    TRY(api_check_pointer(engine, indices, "indices"));
    struct mesh_source source = {vertices, vertex_count, indices, triangle_count, NULL};
    return finish(engine, shape, shape_mesh_with_materials(&maker, source, materials, shape));
}

salvo_status salvo_shape_load_mesh(salvo_engine *engine, const char *obj_path, salvo_shape **shape) {
    HOST_ENTRY(engine, salvo_shape_load_mesh(engine, obj_path, shape));
    struct shape_maker maker;
    TRY(begin(engine, shape, true, &maker));
    TRY(api_check_pointer(engine, obj_path, "obj_path"));
    return finish(engine, shape, file_load_mesh(engine, obj_path, shape));
}

salvo_status salvo_shape_compound(salvo_engine *engine, const salvo_compound_part *parts, size_t part_count,
                                  salvo_shape **shape) {
    return salvo_shape_compound_with_materials(engine, parts, part_count, NULL, shape);
}

salvo_status salvo_shape_compound_with_materials(salvo_engine *engine, const salvo_compound_part *parts,
                                                 size_t part_count, const char *const *materials,
                                                 salvo_shape **shape) {
    HOST_ENTRY(engine, salvo_shape_compound_with_materials(engine, parts, part_count, materials, shape));
    struct shape_maker maker;
    TRY(begin(engine, shape, false, &maker));
    TRY(api_check_pointer(engine, parts, "parts"));
    return finish(engine, shape, shape_compound_with_materials(&maker, parts, materials, part_count, shape));
}

salvo_status salvo_shape_hull(salvo_engine *engine, const salvo_vec3 *points, size_t point_count,
                              salvo_shape **shape) {
    HOST_ENTRY(engine, salvo_shape_hull(engine, points, point_count, shape));
    struct shape_maker maker;
    TRY(begin(engine, shape, false, &maker));
    TRY(api_check_pointer(engine, points, "points"));
    return finish(engine, shape, shape_hull(&maker, points, point_count, shape));
}

salvo_status salvo_shape_heightfield(salvo_engine *engine, const salvo_heightfield_def *def,
                                     salvo_shape **shape) {
    HOST_ENTRY(engine, salvo_shape_heightfield(engine, def, shape));
    struct shape_maker maker;
    TRY(begin(engine, shape, true, &maker));
    TRY(api_check_pointer(engine, def, "def"));
    salvo_heightfield_def whole = salvo_heightfield_def_default();
    TRY(api_read_def(maker.error, def, &whole, sizeof whole));
    return finish(engine, shape, shape_heightfield(&maker, &whole, shape));
}

const salvo_heightfield_def *salvo_shape_heights(const salvo_shape *shape) {
    return shape && shape->kind == SHAPE_HEIGHTFIELD ? &shape->as.heightfield->def : NULL;
}

void salvo_shape_release(salvo_shape *shape) {
    shape_release(shape);
}

const float *salvo_shape_triangles(const salvo_shape *shape, size_t *triangle_count) {
    size_t count = 0;
    const float *triangles = shape ? shape_triangles(shape, &count) : NULL;
    if (triangle_count) *triangle_count = triangles ? count : 0;
    return triangles;
}

bool salvo_shape_part_at(const salvo_shape *shape, size_t index, salvo_shape_part *part) {
    if (!shape || !part) return false;
    bool is_compound = shape->kind == SHAPE_COMPOUND;
    if (index >= (is_compound ? shape->as.compound->parts.count : 1)) return false;
    *part = (salvo_shape_part){.rotation.w = 1};
    if (is_compound) {
        const struct compound_part *placed = &shape->as.compound->parts.items[index];
        part->position = placed->pose.position;
        part->rotation = placed->pose.rotation;
        shape = placed->shape;
    }
    part->shape = shape;
    shape_describe(shape, part);
    return true;
}
