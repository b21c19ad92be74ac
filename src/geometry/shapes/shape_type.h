/* What differs between types of shape. Each that a few dimensions define has a header here, listed in
 * convex.c. */
#ifndef SALVO_GEOMETRY_SHAPES_SHAPE_TYPE_H
#define SALVO_GEOMETRY_SHAPES_SHAPE_TYPE_H

#include "geometry/shapes/hull.h"
#include "geometry/shapes/shape.h"

/* An argument of a convex shape: a field of salvo_shape_part in C, and a positional argument in Lua. A type
 * may have a radius, and one of: both ends, a size or a normal. */
enum dimension {
    DIMENSION_NONE,
    DIMENSION_RADIUS, /* Kept in `radius`. */
    DIMENSION_A,      /* In `as.ends`, as is the next. */
    DIMENSION_B,
    DIMENSION_SIZE,  /* In `as.half_size`. The shape must be symmetric in z: see shape_mirror. */
    DIMENSION_NORMAL /* In `as.normal`. */
};

enum {
    MAX_DIMENSIONS = 3
};

struct shape_type {
    const char *name; /* Lua's shape.kind, and the function that makes one. */
    enum shape_kind kind;
    salvo_shape_type public_type;

    /* A convex shape is the hull of its corners, grown by its radius. A plane has no corners. */
    enum dimension dimensions[MAX_DIMENSIONS + 1];
    struct hull_topology topology;
    void (*corners)(const salvo_shape *shape, vector corners[MAX_CORNERS]);

    /* The rest may be NULL. */

    /* The radius of a ball that fits inside the hull. NULL for a hull with no volume. */
    double (*half_thickness)(const salvo_shape *shape);
    /* Shortcuts for what is otherwise worked out from the corners. */
    void (*separate_point)(const salvo_shape *shape, const vector *point, struct separation *separation);
    bool (*is_face_normal)(const salvo_shape *shape, vector normal);
    vector (*turned_extent)(const salvo_shape *shape, quaternion rotation);
    const float *(*triangles)(const salvo_shape *shape, size_t *count); /* See shape_triangles. */
    /* Frees what `as` points to. */
    void (*free_contents)(salvo_shape *shape);
};

#endif
