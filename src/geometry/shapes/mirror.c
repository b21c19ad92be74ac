#include "geometry/shapes/mirror.h"

#include "geometry/shapes/compound.h"
#include "geometry/shapes/convex.h"
#include "geometry/shapes/polyhedron.h"

static vector mirrored(vector point) {
    return vec(point.x, point.y, -point.z);
}

static salvo_status mirror_hull(const struct shape_maker *maker, const struct polyhedron *solid,
                                salvo_shape **image) {
    size_t count = solid->points.count;
    vector *points = memory_new(maker->allocator, count, sizeof *points);
    if (!points) return error_out_of_memory(maker->error);
    for (size_t i = 0; i < count; i++)
        points[i] = mirrored(solid->points.items[i]);
    salvo_status status = shape_hull(maker, points, count, image);
    memory_free(maker->allocator, points, count, sizeof *points);
    return status;
}

static salvo_status mirror_part(const struct shape_maker *maker, const salvo_shape *shape,
                                salvo_shape **image) {
    if (shape->kind == SHAPE_HULL) return mirror_hull(maker, shape->as.polyhedron, image);
    salvo_shape_part description = {0};
    shape_describe(shape, &description);
    /* Only its ends can make a convex shape differ from its mirror image. */
    if (description.a.z != 0 || description.b.z != 0) {
        description.a = mirrored(description.a);
        description.b = mirrored(description.b);
        return shape_convex(maker, &description, image);
    }
    *image = shape_retain(shape);
    return SALVO_OK;
}

salvo_status shape_mirror(const struct shape_maker *maker, const salvo_shape *shape, salvo_shape **image) {
    if (shape->kind != SHAPE_COMPOUND) return mirror_part(maker, shape, image);
    size_t count = shape->as.compound->parts.count;
    salvo_compound_part *parts = memory_new(maker->allocator, count, sizeof *parts);
    if (!parts) return error_out_of_memory(maker->error);
    salvo_status status = SALVO_OK;
    for (size_t i = 0; i < count && status == SALVO_OK; i++) {
        const struct compound_part *part = &shape->as.compound->parts.items[i];
        quaternion turn = part->pose.rotation;
        salvo_shape *part_image = NULL;
        status = mirror_part(maker, part->shape, &part_image);
        parts[i] = (salvo_compound_part){
            part_image, mirrored(part->pose.position), {-turn.x, -turn.y, turn.z, turn.w}, NULL};
    }
    if (status == SALVO_OK) status = shape_compound(maker, parts, count, image);
    for (size_t i = 0; i < count; i++)
        shape_release((salvo_shape *)parts[i].shape);
    memory_free(maker->allocator, parts, count, sizeof *parts);
    return status;
}
