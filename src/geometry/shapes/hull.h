/* The convex hull of a few corners. */
#ifndef SALVO_GEOMETRY_SHAPES_HULL_H
#define SALVO_GEOMETRY_SHAPES_HULL_H

#include "geometry/shapes/separation.h"

enum {
    MAX_CORNERS = 8,
    MAX_EDGE_DIRECTIONS = 8
};

/* Hulls nearer than this may overlap. */
#define APART 1e-9

struct polyhedron;

/* Each edge is a pair of corner numbers. Of edges that are parallel, only one need be listed. */
struct hull_topology {
    int corner_count, edge_count;
    uint8_t edges[MAX_EDGE_DIRECTIONS][2];
    const struct polyhedron *polyhedron; /* If the corners are only those of a box around this. */
};

struct hull {
    int count;
    const struct hull_topology *topology;
    vector corners[MAX_CORNERS];
};

vector polyhedron_lowest_corner(const struct hull *box, vector direction);

/* The corner that is furthest against the direction. */
static inline vector hull_lowest_corner(const struct hull *hull, vector direction) {
    if (hull->topology->polyhedron) return polyhedron_lowest_corner(hull, direction);
    int lowest = 0;
    double least = vec_dot(hull->corners[0], direction);
    for (int i = 1; i < hull->count; i++) {
        double height = vec_dot(hull->corners[i], direction);
        lowest = height < least ? i : lowest;
        least = lesser(height, least);
    }
    return hull->corners[lowest];
}

/* Whether three corners or more are furthest along a unit normal. */
bool hull_has_face(const struct hull *hull, vector normal);
/* The normal points from `fixed` to `hull`, and the point is on `fixed`. It does not set `on_face`. */
void hull_separate(const struct hull *hull, const struct hull *fixed, struct separation *separation);

#endif
