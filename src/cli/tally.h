/* Counts what happens in a run, over all its worlds, for the closing summary. */
#ifndef SALVO_CLI_TALLY_H
#define SALVO_CLI_TALLY_H

#include "salvo.h"

#include <stdio.h>

#define TALLY_EVENT_TYPES 64

/* All zeros is an empty tally. */
struct tally {
    uint64_t steps;
    uint64_t events[TALLY_EVENT_TYPES];
    /* Of the world that has got furthest. */
    double seconds;
    size_t projectiles;
};

void tally_add_step(struct tally *tally, const salvo_world *world);
void tally_print(const struct tally *tally, const salvo_engine *engine, double wall_seconds, FILE *stream);

#endif
