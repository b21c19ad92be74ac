/* The shape that salvo.hull makes: a convex solid with any number of corners.
 *
 * Sweeps carry only the eight corners of a box around it, as a `struct hull` whose topology points here. What
 * merely bounds a motion uses those, and the true corners are found from them: see polyhedron_frame.h. */
#ifndef SALVO_GEOMETRY_SHAPES_POLYHEDRON_H
#define SALVO_GEOMETRY_SHAPES_POLYHEDRON_H

#include "geometry/shapes/hull.h"
#include "geometry/shapes/shape.h"

#define MAX_HULL_POINTS 1024

struct polyhedron_face {
    vector normal;
    double offset; /* Of its plane along the normal. */
    uint16_t corners[3];
};

struct polyhedron_edge {
    uint16_t corners[2], faces[2];
};

struct polyhedron {
    struct hull_topology box;
    vector low, size; /* Of the box. Corners and planes are measured from `low`. */
    double half_thickness;
    ARRAY(vector) points; /* As given, for a save. */
    ARRAY(vector) corners;
    ARRAY(struct polyhedron_face) faces;
    ARRAY(struct polyhedron_edge) edges; /* Not those between faces in one plane. */
    ARRAY(float) triangles;              /* For drawing: nine floats a face. */
};

/* Checks and copies the points, and makes a shape with one reference. */
salvo_status shape_hull(const struct shape_maker *maker, const vector *points, size_t count,
                        salvo_shape **shape);

#endif
