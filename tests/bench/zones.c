/* A black hole that holds thousands of shots in orbit: as a zone, and as a script would do it without one. */
#include "bench.h"
#include "measure.h"
#include "report.h"

#include <stdio.h>

#define SHOT_COUNT 5000

static const char source[] =
    "local salvo = require 'salvo'\n"
    "local RADIUS, PULL, CENTRE = 20, 40, salvo.vec3(0, 0, 0)\n"
    "salvo.projectile 'shot' { maxLifeTime = false }\n"
    "local function fill(world)\n"
    "  for _ = 1, %zu do\n"
    "    local way = salvo.vec3(world:random(-1, 1), world:random(-1, 1), world:random(-1, 1)):normalized()\n"
    "    local distance = world:random(3, 15)\n"
    "    local speed = math.sqrt(PULL * distance) * world:random(0.6, 1.1)\n"
    "    world:launch('shot', { position = way * distance, direction = way:cross { 0, 1, 0 }, speed = speed "
    "})\n"
    "  end\n"
    "end\n"
    "salvo.scene 'zone' { setup = function(self, world)\n"
    "  fill(world)\n"
    "  world:addZone { shape = salvo.sphere(RADIUS), pull = PULL }\n"
    "end }\n"
    "salvo.scene 'script' {\n"
    "  setup = function(self, world) fill(world) end,\n"
    "  onUpdate = function(self, world, dt)\n"
    "    for _, p in ipairs(world:findProjectiles(CENTRE, RADIUS)) do\n"
    "      p.velocity = p.velocity + (CENTRE - p.position):normalized() * (PULL * dt)\n"
    "    end\n"
    "  end,\n"
    "}\n";

static struct tick step(void *state) {
    require_ok(salvo_world_engine(state), salvo_world_step(state, 1.0 / 60));
    return (struct tick){.items = salvo_world_projectile_count(state)};
}

static void destroy(void *state) {
    salvo_engine_destroy(salvo_world_engine(state));
}

static struct method start_method(const char *scene, size_t count) {
    char text[sizeof source + 32];
    (void)snprintf(text, sizeof text, source, count);
    salvo_engine *engine = start_engine(text);
    salvo_world *world = NULL;
    require_ok(engine, salvo_scene_start(engine, scene, &world));
    for (int tick = 0; tick < 30; tick++)
        step(world);
    return (struct method){
        .name = scene, .state = world, .tick = step, .destroy = destroy, .ticks_per_round = 30};
}

void bench_zones(const struct settings *settings, struct report *report) {
    size_t count = settings->quick ? SHOT_COUNT / 20 : SHOT_COUNT;
    printf("\nzones: %zu shots in orbit round a black hole\n", count);
    struct method methods[] = {start_method("zone", count), start_method("script", count)};
    measure(methods, 2, settings->rounds);
    methods_print(methods, 2, "projectile-tick");
    report_add(report, cost_ratio(&methods[1], &methods[0]), AT_LEAST, 4, "x",
               "zones: a black hole against a script's");
    methods_destroy(methods, 2);
}
