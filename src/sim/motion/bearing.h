/* Directions as a turret has them: an angle to the right of a fixed direction, and a pitch out of its plane.
 */
#ifndef SALVO_SIM_MOTION_BEARING_H
#define SALVO_SIM_MOTION_BEARING_H

#include "geometry/math/vector.h"

struct compass {
    vector ahead, right, axis;
};

/* In degrees. */
struct bearing {
    double angle, pitch;
};

/* With no plane, the axis is `up`, which has length 1. */
struct compass compass_for(salvo_plane plane, vector up);
vector bearing_direction(const struct compass *compass, struct bearing bearing);
struct bearing bearing_of(const struct compass *compass, vector direction);
/* Turned by `degrees` towards a side that is `roll` degrees round from its right, upwards. */
struct bearing bearing_tilt(const struct compass *compass, struct bearing bearing, double degrees,
                            double roll);

#endif
