#include "geometry/shapes/compound.h"
#include "geometry/shapes/mesh.h"

/* More than any tolerance of a sweep. */
#define SWEPT_BOX_MARGIN 1e-4

salvo_status shape_new(const struct shape_maker *maker, salvo_shape model, salvo_shape **shape) {
    salvo_shape *made = memory_new(maker->allocator, 1, sizeof *made);
    if (!made) return error_out_of_memory(maker->error);
    *made = model;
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

static vector vec_all(double value) {
    return vec(value, value, value);
}

/* A sphere is a capsule with both ends at the origin. */
static salvo_status make_round(const struct shape_maker *maker, enum shape_kind kind, vector a, vector b,
                               double radius, salvo_shape **shape) {
    if (!(radius > 0 && radius <= MAX_MAGNITUDE))
        return error_set(maker->error, SALVO_ERROR_ARGUMENT, "radius must be above 0 and at most %g, not %g",
                         MAX_MAGNITUDE, radius);
    radius = greater(radius, MIN_HALF_THICKNESS);
    salvo_shape model = {.kind = kind, .radius = radius, .as.capsule = {a, b}};
    model.reach = greater(vec_length(a), vec_length(b)) + radius;
    shape_set_bounds(&model, vec_sub(vec_min(a, b), vec_all(radius)),
                     vec_add(vec_max(a, b), vec_all(radius)));
    return shape_new(maker, model, shape);
}

salvo_status shape_sphere(const struct shape_maker *maker, double radius, salvo_shape **shape) {
    return make_round(maker, SHAPE_SPHERE, vec_zero(), vec_zero(), radius, shape);
}

salvo_status shape_capsule(const struct shape_maker *maker, vector a, vector b, double radius,
                           salvo_shape **shape) {
    TRY(shape_check_vector(maker, "a", a));
    TRY(shape_check_vector(maker, "b", b));
    return make_round(maker, SHAPE_CAPSULE, a, b, radius, shape);
}

salvo_status shape_box(const struct shape_maker *maker, vector size, salvo_shape **shape) {
    TRY(shape_check_vector(maker, "size", size));
    if (size.x <= 0 || size.y <= 0 || size.z <= 0)
        return error_set(maker->error, SALVO_ERROR_ARGUMENT,
                         "size must be above 0 on every axis, not (%g, %g, %g)", size.x, size.y, size.z);
    vector half = vec_max(vec_scale(size, 0.5), vec_all(MIN_HALF_THICKNESS));
    salvo_shape model = {.kind = SHAPE_BOX, .as.half_size = half, .extent = half, .reach = vec_length(half)};
    return shape_new(maker, model, shape);
}

salvo_status shape_plane(const struct shape_maker *maker, vector normal, salvo_shape **shape) {
    TRY(shape_check_vector(maker, "normal", normal));
    normal = vec_unit_or(normal, vec_zero());
    if (vec_is_zero(normal)) return error_set(maker->error, SALVO_ERROR_ARGUMENT, "normal must not be zero");
    return shape_new(maker, (salvo_shape){.kind = SHAPE_PLANE, .as.normal = normal, .reach = INFINITY},
                     shape);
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
    if (shape->kind == SHAPE_MESH) mesh_free(&allocator, shape->as.mesh);
    if (shape->kind == SHAPE_COMPOUND) compound_free(&allocator, shape->as.compound);
    memory_free(&allocator, shape, 1, sizeof *shape);
}

bool shape_can_fly(const salvo_shape *shape) {
    if (shape->kind == SHAPE_COMPOUND) return shape->as.compound->can_fly;
    return shape->kind != SHAPE_PLANE && shape->kind != SHAPE_MESH;
}

vector shape_turned_extent(const salvo_shape *shape, quaternion rotation) {
    if (shape->kind == SHAPE_SPHERE || quat_is_identity(rotation)) return shape->extent;
    if (shape->kind == SHAPE_CAPSULE) {
        vector half = quat_rotate(rotation, vec_sub(shape->as.capsule.b, shape->center));
        return vec_add(vec_abs(half), vec_all(shape->radius));
    }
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
