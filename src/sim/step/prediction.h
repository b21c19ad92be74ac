/* Flies a ghost on a clock of its own, while the rest of the world stands still. */
#ifndef SALVO_SIM_STEP_PREDICTION_H
#define SALVO_SIM_STEP_PREDICTION_H

#include "salvo.h"

struct world;
struct observer;

struct prediction_def {
    uint32_t prefab;
    salvo_launch_def launch;
    double dt;
    double max_time;
    bool through_hits; /* Flies on to the projectile's end, instead of ending at its first impact. */
    /* Called with each ghost before any hook, for scripts to attach their data. May be NULL. */
    void (*prepare)(void *context, salvo_id ghost);
    void *context;
    /* Called after each ghost's flight, for scripts' changes to be undone. False if memory runs out. May be
     * NULL. */
    bool (*finish)(void *context);
    void *finish_context;
};

salvo_status prediction_fly(struct world *world, const struct prediction_def *def, struct observer *observer);

#endif
