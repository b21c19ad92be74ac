#include "geometry/shapes/convex.h"

#include "geometry/shapes/box.h"
#include "geometry/shapes/capsule.h"
#include "geometry/shapes/plane.h"
#include "geometry/shapes/sphere.h"

/* A row here also gives Lua its function. */
static const struct shape_type *const convex_types[] = {
    &sphere_type,
    &capsule_type,
    &box_type,
    &plane_type,
};

const struct shape_type *convex_type_at(size_t index) {
    return index < COUNT_OF(convex_types) ? convex_types[index] : NULL;
}

static salvo_status set_radius(const struct shape_maker *maker, double radius, salvo_shape *model) {
    if (!(radius > 0 && radius <= MAX_MAGNITUDE))
        return error_set(maker->error, SALVO_ERROR_ARGUMENT, "radius must be above 0 and at most %g, not %g",
                         MAX_MAGNITUDE, radius);
    model->radius = greater(radius, MIN_HALF_THICKNESS);
    return SALVO_OK;
}

static salvo_status set_size(const struct shape_maker *maker, vector size, salvo_shape *model) {
    TRY(shape_check_vector(maker, "size", size));
    if (size.x <= 0 || size.y <= 0 || size.z <= 0)
        return error_set(maker->error, SALVO_ERROR_ARGUMENT,
                         "size must be above 0 on every axis, not (%g, %g, %g)", size.x, size.y, size.z);
    model->as.half_size = vec_max(vec_scale(size, 0.5), vec_all(MIN_HALF_THICKNESS));
    return SALVO_OK;
}

static salvo_status set_normal(const struct shape_maker *maker, vector normal, salvo_shape *model) {
    TRY(shape_check_vector(maker, "normal", normal));
    model->as.normal = vec_unit_or(normal, vec_zero());
    if (vec_is_zero(model->as.normal))
        return error_set(maker->error, SALVO_ERROR_ARGUMENT, "normal must not be zero");
    return SALVO_OK;
}

static salvo_status set_dimension(const struct shape_maker *maker, enum dimension dimension,
                                  const salvo_shape_part *description, salvo_shape *model) {
    switch (dimension) {
    case DIMENSION_RADIUS: return set_radius(maker, description->radius, model);
    case DIMENSION_A:
        model->as.ends.a = description->a;
        return shape_check_vector(maker, "a", description->a);
    case DIMENSION_B:
        model->as.ends.b = description->b;
        return shape_check_vector(maker, "b", description->b);
    case DIMENSION_SIZE: return set_size(maker, description->size, model);
    case DIMENSION_NORMAL: return set_normal(maker, description->normal, model);
    case DIMENSION_NONE: break;
    }
    return SALVO_OK;
}

static void measure_corners(salvo_shape *model) {
    vector corners[MAX_CORNERS];
    model->type->corners(model, corners);
    vector low = corners[0], high = low;
    double furthest = 0;
    for (int i = 0; i < model->type->topology.corner_count; i++) {
        low = vec_min(low, corners[i]);
        high = vec_max(high, corners[i]);
        furthest = greater(furthest, vec_length(corners[i]));
    }
    model->reach = furthest + model->radius;
    shape_set_bounds(model, vec_sub(low, vec_all(model->radius)), vec_add(high, vec_all(model->radius)));
}

static salvo_status make_convex(const struct shape_maker *maker, const salvo_shape_part *description,
                                bool keeps_normal, salvo_shape **shape) {
    const struct shape_type *type = NULL;
    for (size_t i = 0; i < COUNT_OF(convex_types); i++)
        if (convex_types[i]->public_type == description->type) type = convex_types[i];
    if (!type)
        return error_set(maker->error, SALVO_ERROR_ARGUMENT, "%d is not a convex type of shape",
                         (int)description->type);
    salvo_shape model = {.type = type, .reach = INFINITY, .can_fly = type->corners != NULL};
    for (const enum dimension *dimension = type->dimensions; *dimension; dimension++) {
        TRY(set_dimension(maker, *dimension, description, &model));
        if (*dimension == DIMENSION_NORMAL && keeps_normal &&
            vec_distance(model.as.normal, description->normal) < 1e-12)
            model.as.normal = description->normal;
    }
    if (type->corners) measure_corners(&model);
    model.is_thin =
        model.radius + (type->half_thickness ? type->half_thickness(&model) : 0) < THIN_HALF_THICKNESS;
    return shape_new(maker, model, shape);
}

salvo_status shape_convex(const struct shape_maker *maker, const salvo_shape_part *description,
                          salvo_shape **shape) {
    return make_convex(maker, description, false, shape);
}

salvo_status shape_convex_as_described(const struct shape_maker *maker, const salvo_shape_part *description,
                                       salvo_shape **shape) {
    return make_convex(maker, description, true, shape);
}

void shape_describe(const salvo_shape *shape, salvo_shape_part *description) {
    description->type = shape->type->public_type;
    for (const enum dimension *dimension = shape->type->dimensions; *dimension; dimension++) {
        switch (*dimension) {
        case DIMENSION_RADIUS: description->radius = shape->radius; break;
        case DIMENSION_A: description->a = shape->as.ends.a; break;
        case DIMENSION_B: description->b = shape->as.ends.b; break;
        case DIMENSION_SIZE: description->size = vec_scale(shape->as.half_size, 2); break;
        case DIMENSION_NORMAL: description->normal = shape->as.normal; break;
        case DIMENSION_NONE: break;
        }
    }
}
