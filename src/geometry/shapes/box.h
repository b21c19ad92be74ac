/* A box about the origin. */
#ifndef SALVO_GEOMETRY_SHAPES_BOX_H
#define SALVO_GEOMETRY_SHAPES_BOX_H

#include "geometry/shapes/shape_type.h"

/* Each bit of a corner's number is an axis. */
static void box_corners(const salvo_shape *shape, vector corners[MAX_CORNERS]) {
    vector half = shape->as.half_size;
    for (int i = 0; i < 8; i++)
        corners[i] = vec(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
}

static double box_half_thickness(const salvo_shape *shape) {
    vector half = shape->as.half_size;
    return lesser(half.x, lesser(half.y, half.z));
}

static void box_separate_point(const salvo_shape *shape, const vector *place, struct separation *separation) {
    vector half = shape->as.half_size, point = *place;
    vector beyond = vec_sub(vec_abs(point), half);
    if ((beyond.x > 0) + (beyond.y > 0) + (beyond.z > 0) > 1) {
        vector nearest = vec_max(vec_negate(half), vec_min(point, half));
        if (separate_by_offset(point, vec_sub(point, nearest), 0, separation)) return;
    }
    double gap = greater(beyond.x, greater(beyond.y, beyond.z));
    vector normal = gap == beyond.y   ? vec(0, copysign(1, point.y), 0)
                    : gap == beyond.x ? vec(copysign(1, point.x), 0, 0)
                                      : vec(0, 0, copysign(1, point.z));
    set_separation(separation, point, normal, gap, true);
}

static bool box_is_face_normal(const salvo_shape *shape, vector normal) {
    (void)shape;
    return vec_largest_magnitude(normal) > 1 - 1e-12;
}

static const struct shape_type box_type = {
    .name = "box",
    .kind = SHAPE_BOX,
    .public_type = SALVO_SHAPE_BOX,
    .dimensions = {DIMENSION_SIZE},
    .topology = {.corner_count = 8, .edge_count = 3, .edges = {{0, 1}, {0, 2}, {0, 4}}},
    .corners = box_corners,
    .half_thickness = box_half_thickness,
    .separate_point = box_separate_point,
    .is_face_normal = box_is_face_normal,
};

#endif
