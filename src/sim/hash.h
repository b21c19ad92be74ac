/* A digest of the simulation's state. It leaves out whatever only serves speed, and anything that depends on
 * the order in which names were first used. */
#ifndef SALVO_SIM_HASH_H
#define SALVO_SIM_HASH_H

#include "salvo.h"

struct world;

uint64_t world_hash(const struct world *world);

#endif
