/* Designers draw a projectile's shape with forward along +z, and it flies along -z. */
#include "geometry/shapes/compound.h"

static vector mirrored(vector point) {
    return vec(point.x, point.y, -point.z);
}

static salvo_status mirror_part(const struct shape_maker *maker, const salvo_shape *shape,
                                salvo_shape **image) {
    if (shape->kind == SHAPE_CAPSULE)
        return shape_capsule(maker, mirrored(shape->as.capsule.a), mirrored(shape->as.capsule.b),
                             shape->radius, image);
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
        salvo_shape *piece = NULL;
        status = mirror_part(maker, part->shape, &piece);
        parts[i] = (salvo_compound_part){
            piece, mirrored(part->pose.position), {-turn.x, -turn.y, turn.z, turn.w}, NULL};
    }
    if (status == SALVO_OK) status = shape_compound(maker, parts, count, image);
    for (size_t i = 0; i < count; i++)
        shape_release((salvo_shape *)parts[i].shape);
    memory_free(maker->allocator, parts, count, sizeof *parts);
    return status;
}
