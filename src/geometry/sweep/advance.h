/* When one moving convex thing meets or leaves one primitive, in the primitive's frame. */
#ifndef SALVO_GEOMETRY_SWEEP_ADVANCE_H
#define SALVO_GEOMETRY_SWEEP_ADVANCE_H

#include "geometry/shapes/primitive.h"

/* A contact counts only if the overlap then grows by this much, so that grazing and sliding are not hits. A
 * point that passes this near to a triangle's edge hits it, so that nothing slips between two. */
#define CONTACT_DEPTH 1e-6

/* The moving side of a sweep: a hull with a radius. Each corner has its own arc, so it can turn or stretch.
 */
struct mover {
    int count;
    const struct hull_topology *topology; /* Not read if there is one corner. */
    double radius;
    double half_thickness; /* Of the hull alone. */
    struct arc corners[MAX_CORNERS];
};

/* What a search for contacts holds fixed. */
struct contact_rules {
    double duration;
    double inside_depth;
    double skin; /* A point this near to a triangle's plane is on it. */
    /* How deep the mover starts in any primitive of the shape. Going no deeper into another is not a hit:
     * that is sliding over a join. */
    double shared_overlap;
};

struct meeting {
    double time; /* Infinite if there is none. */
    struct separation separation;
    double start_overlap; /* Set whether or not they meet. */
};

void mover_separation(const struct mover *mover, const struct primitive *primitive, double time,
                      struct separation *separation);

/* How long until the overlap that the mover starts with is gone, or lessens no more. Infinite if it does not
 * lessen at all. */
double rise_time(const struct mover *mover, const struct primitive *primitive);

/* When the gap is first within `tolerance`; infinite if that is after `limit`. */
double first_touch(const struct mover *mover, const struct primitive *primitive, double limit,
                   double tolerance);

/* The first contact, if it is not after `limit`. The limit has no other bearing on the result. */
void first_meeting(const struct mover *mover, const struct primitive *primitive,
                   const struct contact_rules *rules, double limit, struct meeting *meeting);

/* The same for a ball that is no more than a point. The meeting is set only if there is one, and its
 * start_overlap not at all. */
bool cross_triangle(const struct arc *arc, double radius, const struct primitive *triangle,
                    const struct contact_rules *rules, double limit, struct meeting *meeting);

/* When the gap first reaches `clearance`; infinite if that is after `duration`. */
double first_parting(const struct mover *mover, const struct primitive *primitive, double clearance,
                     double duration);

#endif
