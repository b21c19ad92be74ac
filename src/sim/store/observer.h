/* A prediction is the ordinary step, taken for one ghost projectile while an observer looks on. */
#ifndef SALVO_SIM_STORE_OBSERVER_H
#define SALVO_SIM_STORE_OBSERVER_H

#include "geometry/math/vector.h"

struct sighting {
    double time; /* The world's. */
    vector position, velocity;
    const salvo_hit *hit; /* NULL unless it is at an impact. */
};

struct observer {
    bool ignores_bodies;
    /* Sees the launch, each tick, each impact and the end. Returns whether to go on. */
    bool (*observe)(void *context, const struct sighting *sighting);
    void *context;

    /* The prediction fills in the rest. */
    bool over;
    double present;   /* Later than real_time only if a rewound shot is predicting. */
    double real_time; /* Where the world itself stands meanwhile. */
};

struct world;
struct projectile;

/* Shows the ghost to the observer, if there is one. Returns whether the projectile flies on. */
bool observer_see(struct world *world, const struct projectile *p, const salvo_hit *hit);

#endif
