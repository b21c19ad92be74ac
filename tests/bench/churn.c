/* churn: shots that hit in the tick of their launch, with stock components and with none. */
#include "bench.h"
#include "measure.h"
#include "report.h"
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

#define SPHERE_COUNT 100
#define WARM_UP_TICKS 8

/* Each shot meets its target head on, so none glances off. With Piercing it flies on until it expires, which
 * is within the same tick. */
static const char source[] =
    "local salvo = require 'salvo'\n"
    "salvo.projectile 'no component' { startSpeed = 300, maxLifeTime = 0.015 }\n"
    "salvo.projectile 'ImpactDamage' { extends = 'no component', components = { salvo.ImpactDamage {} } }\n"
    "salvo.projectile 'four components' { extends = 'no component', components = {\n"
    "  salvo.GravityMovement {}, salvo.ImpactDamage {}, salvo.Ricochet {}, salvo.Piercing {},\n"
    "} }\n";

struct gallery {
    salvo_engine *engine;
    salvo_world *world;
    salvo_prefab prefab;
    salvo_launch_def *launches;
    size_t launch_count, blows; /* Those are the last tick's. */
};

static salvo_vec3 place_of(size_t target) {
    size_t row = target / 10;
    return (salvo_vec3){3 * (double)(target % 10), 3 * (double)row, -2};
}

static struct tick fire(void *state) {
    struct gallery *gallery = state;
    struct tick tick = {.items = gallery->launch_count};
    require_ok(gallery->engine,
               salvo_launch_many(gallery->world, gallery->prefab, gallery->launches, tick.items, NULL, NULL));
    require_ok(gallery->engine, salvo_world_step(gallery->world, TICK_SECONDS));
    salvo_events events = salvo_world_events(gallery->world);
    gallery->blows = 0;
    for (size_t index = 0; index < events.count; index++) {
        tick.hits += salvo_event_at(events, index)->type == SALVO_EVENT_COLLISION;
        gallery->blows += salvo_event_at(events, index)->type == SALVO_EVENT_DAMAGE;
    }
    return tick;
}

static void gallery_destroy(void *state) {
    struct gallery *gallery = state;
    salvo_engine_destroy(gallery->engine);
    free(gallery->launches);
    free(gallery);
}

static struct method method_of(const char *prefab, const struct settings *settings) {
    struct gallery *gallery = allocate(1, sizeof *gallery);
    salvo_engine *engine = gallery->engine = start_engine(source);
    require_ok(engine, salvo_world_create(engine, NULL, &gallery->world));
    require_ok(engine, salvo_prefab_find(engine, prefab, &gallery->prefab));
    salvo_shape *sphere;
    require_ok(engine, salvo_shape_sphere(engine, 0.5, &sphere));
    for (size_t index = 0; index < SPHERE_COUNT; index++) {
        salvo_body_def body = salvo_body_def_default();
        body.shape = sphere;
        body.position = place_of(index);
        body.health = 1e9;
        require_ok(engine, salvo_target_add(gallery->world, &body, NULL));
    }
    salvo_shape_release(sphere);

    gallery->launch_count = settings->quick ? 100 : 1000;
    gallery->launches = allocate(gallery->launch_count, sizeof *gallery->launches);
    uint64_t random = 3;
    for (size_t index = 0; index < gallery->launch_count; index++) {
        salvo_launch_def *launch = &gallery->launches[index];
        *launch = salvo_launch_def_default();
        launch->position = place_of(index % SPHERE_COUNT);
        launch->position.x += uniform(&random, -0.3, 0.3);
        launch->position.z = uniform(&random, -1, 1);
        launch->direction = (salvo_vec3){0, 0, -1};
    }
    for (int tick = 0; tick < WARM_UP_TICKS; tick++)
        fire(gallery);
    return (struct method){prefab, gallery, fire, gallery_destroy,
                           .ticks_per_round = settings->quick ? 2 : 40};
}

void bench_churn(const struct settings *settings, struct report *report) {
    struct method methods[] = {method_of("no component", settings), method_of("ImpactDamage", settings),
                               method_of("four components", settings)};
    size_t shots = ((const struct gallery *)methods[0].state)->launch_count;
    printf("\nchurn: %zu shots a tick that each hit at once\n", shots);
    measure(methods, 3, settings->rounds);
    methods_print(methods, 3, "shot");
    for (size_t index = 0; index < 3; index++) {
        const struct gallery *gallery = methods[index].state;
        size_t ticks = methods[index].tick_count;
        report->invalid |= tick_total(&methods[index], ticks).hits != shots * ticks ||
                           gallery->blows != (index > 0 ? shots : 0);
    }
    report_add(report, cost_ratio(&methods[1], &methods[0]), AT_MOST, 1.3, "x",
               "churn: with ImpactDamage, against no component");
    report_add(report, cost_ratio(&methods[2], &methods[0]), AT_MOST, 3, "x",
               "churn: with gravity, Ricochet and Piercing too");
    for (size_t index = 1; index < 3; index++)
        report_add(report, methods[index].p99_tick / methods[index].median_tick, AT_MOST, 2, "x",
                   "churn, %s: 99th percentile against the median", methods[index].name);
    methods_destroy(methods, 3);
}
