/* Shots whose components are added at the launch, against a prefab that lists the same ones. */
#include "bench.h"
#include "measure.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>

#define SHOTS_A_TICK 200

static const char source[] =
    "local salvo = require 'salvo'\n"
    "local function upgrades() return { salvo.Piercing { maxPierces = 2 }, salvo.Ricochet {} } end\n"
    "salvo.projectile 'plain' { maxLifeTime = 0.1 }\n"
    "salvo.projectile 'listed' { extends = 'plain', components = upgrades() }\n"
    "local once = upgrades()\n"
    "local function volley(prefab, with)\n"
    "  return function(_, target)\n"
    "    local world, direction = target.world, salvo.vec3(1, 0, 0)\n"
    "    for _ = 1, 200 do world:launch(prefab, { direction = direction, with = with }) end\n"
    "  end\n"
    "end\n"
    "salvo.target 'a prefab' { onUpdate = volley 'listed' }\n"
    "salvo.target 'with' { onUpdate = volley('plain', once) }\n";

struct battery {
    salvo_engine *engine;
    salvo_world *world;
};

static struct tick fire(void *state) {
    const struct battery *battery = state;
    require_ok(battery->engine, salvo_world_step(battery->world, 1.0 / 60));
    return (struct tick){.items = SHOTS_A_TICK};
}

static void battery_destroy(void *state) {
    salvo_engine_destroy(((struct battery *)state)->engine);
    free(state);
}

static struct method method_of(const char *shooter) {
    struct battery *battery = allocate(1, sizeof *battery);
    battery->engine = start_engine(source);
    require_ok(battery->engine, salvo_world_create(battery->engine, NULL, &battery->world));
    require_ok(battery->engine, salvo_target_add_named(battery->world, shooter, NULL, NULL));
    return (struct method){shooter, battery, fire, battery_destroy, .ticks_per_round = 60};
}

void bench_upgrades(const struct settings *settings, struct report *report) {
    printf("\nupgrades: %d launches a tick from Lua, each with two components\n", SHOTS_A_TICK);
    struct method methods[] = {method_of("a prefab"), method_of("with")};
    measure(methods, 2, settings->rounds);
    methods_print(methods, 2, "shot");
    report->invalid |= salvo_world_projectile_count(((struct battery *)methods[1].state)->world) == 0;
    report_add(report, cost_ratio(&methods[1], &methods[0]), AT_MOST, 1.2, "x",
               "A shot with added components, against a prefab");
    methods_destroy(methods, 2);
}
