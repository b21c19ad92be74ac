/* A plane through the origin, solid behind its normal. */
#ifndef SALVO_GEOMETRY_SHAPES_PLANE_H
#define SALVO_GEOMETRY_SHAPES_PLANE_H

#include "geometry/shapes/shape_type.h"

static double plane_half_thickness(const salvo_shape *shape) {
    (void)shape;
    return INFINITY;
}

static void plane_separate_point(const salvo_shape *shape, const vector *point,
                                 struct separation *separation) {
    set_separation(separation, *point, shape->as.normal, vec_dot(*point, shape->as.normal), true);
}

static const struct shape_type plane_type = {
    .name = "plane",
    .kind = SHAPE_PLANE,
    .public_type = SALVO_SHAPE_PLANE,
    .dimensions = {DIMENSION_NORMAL},
    .half_thickness = plane_half_thickness,
    .separate_point = plane_separate_point,
};

#endif
