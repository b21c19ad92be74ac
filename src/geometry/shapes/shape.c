#include "geometry/shapes/shape.h"

#include "geometry/shapes/shape_type.h"

/* More than any tolerance of a sweep. */
#define SWEPT_BOX_MARGIN 1e-4

salvo_status shape_new(const struct shape_maker *maker, salvo_shape model, salvo_shape **shape) {
    salvo_shape *made = memory_new(maker->allocator, 1, sizeof *made);
    if (!made) return error_out_of_memory(maker->error);
    *made = model;
    made->kind = model.type->kind;
    made->references = 1;
    made->allocator = *maker->allocator;
    *shape = made;
    return SALVO_OK;
}

salvo_status shape_check_vector(const struct shape_maker *maker, const char *name, vector value) {
    if (fabs(value.x) <= MAX_MAGNITUDE && fabs(value.y) <= MAX_MAGNITUDE && fabs(value.z) <= MAX_MAGNITUDE)
        return SALVO_OK;
    return error_set(maker->error, SALVO_ERROR_ARGUMENT, "%s must be finite and within %g, not (%g, %g, %g)",
                     name, MAX_MAGNITUDE, value.x, value.y, value.z);
}

void shape_set_bounds(salvo_shape *shape, vector low, vector high) {
    shape->center = vec_scale(vec_add(low, high), 0.5);
    shape->extent = vec_scale(vec_sub(high, low), 0.5);
}

salvo_shape *shape_retain(const salvo_shape *shape) {
    /* The count is not part of what is constant about a shape. */
    salvo_shape *held = (salvo_shape *)shape;
    if (held) held->references++;
    return held;
}

void shape_release(salvo_shape *shape) {
    if (!shape || --shape->references > 0) return;
    salvo_allocator allocator = shape->allocator;
    if (shape->type->free_contents) shape->type->free_contents(shape);
    memory_free(&allocator, shape, 1, sizeof *shape);
}

const float *shape_triangles(const salvo_shape *shape, size_t *count) {
    *count = 0;
    return shape->type->triangles ? shape->type->triangles(shape, count) : NULL;
}

vector shape_turned_extent(const salvo_shape *shape, quaternion rotation) {
    if (shape->kind == SHAPE_SPHERE || quat_is_identity(rotation)) return shape->extent;
    if (shape->type->turned_extent) return shape->type->turned_extent(shape, rotation);
    vector x = vec_abs(quat_rotate(rotation, vec(shape->extent.x, 0, 0)));
    vector y = vec_abs(quat_rotate(rotation, vec(0, shape->extent.y, 0)));
    vector z = vec_abs(quat_rotate(rotation, vec(0, 0, shape->extent.z)));
    return vec_add(x, vec_add(y, z));
}

static vector lowest_corner(vector start, vector velocity, vector acceleration, double duration) {
    return vec(lowest_height(start.x, velocity.x, acceleration.x, duration),
               lowest_height(start.y, velocity.y, acceleration.y, duration),
               lowest_height(start.z, velocity.z, acceleration.z, duration));
}

struct box shape_swept_box(const salvo_shape *shape, const struct motion *motion, double duration) {
    vector low = vec_negate(shape->extent), high = shape->extent;
    if (shape->kind != SHAPE_SPHERE) {
        vector center = quat_rotate(motion->rotation, shape->center);
        /* A turn moves no part further than its arc, nor beyond the reach. */
        double swing = vec_length(motion->spin) * duration * shape->reach;
        vector extent = vec_add(shape_turned_extent(shape, motion->rotation), vec_all(swing));
        low = vec_max(vec_sub(center, extent), vec_all(-shape->reach));
        high = vec_min(vec_add(center, extent), vec_all(shape->reach));
    }
    const struct arc *arc = &motion->arc;
    low = lowest_corner(vec_add(arc->position, low), arc->velocity, arc->acceleration, duration);
    high = vec_negate(lowest_corner(vec_negate(vec_add(arc->position, high)), vec_negate(arc->velocity),
                                    vec_negate(arc->acceleration), duration));
    return box_around(low, high, SWEPT_BOX_MARGIN);
}
