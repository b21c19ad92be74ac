/* When a moving probe first meets a shape. */
#ifndef SALVO_GEOMETRY_SWEEP_FIRST_CONTACT_H
#define SALVO_GEOMETRY_SWEEP_FIRST_CONTACT_H

#include "geometry/sweep/probe.h"

/* The first contact from time 0 to `duration`. One that starts inside hits at 0. One that only touches, or
 * overlaps less than that, and moves along or away does not hit. The result does not depend on the walker.
 * `limit`, at most `duration`, only saves work: later contacts are left out, and others are unchanged. */
bool sweep_first_contact(const struct probe *probe, const salvo_shape *shape, const struct motion *motion,
                         double duration, double limit, struct contact *contact);

/* The same against one triangle of a mesh or heightfield. Any other shape is swept whole. */
bool sweep_triangle(const struct probe *probe, const salvo_shape *shape, uint32_t triangle,
                    const struct motion *motion, double duration, double limit, struct contact *contact);

/* Long enough for a touch at 0.3 m/s to become a contact. */
#define LONE_TOUCH_TIME 1e-5

/* What a probe has ahead of it, among shapes that stand still. Start both times at the span to look over. */
struct first_touch {
    /* Before it sweep_first_contact finds nothing, however the arc is cut into shorter sweeps. It is at most
     * slightly early. */
    double time;
    double alone_until; /* Before it, only the primitive that is touched first can be found. */
    uint32_t triangle;  /* That primitive, if it is a triangle. */
};

/* Whether a sweep of that one primitive is enough to find the contact. */
static inline bool touch_is_lone(const struct first_touch *touch) {
    return touch->alone_until >= touch->time + LONE_TOUCH_TIME;
}

/* Returns whether this shape is now the one that is touched first. */
bool sweep_first_touch(const struct probe *probe, const salvo_shape *shape, const struct pose *pose,
                       struct first_touch *touch);

#endif
