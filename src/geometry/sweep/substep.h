/* A probe's flight as a shape sees it. If the shape spins that is a spiral, which is cut into substeps so
 * short that arcs follow it within SUBSTEP_ERROR. */
#ifndef SALVO_GEOMETRY_SWEEP_SUBSTEP_H
#define SALVO_GEOMETRY_SWEEP_SUBSTEP_H

#include "geometry/sweep/scan.h"

#define SUBSTEP_ERROR 2e-5
/* Bounds the work of one sweep. At a spin that needs more substeps, the error exceeds SUBSTEP_ERROR. */
#define MAX_SUBSTEPS 4096

struct sweep_substep {
    const struct probe *probe;
    double radius;       /* The probe's, or more. */
    struct arc arc;      /* Relative to the shape's origin, on the world's axes. */
    quaternion rotation; /* The shape's, at the start. */
    vector spin;
    double length; /* In seconds. */
};

/* The whole flight past a shape that stands still. */
static inline void substep_whole(struct sweep_substep *substep, const struct probe *probe,
                                 const struct pose *pose, double duration) {
    const struct arc *arc = &probe->arc;
    *substep =
        (struct sweep_substep){probe,
                               probe->radius,
                               {vec_sub(arc->position, pose->position), arc->velocity, arc->acceleration},
                               pose->rotation,
                               vec_zero(),
                               duration};
}

/* The substep from `start`, which reaches `duration` if it can. */
void substep_from(struct sweep_substep *substep, const struct probe *probe, const salvo_shape *shape,
                  const struct motion *motion, double start, double duration);
/* How far its arcs can be from the true paths. */
double substep_error(const struct sweep_substep *substep);
quaternion substep_rotation(const struct sweep_substep *substep, double time);
void scan_substep(struct scan *scan, const struct sweep_substep *substep, const salvo_shape *shape);

/* The most that spinning its frame adds to a path's third derivative. */
static inline double spin_jerk(double spin, double distance, double speed, double acceleration) {
    return spin * (spin * (spin * distance + 3 * speed) + 3 * acceleration);
}

/* Whether an arc stays within SUBSTEP_ERROR of a path, given the most that its third derivative can be. */
bool arc_can_follow(double jerk, double duration);
/* The arc through three points, evenly spread over the duration. */
struct arc arc_through(vector start, vector middle, vector end, double duration);

/* What rounding can do to a distance between things at this point. */
static inline double rounding_at(vector point) {
    return 1e-9 + 0x1p-48 * vec_largest_magnitude(point);
}

static inline double touch_margin(const struct probe *probe) {
    return 2 * CONTACT_DEPTH + rounding_at(probe->arc.position);
}

static inline struct scan scan_for(const struct probe *probe, scan_visit *visit, bool at_start,
                                   double limit) {
    return (struct scan){probe->walker, visit, at_start, limit, touch_margin(probe), EVERY_TRIANGLE};
}

#endif
