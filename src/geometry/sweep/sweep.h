/* Exact questions about a probe and one shape. All are pure, allocate nothing and work in world space. */
#ifndef SALVO_GEOMETRY_SWEEP_SWEEP_H
#define SALVO_GEOMETRY_SWEEP_SWEEP_H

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
    name_id part, material;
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

/* The first contact from time 0 to `duration`. One that starts inside hits at 0. One that only touches, or
 * overlaps less than that, and moves along or away does not hit. The result does not depend on the walker.
 * `limit`, at most `duration`, only saves work: later contacts are left out, and others are unchanged. */
bool sweep_first_contact(const struct probe *probe, const salvo_shape *shape, const struct motion *motion,
                         double duration, double limit, struct contact *contact);

/* The same against one triangle of a mesh. Any other shape is swept whole. */
bool sweep_triangle(const struct probe *probe, const salvo_shape *shape, uint32_t triangle,
                    const struct motion *motion, double duration, double limit, struct contact *contact);

/* Long enough for a touch at 0.3 m/s to become a contact. */
#define LONE_TOUCH_TIME 1e-5

/* What a probe has ahead of it, among shapes that stand still. Start both times at the span to look over. */
struct first_touch {
    /* Before it sweep_first_contact finds nothing, however the arc is cut into shorter sweeps. It is at most
     * slightly early. */
    double time;
    double alone_until; /* Before it, only the piece that is touched first can be found. */
    uint32_t triangle;  /* That piece, if it is part of a mesh. */
};

static inline bool touch_is_lone(const struct first_touch *touch) {
    return touch->alone_until >= touch->time + LONE_TOUCH_TIME;
}

/* Returns whether this shape is now the one that is touched first. */
bool sweep_first_touch(const struct probe *probe, const salvo_shape *shape, const struct pose *pose,
                       struct first_touch *touch);

/* The first time at which the probe is 10 micrometres clear of the shape: 0 if it starts so, and infinite
 * if that is after `duration`. */
double sweep_exit_time(const struct probe *probe, const salvo_shape *shape, const struct motion *motion,
                       double duration);

/* The surfaces whose gap to the probe's start is at most `max_gap`, nearest first, up to `capacity`. Those
 * with the same normal count once, and an edge that a neighbouring face covers does not count. */
size_t sweep_nearby(const struct probe *probe, const salvo_shape *shape, const struct pose *pose,
                    double max_gap, struct contact *contacts, size_t capacity);

/* The point of the shape nearest to `point`, which is `point` itself inside a solid. */
vector shape_closest_point(const struct tree_walker *walker, const salvo_shape *shape,
                           const struct pose *pose, vector point);

/* How far a line that enters the surface at `point` runs before it leaves: through a solid, or to a mesh's
 * next surface. Infinite if it is still inside a solid after `limit`; 0 for a mesh with no surface behind,
 * which is a sheet. */
double shape_thickness(const struct tree_walker *walker, const salvo_shape *shape, const struct pose *pose,
                       vector point, vector unit_direction, double limit);

#endif
