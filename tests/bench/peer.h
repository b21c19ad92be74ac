/* The projectile loop that a game would write around a physics or ray-tracing library. */
#ifndef SALVO_BENCH_PEER_H
#define SALVO_BENCH_PEER_H

#include "caster.h"
#include "flight.h"

/* It starts from a copy of the flight's projectiles and targets, so the two then meet the same things, and a
 * slow peer needs no long warm-up of its own. It takes over the caster. */
struct method peer_method(struct caster caster, const struct flight *flight, size_t ticks_per_round);

#endif
