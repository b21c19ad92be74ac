/* Aiming a rifle at a target that runs, 800 m away, through drag and a crosswind. */
#include "bench.h"
#include "measure.h"
#include "report.h"
#include "scene.h"

#include <stdio.h>

static const char round_source[] =
    "local salvo = require 'salvo'\n"
    "salvo.projectile 'round' {\n"
    "  startSpeed = 850,\n"
    "  components = { salvo.BallisticMovement { dragModel = 'G7', ballisticCoefficient = 0.25 } },\n"
    "}\n";

struct marksman {
    salvo_engine *engine;
    salvo_world *world;
    salvo_prefab prefab;
    salvo_launch_def launch;
};

static struct marksman take_position(void) {
    struct marksman marksman = {.engine = start_engine(round_source), .launch = salvo_launch_def_default()};
    salvo_engine *engine = marksman.engine;
    salvo_world_def world = salvo_world_def_default();
    world.wind = (salvo_vec3){0, 0, -8};
    require_ok(engine, salvo_world_create(engine, &world, &marksman.world));
    require_ok(engine, salvo_prefab_find(engine, "round", &marksman.prefab));

    salvo_shape *shape;
    require_ok(engine, salvo_shape_sphere(engine, 0.25, &shape));
    salvo_body_def target = salvo_body_def_default();
    target.shape = shape;
    target.position = (salvo_vec3){800, 10, 0};
    target.velocity = (salvo_vec3){-2, 0, 5};
    require_ok(engine, salvo_target_add(marksman.world, &target, &marksman.launch.aim));
    salvo_shape_release(shape);
    return marksman;
}

static struct tick take_aim(void *state) {
    struct marksman *marksman = state;
    const salvo_aim *aim;
    require_ok(marksman->engine,
               salvo_world_solve_aim(marksman->world, marksman->prefab, &marksman->launch, NULL, &aim));
    if (aim->refusal) fail("%s", aim->refusal);
    marksman->launch.direction = aim->direction;
    return (struct tick){.items = 1};
}

static bool shot_hits(const struct marksman *marksman) {
    require_ok(marksman->engine, salvo_launch(marksman->world, marksman->prefab, &marksman->launch, NULL));
    while (salvo_world_projectile_count(marksman->world) > 0) {
        require_ok(marksman->engine, salvo_world_step(marksman->world, TICK_SECONDS));
        salvo_events events = salvo_world_events(marksman->world);
        for (size_t index = 0; index < events.count; index++)
            if (salvo_event_at(events, index)->type == SALVO_EVENT_COLLISION) return true;
    }
    return false;
}

void bench_aim(const struct settings *settings, struct report *report) {
    puts("\naim: solveAim at a moving 0.5 m target, 800 m away, with drag and a crosswind");
    struct marksman marksman = take_position();
    struct method method = {.name = "solveAim", .state = &marksman, .tick = take_aim, .ticks_per_round = 50};
    measure(&method, 1, settings->rounds);
    methods_print(&method, 1, "solution");
    bool hits = shot_hits(&marksman);
    puts(hits ? "  The shot hits." : "  THE SHOT MISSES.");
    report->invalid |= !hits;
    report_add(report, method.cost * 1e-6, AT_MOST, 1, " ms", "aim: solveAim at 800 m");
    methods_destroy(&method, 1);
    salvo_engine_destroy(marksman.engine);
}
