/* Asking a host's own physics, which knows only straight sweeps of spheres. */
#ifndef SALVO_SIM_QUERY_HOST_PHYSICS_H
#define SALVO_SIM_QUERY_HOST_PHYSICS_H

#include "sim/query/surfaces.h"

/* The host's own physics. Each gives false on a miss. */
bool host_sweep(struct world *world, const salvo_host_sweep *sweep, salvo_host_hit *hit);
salvo_status hit_from_host(struct world *world, const salvo_host_hit *theirs, salvo_hit *hit);
bool host_first_contact(struct world *world, const struct projectile *p, double time, double duration,
                        struct next_event *event);
/* The surface just beneath it, as seen along `down`. */
bool host_surface(struct world *world, const struct projectile *p, double time, vector position, vector down,
                  double max_gap, struct surface *surface);
/* For a ray, at the event's time. Makes the event the contact, if there is one, and gives the share of the
 * translation that is free. */
double host_contact_along(struct world *world, const struct projectile *p, vector translation,
                          struct next_event *event);

#endif
