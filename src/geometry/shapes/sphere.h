/* A sphere about the origin. Sweeps measure it directly, in separate_point. */
#ifndef SALVO_GEOMETRY_SHAPES_SPHERE_H
#define SALVO_GEOMETRY_SHAPES_SPHERE_H

#include "geometry/shapes/shape_type.h"

static void sphere_corners(const salvo_shape *shape, vector corners[MAX_CORNERS]) {
    (void)shape;
    corners[0] = vec_zero();
}

static const struct shape_type sphere_type = {
    .name = "sphere",
    .kind = SHAPE_SPHERE,
    .public_type = SALVO_SHAPE_SPHERE,
    .dimensions = {DIMENSION_RADIUS},
    .topology = {.corner_count = 1},
    .corners = sphere_corners,
};

#endif
