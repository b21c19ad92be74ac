/* Missiles that seek, home and sense among many targets, beside the cost of plain shots. */
#include "bench.h"
#include "flight.h"
#include "report.h"

#include <stdio.h>

#define MISSILE_COUNT 20000
#define SWARM_TARGET_COUNT 10000
#define WALLED_COUNT 100000
#define WARM_UP_TICKS (LIFE_TICKS + 60)

static const char missile_source[] =
    "local salvo = require 'salvo'\n"
    "salvo.projectile 'shot' {\n"
    "  startSpeed = 60, collisionRadius = 0.05, maxLifeTime = 4,\n"
    "  components = {\n"
    "    salvo.HomingMovement { angularTrackingSpeed = 120 },\n"
    "    salvo.EnemySeeker { radius = 40, maxAngle = 45, checkPeriod = 0.1 },\n"
    "    salvo.ProximityFuse { trackingRadius = 2 },\n"
    "  },\n"
    "}\n";

enum {
    WALLED,
    SWARM,
    WIDE_SWARM,
    METHOD_COUNT
};

static struct method warm_method(const struct scene *scene, salvo_engine *engine, size_t ticks_per_round) {
    struct flight *flight = flight_create(scene, engine, NULL);
    flight_warm_up(flight, WARM_UP_TICKS);
    return flight_method(flight, scene->name, ticks_per_round);
}

void bench_swarm(const struct settings *settings, struct report *report) {
    size_t share = settings->quick ? 20 : 1;
    size_t missiles = MISSILE_COUNT / share, targets = SWARM_TARGET_COUNT / share;
    printf("\nswarm: %zu missiles among %zu targets, and among ten times as many on ten times the ground\n",
           missiles, targets);
    struct scene scenes[METHOD_COUNT] = {scene_walled(WALLED_COUNT / share),
                                         scene_swarm("swarm", missiles, targets, 1),
                                         scene_swarm("swarm, 10x targets", missiles, 10 * targets, 10)};
    struct method methods[METHOD_COUNT] = {
        warm_method(&scenes[WALLED], start_ballistic_engine(&scenes[WALLED], salvo_engine_def_default()), 32),
        warm_method(&scenes[SWARM], start_engine(missile_source), 16),
        warm_method(&scenes[WIDE_SWARM], start_engine(missile_source), 16)};
    measure(methods, METHOD_COUNT, settings->rounds);
    methods_print(methods, METHOD_COUNT, "projectile-tick");
    report_add(report, cost_ratio(&methods[SWARM], &methods[WALLED]), AT_MOST, 25, "x",
               "swarm: cost against walled");
    report_add(report, cost_ratio(&methods[WIDE_SWARM], &methods[SWARM]), AT_MOST, 2, "x",
               "swarm: cost with ten times the targets");
    methods_destroy(methods, METHOD_COUNT);
    for (int index = 0; index < METHOD_COUNT; index++)
        scene_free(&scenes[index]);
}
