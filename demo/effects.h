/* Turns what happened in a step into particles. */
#ifndef DEMO_EFFECTS_H
#define DEMO_EFFECTS_H

#include "looks.h"
#include "particles.h"

#define WAYPOINT_SLOTS 1024

/* Where a projectile was at a time. */
struct waypoint {
    salvo_id projectile;
    vec3s position;
    double time;
};

struct effects {
    struct particles particles;
    struct looks *looks;
    bool shows_sweeps;
    double step_start;
    /* The latest event of each projectile in this step. A bullet may live and die between two steps. */
    struct waypoint waypoints[WAYPOINT_SLOTS];
    int sweeps_shown;
};

void effects_add_step(struct effects *effects, salvo_world *world, const salvo_projectile_arrays *projectiles,
                      double step_start);

#endif
