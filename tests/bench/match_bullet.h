/* The match as a game would write it over Bullet: kinematic capsules, a ray for each projectile on each tick,
 * two for each shot, and one for each bone that a blast reaches. */
#ifndef SALVO_BENCH_MATCH_BULLET_H
#define SALVO_BENCH_MATCH_BULLET_H

#include "match_plan.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "measure.h"

/* It keeps the score in `score`. A tick is one item. */
struct method bullet_match_method(const struct match_plan *plan, struct match_score *score,
                                  size_t ticks_per_round);

#ifdef __cplusplus
}
#endif

#endif
