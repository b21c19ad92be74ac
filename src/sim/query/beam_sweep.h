/* How long a moving ray is on each body, with nearer ones in the way. */
#ifndef SALVO_SIM_QUERY_BEAM_SWEEP_H
#define SALVO_SIM_QUERY_BEAM_SWEEP_H

#include "sim/query/blade_sweep.h"

/* The ray moves as a blade would, and ends its sweep now. It began `duration` ago, within the present step.
 * Each body is listed once, with the last hit on it, whose `fraction` is the share of the time that the ray
 * was on it. It meets the bodies as they were `rewind` seconds earlier. `radius` and `at` are not used. */
salvo_status world_sweep_beam(struct world *world, const struct blade_sweep *sweep, double rewind,
                              hit_list *hits);

#endif
