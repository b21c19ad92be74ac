/* A seeded world with every shape, response and steering, whose bodies come, go, drift, turn and jump, and
 * whose hooks meddle as scripts do. */
#ifndef SALVO_TESTS_RANDOM_WORLD_H
#define SALVO_TESTS_RANDOM_WORLD_H

#include "bare_world.h"

enum {
    RANDOM_BODIES = 14,
    /* The first prefabs only fly on parabolas and explode, so their hits are easy to check. */
    PLAIN_PREFABS = 3
};

struct random_world {
    struct bare_world *bare;
    uint64_t seed;
    vector center;
    double size, dt;
    size_t population;
    struct figure figures[RANDOM_BODIES], hull;
    salvo_id bodies[RANDOM_BODIES];
};

struct random_world *random_world_open(uint64_t seed, enum bare_path path, size_t population);
/* Makes some changes, tops the projectiles up and steps. */
void random_world_step(struct random_world *world);
void random_world_close(struct random_world *world);

/* Fails the test unless the last step's events and the hashes are the same to the bit. */
void require_same_step(const struct bare_world *a, const struct bare_world *b, uint64_t seed, int step);

#endif
