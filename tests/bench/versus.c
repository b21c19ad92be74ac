/* Salvo against Bullet and Embree, on one thread. */
#include "bench.h"
#include "peer.h"
#include "report.h"

#include <math.h>
#include <stdio.h>

#define WARM_UP_TICKS 1200
/* The methods differ in speed a hundredfold, so each gets the ticks that make a round of useful length. */
#define SALVO_TICKS 120
#define EMBREE_TICKS 16
#define BULLET_TICKS 6
/* How far a peer's hits may be from Salvo's. Rays pass what a sphere grazes, which tells most when shots skim
 * the ground or rattle in corners. */
#define SPHERE_TOLERANCE 0.03
#define RAY_TOLERANCE 0.10

enum {
    SALVO,
    BULLET,
    EMBREE_SINGLE,
    EMBREE_PACKETS,
    METHOD_COUNT
};

/* How many times as fast as each peer Salvo should be. */
struct goals {
    double bullet, embree;
    bool single_rays; /* Against those, rather than Embree's best. */
};

/* All start from one state, so their first ticks hold the same flights. */
static void compare_hits(const struct method *methods, struct report *report) {
    size_t ticks = methods[BULLET].tick_count;
    size_t expected = tick_total(&methods[SALVO], ticks).hits;
    bool agree = expected > 0;
    printf("  Hits in the same %zu ticks: Salvo %zu", ticks, expected);
    for (int peer = BULLET; peer < METHOD_COUNT; peer++) {
        size_t hits = tick_total(&methods[peer], ticks).hits;
        double difference = (double)hits / (double)expected - 1;
        agree &= fabs(difference) <= (peer == BULLET ? SPHERE_TOLERANCE : RAY_TOLERANCE);
        printf("; %s %zu (%+.1f%%)", methods[peer].name, hits, 100 * difference);
    }
    puts(agree ? ". They agree." : ". THEY DISAGREE.");
    report->invalid |= !agree;
}

static void compare_speeds(const char *scene, const struct method *methods, struct goals goals,
                           struct report *report) {
    report_add(report, cost_ratio(&methods[BULLET], &methods[SALVO]), AT_LEAST, goals.bullet, "x",
               "%s: speed against Bullet", scene);
    const struct method *embree = &methods[EMBREE_SINGLE];
    if (!goals.single_rays && methods[EMBREE_PACKETS].cost < embree->cost) embree = &methods[EMBREE_PACKETS];
    report_add(report, cost_ratio(embree, &methods[SALVO]), AT_LEAST, goals.embree, "x",
               "%s: speed against Embree's %s", scene, goals.single_rays ? "single rays" : "best");
}

static void race(struct scene scene, struct goals goals, const struct settings *settings,
                 struct report *report) {
    printf("\n%s: %zu projectiles, %zu triangles, %zu boxes, %zu targets\n", scene.name,
           scene.projectile_count, scene.mesh.triangle_count, scene.box_count, scene.target_count);
    struct flight *flight =
        flight_create(&scene, start_ballistic_engine(&scene, salvo_engine_def_default()), NULL);
    flight_warm_up(flight, WARM_UP_TICKS);
    struct method methods[METHOD_COUNT] = {flight_method(flight, "Salvo", SALVO_TICKS)};
    size_t count = settings->salvo_only ? 1 : METHOD_COUNT;
    if (!settings->salvo_only) {
        methods[BULLET] = peer_method(bullet_caster(&scene), flight, BULLET_TICKS);
        methods[EMBREE_SINGLE] = peer_method(embree_caster(&scene, false), flight, EMBREE_TICKS);
        methods[EMBREE_PACKETS] = peer_method(embree_caster(&scene, true), flight, EMBREE_TICKS);
    }
    measure(methods, count, settings->rounds);
    methods_print(methods, count, "projectile-tick");
    if (!settings->salvo_only) {
        compare_hits(methods, report);
        compare_speeds(scene.name, methods, goals, report);
    }
    report_add(report, methods[SALVO].p99_tick / methods[SALVO].median_tick, AT_MOST, 2, "x",
               "%s: 99th-percentile tick against the median", scene.name);
    methods_destroy(methods, count);
    scene_free(&scene);
}

static size_t scaled(const struct settings *settings, size_t projectile_count) {
    return settings->quick ? projectile_count / 10 : projectile_count;
}

void bench_arena(const struct settings *settings, struct report *report) {
    race(scene_arena(scaled(settings, 100000), TARGET_COUNT), (struct goals){35, 5, false}, settings, report);
}

void bench_walled(const struct settings *settings, struct report *report) {
    race(scene_walled(scaled(settings, 100000)), (struct goals){20, 3, false}, settings, report);
}

void bench_indoor(const struct settings *settings, struct report *report) {
    struct scene scene = scene_indoor(scaled(settings, 20000), settings->level_path);
    if (!settings->level_path) scene.name = "indoor (generated rooms)";
    race(scene, (struct goals){15, 1, true}, settings, report);
}

void bench_sniper(const struct settings *settings, struct report *report) {
    race(scene_sniper(scaled(settings, 100000)), (struct goals){20, 3, true}, settings, report);
}
