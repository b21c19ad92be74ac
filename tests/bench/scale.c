/* How the cost follows the number of projectiles and of threads, and what memory they take. */
#include "bench.h"
#include "flight.h"
#include "ledger.h"
#include "report.h"

#include <stdio.h>

/* Three lifetimes, after which the counts of hits and expiries no longer change. */
#define WARM_UP_TICKS (3 * LIFE_TICKS)

static struct flight *warm_arena(const struct scene *scene, salvo_engine_def def) {
    struct flight *flight = flight_create(scene, start_ballistic_engine(scene, def), NULL);
    flight_warm_up(flight, WARM_UP_TICKS);
    return flight;
}

void bench_million(const struct settings *settings, struct report *report) {
    enum {
        FEW,
        MANY,
        MANY_BY_THE_WALL,
        THREADED,
        METHOD_COUNT
    };
    size_t few = settings->quick ? 2000 : 100000;
    printf("\narena with %zu and %zu projectiles\n", few, 10 * few);
    struct scene small = scene_arena(few, TARGET_COUNT), large = scene_arena(10 * few, TARGET_COUNT);
    salvo_engine_def alone = salvo_engine_def_default(), paired = alone;
    paired.thread_count = 2;
    struct flight *many = warm_arena(&large, alone);
    struct method methods[METHOD_COUNT] = {flight_method(warm_arena(&small, alone), "A tenth", 120),
                                           flight_method(many, "All", 20),
                                           flight_method(many, "All, wall clock", 20),
                                           flight_method(warm_arena(&large, paired), "All, two threads", 20)};
    methods[MANY_BY_THE_WALL].destroy = NULL;
    methods[MANY_BY_THE_WALL].wall_clock = methods[THREADED].wall_clock = true;
    measure(methods, METHOD_COUNT, settings->rounds);
    methods_print(methods, METHOD_COUNT, "projectile-tick");
    report_add(report, cost_ratio(&methods[MANY], &methods[FEW]), AT_MOST, 1.5, "x",
               "arena at a million: cost a projectile against 100,000");
    report_add(report, cost_ratio(&methods[MANY_BY_THE_WALL], &methods[THREADED]), AT_LEAST, 1.6, "x",
               "arena at a million: two threads against one");
    report_add(report, methods[MANY].p99_tick / methods[MANY].median_tick, AT_MOST, 2, "x",
               "arena at a million: 99th-percentile tick against the median");
    methods_destroy(methods, METHOD_COUNT);
    scene_free(&small);
    scene_free(&large);
}

void bench_memory(const struct settings *settings, struct report *report) {
    struct scene scene = scene_arena(settings->quick ? 20000 : 1000000, TARGET_COUNT);
    struct ledger ledger = {0};
    salvo_engine_def def = salvo_engine_def_default();
    def.allocator = (salvo_allocator){resize_and_count, &ledger};
    struct flight *flight = flight_create(&scene, start_ballistic_engine(&scene, def), NULL);
    size_t empty = ledger.bytes;
    flight_warm_up(flight, WARM_UP_TICKS);
    size_t allocations = ledger.allocations;
    flight_warm_up(flight, WARM_UP_TICKS + LIFE_TICKS);
    allocations = ledger.allocations - allocations;

    double each = (double)(ledger.bytes - empty) / (double)scene.projectile_count;
    printf("\nmemory: %zu projectiles in arena add %.1f MB, their events included. %d steady steps allocate "
           "%zu times.\n",
           scene.projectile_count, (double)(ledger.bytes - empty) / 1e6, LIFE_TICKS, allocations);
    report_add(report, each, AT_MOST, 160, " B", "arena at a million: memory a projectile");
    report_add(report, (double)allocations, AT_MOST, 0, "", "allocations in %d steady steps", LIFE_TICKS);
    flight_destroy(flight);
    scene_free(&scene);
}
