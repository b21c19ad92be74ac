/* A segment with a radius. */
#ifndef SALVO_GEOMETRY_SHAPES_CAPSULE_H
#define SALVO_GEOMETRY_SHAPES_CAPSULE_H

#include "geometry/shapes/shape_type.h"

static void capsule_corners(const salvo_shape *shape, vector corners[MAX_CORNERS]) {
    corners[0] = shape->as.ends.a;
    corners[1] = shape->as.ends.b;
}

static vector capsule_turned_extent(const salvo_shape *shape, quaternion rotation) {
    vector half = quat_rotate(rotation, vec_sub(shape->as.ends.b, shape->center));
    return vec_add(vec_abs(half), vec_all(shape->radius));
}

static const struct shape_type capsule_type = {
    .name = "capsule",
    .kind = SHAPE_CAPSULE,
    .public_type = SALVO_SHAPE_CAPSULE,
    .dimensions = {DIMENSION_A, DIMENSION_B, DIMENSION_RADIUS},
    .topology = {.corner_count = 2, .edge_count = 1, .edges = {{0, 1}}},
    .corners = capsule_corners,
    .turned_extent = capsule_turned_extent,
};

#endif
