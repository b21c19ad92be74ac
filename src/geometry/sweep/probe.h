/* What is swept against a shape, and what the sweep finds. */
#ifndef SALVO_GEOMETRY_SWEEP_PROBE_H
#define SALVO_GEOMETRY_SWEEP_PROBE_H

#include "geometry/bvh/tree_walker.h"
#include "geometry/shapes/shape.h"

/* A sphere, a point if the radius is 0, or a shape that can fly, whose orientation holds for the sweep. */
struct probe {
    struct arc arc;
    double radius;            /* With a shape: how much the shape is grown. */
    const salvo_shape *shape; /* May be NULL. */
    quaternion rotation;      /* Of the shape. */
    const struct tree_walker *walker;
};

struct contact {
    double time;
    vector point;  /* On the shape's surface, at that time. */
    vector normal; /* Towards the probe. On a two-sided triangle, the side that the probe came from. */
    double gap;    /* From the probe's surface along the normal; negative where they overlap. */
    name_id part, material;        /* The material is the triangle's, or else the part's. */
    uint32_t given_part, triangle; /* Counted from 1 in the order given, or 0 if there is none. */
    bool started_inside;
};

/* A float's spacing at the largest coordinate, or a little more. */
static inline double float_spacing(vector point) {
    return vec_largest_magnitude(point) * 0x1p-23;
}

/* A probe that overlaps by more than this is inside. */
static inline double inside_depth(vector point) {
    return greater(1e-3, 8 * float_spacing(point));
}

/* How far from the surface a contact leaves a projectile. */
static inline double contact_clearance(vector point) {
    return greater(1e-4, 4 * float_spacing(point));
}

#endif
