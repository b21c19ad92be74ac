/* What is near a probe, and when a probe that overlaps a shape gets clear of it. */
#ifndef SALVO_GEOMETRY_SWEEP_NEARBY_H
#define SALVO_GEOMETRY_SWEEP_NEARBY_H

#include "geometry/sweep/probe.h"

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
 * which is a sheet. The ground under a heightfield is infinitely deep. */
double shape_thickness(const struct tree_walker *walker, const salvo_shape *shape, const struct pose *pose,
                       vector point, vector unit_direction, double limit);

#endif
