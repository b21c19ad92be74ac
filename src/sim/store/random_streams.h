/* Each projectile and body draws on a random stream of its own, and so does the world. */
#ifndef SALVO_SIM_STORE_RANDOM_STREAMS_H
#define SALVO_SIM_STORE_RANDOM_STREAMS_H

#include "salvo.h"

struct world;
struct projectile;

uint64_t projectile_random(const struct world *world, struct projectile *p);
/* The next bits from a projectile's or body's stream, or from the world's own for 0. */
uint64_t world_random(struct world *world, salvo_id object);

#endif
