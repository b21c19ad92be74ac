/* One flight of a ghost, on a timeline of its own. */
#ifndef SALVO_SIM_AIMING_GHOST_H
#define SALVO_SIM_AIMING_GHOST_H

#include "sim/predict.h"
#include "sim/state.h"

struct sighting {
    double time; /* The world's. */
    vector position, velocity;
    const salvo_hit *hit; /* NULL unless it is at an impact. */
};

struct ghost_flight {
    const struct prediction_def *def;
    bool ignores_bodies;
    /* Sees the launch, each tick, each impact and the end. Returns whether to go on. */
    bool (*observe)(void *context, const struct sighting *sighting);
    void *context;

    /* The rest is ghost_fly's own. */
    bool over;
    struct timeline real;
};

salvo_status ghost_fly(struct world *world, struct ghost_flight *flight);

#endif
