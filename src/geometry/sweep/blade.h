/* A melee blade, swept through its whole turn. */
#ifndef SALVO_GEOMETRY_SWEEP_BLADE_H
#define SALVO_GEOMETRY_SWEEP_BLADE_H

#include "geometry/sweep/probe.h"

/* As the fraction goes from 0 to 1 the hilt moves in a line, while the blade turns the short way round and
 * changes its length, all at even rates. */
struct swing {
    vector hilt, hilt_travel;
    vector direction, side; /* Unit vectors at right angles: it turns from the first towards the second. */
    double angle, length, growth, radius;
};

/* Half a turn exactly has no short way round, and goes level with the ground, to the right. */
struct swing swing_between(vector from_hilt, vector from_tip, vector to_hilt, vector to_tip, double radius);
vector swing_hilt(const struct swing *swing, double fraction);
vector swing_tip(const struct swing *swing, double fraction);

/* When the blade first touches the shape, within about 0.1 mm, if the swing takes `duration`, which may be 0.
 * The contact's time is a fraction of the swing. A blade that starts touching hits at 0. */
bool swing_first_contact(const struct tree_walker *walker, const struct swing *swing,
                         const salvo_shape *shape, const struct motion *motion, double duration,
                         struct contact *contact);

#endif
