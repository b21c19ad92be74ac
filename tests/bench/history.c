/* What lag compensation costs in match: keeping a second of history, and a ray at a past time. */
#include "bench.h"
#include "match_salvo.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>

#define HISTORY_SECONDS 1
#define RAY_COUNT ((size_t)32 * WEAPON_COUNT)
/* Each ray goes back as far as one of this many players' lags, from two ticks up. */
#define LAG_COUNT 16

struct rays {
    const struct match *match;
    salvo_sweep_def defs[RAY_COUNT];
};

static salvo_sweep_def aim_ray(const struct match *match, size_t weapon, size_t tick) {
    struct eye eye = match_eye(match->plan, weapon, tick);
    salvo_sweep_def def = salvo_sweep_def_default();
    def.origin = (salvo_vec3){eye.position[0], eye.position[1], eye.position[2]};
    def.translation = (salvo_vec3){4 * eye.direction[0], 4 * eye.direction[1], 4 * eye.direction[2]};
    return def;
}

/* The same aims either way, each from where its shooter was at its own time. */
static struct rays *rays_create(const struct match *match, bool goes_back) {
    struct rays *rays = allocate(1, sizeof *rays);
    rays->match = match;
    for (size_t index = 0; index < RAY_COUNT; index++) {
        size_t lag = goes_back ? 2 + index / WEAPON_COUNT % LAG_COUNT : 0;
        salvo_sweep_def *def = &rays->defs[index];
        *def = aim_ray(match, index % WEAPON_COUNT, match->tick - lag);
        def->has_at = goes_back;
        def->at = salvo_world_time(match->world) - ((double)lag - 0.5) * TICK_SECONDS;
    }
    return rays;
}

static struct tick cast_rays(void *state) {
    const struct rays *rays = state;
    struct tick tick = {.items = RAY_COUNT};
    for (size_t index = 0; index < tick.items; index++) {
        const salvo_hit *hit;
        require_ok(rays->match->engine, salvo_world_sweep(rays->match->world, &rays->defs[index], &hit));
        tick.hits += hit && hit->is_target;
    }
    return tick;
}

void bench_history(const struct settings *settings, struct report *report) {
    struct match_plan plan = match_plan_create(settings->terrain_path);
    struct match *plain = match_create(&plan, 0), *keeping = match_create(&plan, HISTORY_SECONDS);
    while (plain->tick < MATCH_WARM_UP_TICKS) {
        match_tick(plain);
        match_tick(keeping);
    }
    printf("\nhistory in match: %d s\n", HISTORY_SECONDS);
    size_t ticks = settings->quick ? 20 : 240;
    struct method matches[] = {{"without", plain, match_tick, match_destroy, .ticks_per_round = ticks},
                               {"with", keeping, match_tick, match_destroy, .ticks_per_round = ticks}};
    measure(matches, 2, settings->rounds);
    methods_print(matches, 2, "tick");
    report->invalid |= salvo_world_hash(plain->world) != salvo_world_hash(keeping->world);
    report_add(report, cost_ratio(&matches[1], matches), AT_MOST, 1.15, "x",
               "match: with history against without");

    struct method rays[] = {
        {"a ray now", rays_create(keeping, false), cast_rays, free, .ticks_per_round = 10},
        {"a ray in the past", rays_create(keeping, true), cast_rays, free, .ticks_per_round = 10}};
    measure(rays, 2, settings->rounds);
    methods_print(rays, 2, "ray");
    report->invalid |= tick_total(rays, 1).hits == 0 || tick_total(&rays[1], 1).hits == 0;
    report_add(report, cost_ratio(&rays[1], rays), AT_MOST, 2, "x",
               "match: a ray at a past time against now");
    methods_destroy(rays, 2);
    methods_destroy(matches, 2);
    match_plan_free(&plan);
}
