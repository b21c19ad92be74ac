/* A shooter's match: animated characters with rifles and rocket launchers, beside Bullet. */
#include "bench.h"
#include "match_bullet.h"
#include "match_salvo.h"
#include "report.h"

#include <math.h>
#include <stdio.h>

/* Bullet's bones jump from pose to pose, and its rays count passing within a centimetre of one as a hit, so a
 * shot that grazes a limb can go either way. */
#define HIT_TOLERANCE 0.05

static bool is_near(const char *what, size_t salvo, size_t bullet, double tolerance) {
    double difference = (double)bullet / (double)salvo - 1;
    printf("    %-22s %8zu %8zu (%+.1f%%)\n", what, salvo, bullet, 100 * difference);
    return salvo > 0 && fabs(difference) <= tolerance;
}

static bool scores_agree(const struct match *match, const struct match_score *bullet) {
    const struct match_score *salvo = &match->score;
    printf("  In the same %6zu ticks %8s %8s\n", match->tick, "Salvo", "Bullet");
    bool agree = is_near("shots", salvo->shots, bullet->shots, 0);
    agree &= is_near("hits on the ground", salvo->ground_hits, bullet->ground_hits, HIT_TOLERANCE);
    agree &= is_near("hits on bones", salvo->bone_hits, bullet->bone_hits, HIT_TOLERANCE);
    agree &= is_near("hurt by blasts", salvo->blast_victims, bullet->blast_victims, HIT_TOLERANCE);
    printf("    %-22s %8zu %8zu\n", "hits on own bones", salvo->own_bone_hits, bullet->own_bone_hits);
    agree &= salvo->own_bone_hits == 0 && bullet->own_bone_hits == 0;
    puts(agree ? "  They agree." : "  THEY DISAGREE.");
    return agree;
}

void bench_match(const struct settings *settings, struct report *report) {
    struct match_plan plan = match_plan_create(settings->terrain_path);
    const char *name = settings->terrain_path ? "match" : "match (generated ground)";
    struct match *match = match_create(&plan, 0);
    struct match_score bullet_score = {0};
    size_t ticks = settings->quick ? 20 : 240, count = settings->salvo_only ? 1 : 2;
    struct method methods[2] = {{"Salvo", match, match_tick, match_destroy, .ticks_per_round = ticks}};
    if (!settings->salvo_only) methods[1] = bullet_match_method(&plan, &bullet_score, ticks);
    for (size_t index = 0; index < count; index++)
        for (int tick = 0; tick < MATCH_WARM_UP_TICKS; tick++)
            methods[index].tick(methods[index].state);
    printf("\n%s: %d characters of %d capsules, %d weapons, %zu triangles, %zu in flight\n", name,
           CHARACTER_COUNT, BONES_EACH, WEAPON_COUNT, plan.ground.triangle_count,
           salvo_world_projectile_count(match->world));
    measure(methods, count, settings->rounds);
    methods_print(methods, count, "tick");
    if (!settings->salvo_only) {
        report->invalid |= !scores_agree(match, &bullet_score);
        report_add(report, cost_ratio(&methods[1], &methods[0]), AT_LEAST, 6, "x", "%s: speed against Bullet",
                   name);
    }
    report_add(report, methods[0].p99_tick / methods[0].median_tick, AT_MOST, 2, "x",
               "%s: 99th-percentile tick against the median", name);
    methods_destroy(methods, count);
    match_plan_free(&plan);
}
