/* The convex primitives that every shape is made of, and signed distances to them. */
#ifndef SALVO_GEOMETRY_SHAPES_PRIMITIVE_H
#define SALVO_GEOMETRY_SHAPES_PRIMITIVE_H

#include "geometry/shapes/shape_type.h"

/* A convex shape, or one triangle of a mesh or heightfield, whose kind is SHAPE_MESH. */
struct primitive {
    enum shape_kind kind;
    double radius;
    const salvo_shape *shape; /* NULL for a triangle. A sphere needs it only against a hull. */
    vector a, b, c, normal;   /* Only of a triangle. */
};

/* Only for a convex shape. */
static inline void primitive_of_shape(const salvo_shape *shape, struct primitive *primitive) {
    primitive->kind = shape->kind;
    primitive->radius = shape->radius;
    primitive->shape = shape;
}

/* A bit for each of the edges ab, bc and ca that the point is beyond, seen along the normal. */
static inline unsigned edges_passed(const struct primitive *triangle, vector point) {
    vector a = vec_sub(triangle->a, point), b = vec_sub(triangle->b, point), c = vec_sub(triangle->c, point);
    unsigned ab = vec_dot(vec_cross(a, vec_sub(b, a)), triangle->normal) < 0;
    unsigned bc = vec_dot(vec_cross(b, vec_sub(c, b)), triangle->normal) < 0;
    unsigned ca = vec_dot(vec_cross(c, vec_sub(a, c)), triangle->normal) < 0;
    return ab | bc << 1 | ca << 2;
}

static inline bool is_round(const struct primitive *primitive) {
    return primitive->kind == SHAPE_SPHERE || primitive->kind == SHAPE_CAPSULE;
}

ALWAYS_INLINE static inline void separate_from_round(const struct primitive *primitive, vector point,
                                                     struct separation *separation) {
    vector offset = point, along = vec_zero();
    if (primitive->kind == SHAPE_CAPSULE) {
        vector a = primitive->shape->as.ends.a, b = primitive->shape->as.ends.b;
        offset = offset_from_segment(a, b, point);
        along = vec_sub(b, a);
    }
    separate_from_axis(point, offset, along, primitive->radius, separation);
}

/* Its corners, without its radius. Not for a plane. */
void primitive_hull(const struct primitive *primitive, struct hull *hull);
/* How deep a point can be in it. */
double primitive_half_thickness(const struct primitive *primitive);

/* The point is passed by address: copying a vector that was only just stored defeats store forwarding. */
void separate_point(const struct primitive *primitive, const vector *place, struct separation *separation);
/* The same, for a caller that has the result of edges_passed. */
void separate_from_triangle(const struct primitive *triangle, const vector *place, unsigned passed,
                            struct separation *separation);
void separate_hull(const struct primitive *primitive, const struct hull *hull, struct separation *separation);

#endif
