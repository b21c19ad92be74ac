/* The match played by Salvo, as a game would drive it through salvo.h. Each character is one posed target. */
#ifndef SALVO_BENCH_MATCH_SALVO_H
#define SALVO_BENCH_MATCH_SALVO_H

#include "match_plan.h"
#include "measure.h"
#include "salvo.h"

/* By then as many projectiles end as are fired. */
#define MATCH_WARM_UP_TICKS 300

struct match {
    const struct match_plan *plan;
    salvo_engine *engine;
    salvo_world *world;
    salvo_id characters[CHARACTER_COUNT], weapons[WEAPON_COUNT];
    size_t tick;
    struct match_score score;
};

struct match *match_create(const struct match_plan *plan, double history);
/* A tick is one item. */
struct tick match_tick(void *state);
void match_destroy(void *state);

#endif
