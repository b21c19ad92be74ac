/* Where to aim an unpowered shot so that it meets a target that keeps its velocity. */
#ifndef SALVO_GEOMETRY_MATH_INTERCEPT_H
#define SALVO_GEOMETRY_MATH_INTERCEPT_H

#include "geometry/math/vector.h"

/* Seconds. A later meeting does not count. */
#define INTERCEPT_HORIZON 1e6

/* Everything is finite, and the speed is above 0. */
struct intercept_problem {
    vector origin, inherited_velocity, acceleration; /* Of the shot. */
    double speed;
    vector position, velocity; /* Of the target. */
    bool lob;                  /* The last meeting instead of the first, if there is any acceleration. */
};

struct intercept_solution {
    vector direction, point;
    double time;
};

/* NULL, or the reason why they cannot meet. */
const char *intercept_solve(const struct intercept_problem *problem, struct intercept_solution *solution);

#endif
