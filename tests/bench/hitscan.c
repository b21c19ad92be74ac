/* hitscan: the rays of the rays scene, each fired on every tick by an instantHit weapon of its own. */
#include "ray_plan.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>

/* The rays scene's, so that the characters are in the same places in both. */
#define WARM_UP_TICKS 16
/* The weapons fire in the middle of a tick, and the rays are cast at its end. */
#define HIT_TOLERANCE 0.01

static const char source[] = "require 'salvo'.weapon 'laser' {\n"
                             "  fireType = 'instantHit', instantHitDamage = 10, maxAimDistance = 100,\n"
                             "  fireRate = 60, continuousFire = true, clipSize = 30, infiniteClip = true,\n"
                             "}\n";

struct volley {
    struct ray_world scene;
    size_t blows;
};

static struct tick fire(void *state) {
    struct volley *volley = state;
    const struct ray_plan *plan = volley->scene.plan;
    struct tick tick = {0};
    ray_world_step(&volley->scene);
    salvo_events events = salvo_world_events(volley->scene.world);
    volley->blows = 0;
    for (size_t index = 0; index < events.count; index++) {
        const salvo_event *event = salvo_event_at(events, index);
        volley->blows += event->type == SALVO_EVENT_DAMAGE;
        if (event->type != SALVO_EVENT_FIRE) continue;
        double x = event->point.x - event->position.x, y = event->point.y - event->position.y,
               z = event->point.z - event->position.z;
        tick.hits += x * x + y * y + z * z < RAY_LENGTH * RAY_LENGTH - 1e-3;
        tick.items++;
    }
    if (tick.items != plan->ray_count) fail("%zu weapons fired %zu shots", plan->ray_count, tick.items);
    return tick;
}

static void volley_destroy(void *state) {
    salvo_engine_destroy(((struct volley *)state)->scene.engine);
    free(state);
}

static struct method weapons_method(const struct ray_plan *plan, size_t ticks_per_round) {
    struct volley *volley = allocate(1, sizeof *volley);
    salvo_engine *engine = start_engine(source);
    volley->scene = ray_world_create(plan, engine);
    salvo_world *world = volley->scene.world;
    for (size_t index = 0; index < plan->ray_count; index++) {
        const float *origin = plan->rays[index].origin, *direction = plan->rays[index].direction;
        salvo_id weapon;
        require_ok(engine, salvo_weapon_add(world, "laser", NULL, &weapon));
        require_ok(engine, salvo_weapon_equip(world, weapon, NULL));
        require_ok(engine, salvo_weapon_set_eye(world, weapon, (salvo_vec3){origin[0], origin[1], origin[2]},
                                                (salvo_vec3){direction[0], direction[1], direction[2]}));
        require_ok(engine, salvo_weapon_trigger(world, weapon, 1, true, NULL));
    }
    require_ok(engine, salvo_world_step(world, TICK_SECONDS / 2));
    while (volley->scene.tick < WARM_UP_TICKS)
        ray_world_step(&volley->scene);
    return (struct method){"instantHit weapons", volley, fire, volley_destroy,
                           .ticks_per_round = ticks_per_round};
}

void bench_hitscan(const struct settings *settings, struct report *report) {
    struct ray_plan plan = ray_plan_create(settings);
    printf("\nhitscan: %zu weapons that each fire on every tick, among %zu triangles and %d capsules\n",
           plan.ray_count, plan.level.mesh.triangle_count, PACER_COUNT);
    size_t ticks = settings->quick ? 2 : 12, count = settings->salvo_only ? 1 : 2;
    struct method methods[2] = {weapons_method(&plan, ticks)};
    if (count > 1) methods[1] = many_rays_method(&plan, ticks);
    measure(methods, count, settings->rounds);
    methods_print(methods, count, "shot");
    report->invalid |= ((const struct volley *)methods[0].state)->blows == 0;
    if (count > 1) {
        double ours = (double)tick_total(&methods[0], methods[0].tick_count).hits;
        double theirs = (double)tick_total(&methods[1], methods[1].tick_count).hits;
        printf("  The weapons hit %.0f times, and the rays %.0f.\n", ours, theirs);
        report->invalid |= ours < theirs * (1 - HIT_TOLERANCE) || ours > theirs * (1 + HIT_TOLERANCE);
        report_add(report, cost_ratio(&methods[0], &methods[1]), AT_MOST, 3, "x",
                   "hitscan: a shot against a ray of many");
    }
    report_add(report, methods[0].p99_tick / methods[0].median_tick, AT_MOST, 2, "x",
               "hitscan: 99th-percentile tick against the median");
    methods_destroy(methods, count);
    ray_plan_free(&plan);
}
