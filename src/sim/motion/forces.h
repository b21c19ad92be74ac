/* Steerings that are forces. Where the path is no parabola, each segment is the parabola with the path's
 * start, starting velocity and end, and is short enough to stay within STRAY of it. */
#ifndef SALVO_SIM_MOTION_FORCES_H
#define SALVO_SIM_MOTION_FORCES_H

#include "sim/store/flight.h"

/* All that acts on a flight at the start of a segment, in its own time. */
struct forces {
    vector acceleration; /* What depends on neither velocity nor place. */
    double drag;         /* Linear. */
    double longest;      /* That the segment may last. */
    bool is_pulled;      /* Towards the centre of some zone. */
    unsigned air_count, thrust_count;
    const struct steering *air[MAX_STEERINGS], *thrusts[MAX_STEERINGS];
};

/* Fills in a segment that starts as blank and endless. */
void steering_make_segment(const struct world *world, const struct projectile *p, double time,
                           vector position, vector velocity, struct flight_segment *segment);

#endif
