/* A flight that is steered on every tick cannot look ahead, so it would be swept on each. This spares those
 * that are clear of everything static. Like the cull, it never changes a result. */
#ifndef SALVO_SIM_SPACE_OPEN_AIR_H
#define SALVO_SIM_SPACE_OPEN_AIR_H

#include "sim/space/bounds.h"

enum {
    MAX_OPEN_AIR_PLANES = 4
};

/* What is outside the bounds and in front of the planes, for the step that is starting. */
struct open_air {
    double span; /* A little more than the step. 0 if the open air is not known. */
    vector center, half_size;
    size_t plane_count;
    struct {
        vector normal;
        double offset;
    } planes[MAX_OPEN_AIR_PLANES + MAX_BOUNDS_SIDES];
};

/* The room that a flight needs round it, with enough to spare for rounding at its distance from the origin.
 */
#define OPEN_AIR_NEEDED(reach, distance) (1.001 * (reach) + 0.01 + 1e-5 * (distance))

/* `travel` is at least the length of the path. */
static inline bool open_air_holds(const struct open_air *air, vector position, double travel, double radius) {
    vector beyond = vec_sub(vec_abs(vec_sub(position, air->center)), air->half_size);
    double room = greater(beyond.x, greater(beyond.y, beyond.z));
    for (size_t i = 0; i < air->plane_count; i++)
        room = lesser(room, vec_dot(position, air->planes[i].normal) - air->planes[i].offset);
    return room > OPEN_AIR_NEEDED(travel + radius, vec_largest_magnitude(position));
}

struct open_air open_air_measure(const struct world *world);

#endif
