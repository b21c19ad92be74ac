/* Finds the triangles of the convex hull of points on a grid. The arithmetic is exact, so repeated points and
 * those in one line or plane need no tolerance. */
#ifndef SALVO_GEOMETRY_SHAPES_WRAP_H
#define SALVO_GEOMETRY_SHAPES_WRAP_H

#include "geometry/math/vector.h"

/* Coordinates are from 0 to about 2 to this power. */
#define WRAP_BITS 30

struct wrap_point {
    int64_t x, y, z;
    int number; /* Free for the caller once the wrap is done. */
};

struct wrap_face {
    int corners[3];    /* Anticlockwise from outside. */
    int neighbours[3]; /* Across the edge from each corner to the next. */
    int64_t normal[3];
    bool is_live, is_seen;
    int number; /* For the caller. */
};

/* A hull has fewer than two faces a point, and adding a point makes at most one more for each. */
static inline size_t wrap_capacity(size_t point_count) {
    return 3 * point_count;
}

/* `faces` has wrap_capacity zeroed entries, and the hull is those that end up live. False if the points are
 * all in one plane. */
bool wrap_points(struct wrap_point *points, int count, struct wrap_face *faces);

#endif
