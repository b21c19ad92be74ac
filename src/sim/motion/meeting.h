/* Leading a moving aim. */
#ifndef SALVO_SIM_MOTION_MEETING_H
#define SALVO_SIM_MOTION_MEETING_H

#include "geometry/math/vector.h"

/* When something that leaves the origin at `speed` can first meet what is at `offset`. May be infinite. */
static inline double meeting_time(vector offset, vector velocity, double speed) {
    double distance_squared = vec_dot(offset, offset);
    double drift = vec_dot(offset, velocity);
    double discriminant = drift * drift + distance_squared * (speed * speed - vec_dot(velocity, velocity));
    if (distance_squared == 0) return 0;
    if (discriminant < 0) return INFINITY;
    /* This form of the root holds when the two speeds are equal. */
    double closing = sqrt(discriminant) - drift;
    return closing > 0 ? distance_squared / closing : INFINITY;
}

#endif
