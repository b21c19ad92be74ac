/* A polyhedron that is wherever the corners of its box have been taken. */
#ifndef SALVO_GEOMETRY_SHAPES_POLYHEDRON_FRAME_H
#define SALVO_GEOMETRY_SHAPES_POLYHEDRON_FRAME_H

#include "geometry/shapes/polyhedron.h"

/* Under a spin the box is not quite rigid, so the axes need not be square or of length 1. */
struct polyhedron_frame {
    const struct polyhedron *solid;
    vector origin, x, y, z;
};

static inline struct polyhedron_frame frame_of(const struct hull *box) {
    const struct polyhedron *solid = box->topology->polyhedron;
    const vector *corners = box->corners;
    return (struct polyhedron_frame){solid, corners[0],
                                     vec_scale(vec_sub(corners[1], corners[0]), 1 / solid->size.x),
                                     vec_scale(vec_sub(corners[2], corners[0]), 1 / solid->size.y),
                                     vec_scale(vec_sub(corners[4], corners[0]), 1 / solid->size.z)};
}

/* Its dot product with one of the solid's corners is that corner's height over the origin, along `direction`.
 */
static inline vector frame_slope(const struct polyhedron_frame *frame, vector direction) {
    return vec(vec_dot(frame->x, direction), vec_dot(frame->y, direction), vec_dot(frame->z, direction));
}

/* For two hulls that overlap or nearly so, of which one at least is a polyhedron: raises the separation's gap
 * to the greatest along any axis, and sets its normal to match. */
void polyhedron_find_shallowest(const struct hull *hull, const struct hull *fixed,
                                struct separation *separation);

#endif
