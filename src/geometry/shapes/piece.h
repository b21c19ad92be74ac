/* The convex pieces that every shape is made of, and signed distances to them. */
#ifndef SALVO_GEOMETRY_SHAPES_PIECE_H
#define SALVO_GEOMETRY_SHAPES_PIECE_H

#include "geometry/shapes/shape.h"

enum {
    MAX_CORNERS = 8
};

/* A sphere or box about the origin, a capsule, a plane through the origin, or one triangle of a mesh. */
struct piece {
    enum shape_kind kind;
    double radius;
    vector a, b, c; /* A capsule's ends or a triangle's corners. A box's half size is `a`. */
    vector normal;  /* Of a plane or triangle. */
};

/* The convex hull of 1, 2, 3 or 8 corners. In a box, each bit of a corner's number is an axis. */
struct hull {
    int count;
    vector corners[MAX_CORNERS];
};

/* The piece lies behind the plane through `point` with this normal, and the other thing is `gap` in front. */
struct separation {
    double gap;
    vector normal, point;
    bool on_face; /* As opposed to an edge, a corner or a curved surface. */
};

/* Not for a mesh or compound. */
static inline void piece_of_shape(const salvo_shape *shape, struct piece *piece) {
    piece->kind = shape->kind;
    piece->radius = shape->radius;
    piece->a = shape->kind == SHAPE_BOX ? shape->as.half_size : shape->as.capsule.a;
    piece->b = shape->as.capsule.b;
    piece->normal = shape->as.normal;
}

/* A bit for each of the edges ab, bc and ca that the point is beyond, seen along the normal. */
static inline unsigned edges_passed(const struct piece *triangle, vector point) {
    vector a = vec_sub(triangle->a, point), b = vec_sub(triangle->b, point), c = vec_sub(triangle->c, point);
    unsigned ab = vec_dot(vec_cross(a, vec_sub(b, a)), triangle->normal) < 0;
    unsigned bc = vec_dot(vec_cross(b, vec_sub(c, b)), triangle->normal) < 0;
    unsigned ca = vec_dot(vec_cross(c, vec_sub(a, c)), triangle->normal) < 0;
    return ab | bc << 1 | ca << 2;
}

/* Its corners, without its radius. Not for a plane. */
void piece_hull(const struct piece *piece, struct hull *hull);
/* How deep a point can be in it. */
double piece_half_thickness(const struct piece *piece);

/* The point goes by address, because a copy of what was only just computed stalls the processor. */
void separate_point(const struct piece *piece, const vector *place, struct separation *separation);
/* The same, for a caller that has the result of edges_passed. */
void separate_from_triangle(const struct piece *triangle, const vector *place, unsigned passed,
                            struct separation *separation);
void separate_hull(const struct piece *piece, const struct hull *hull, struct separation *separation);

#endif
