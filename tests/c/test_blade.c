#include "figure.h"
#include "geometry/math/elementary.h"
#include "geometry/sweep/blade.h"
#include "reference_walker.h"
#include "suite.h"

#include <stdlib.h>

static vector tip_at(double time) {
    double angle = PI * time / 0.2;
    return vec(1.5 * cos(angle), 0, -1.5 * sin(angle));
}

/* At 15 Hz the post stands midway between two poses, beyond the line that joins their tips. */
START_TEST(a_blade_finds_a_post_between_its_poses) {
    static const double rates[] = {10, 15, 60, 240};
    const salvo_shape *post = kept_capsule(vec(0, -1, 0), vec(0, 1, 0), 0.05);
    struct motion motion = standing_at(vec(0, 0, -1.4));
    double tick = 1 / rates[_i];
    struct contact contact;
    for (int i = 0; i * tick < 0.2; i++) {
        struct swing swing =
            swing_between(vec_zero(), tip_at(i * tick), vec_zero(), tip_at((i + 1) * tick), 0);
        if (!swing_first_contact(tree_walker_for(true), &swing, post, &motion, tick, &contact)) continue;
        ck_assert_double_eq_tol((i + contact.time) * tick, 0.2 * acos(0.05 / 1.4) / PI, 1e-5);
        ASSERT_NEAR(contact.point, vec(0.05, 0, -1.398), 1e-3);
        return;
    }
    ck_abort_msg("the blade misses");
}
END_TEST

START_TEST(blades_without_length_turn_or_time_are_sound) {
    const struct tree_walker *walker = tree_walker_for(true);
    const salvo_shape *ball = kept_sphere(0.5);
    struct motion motion = standing_at(vec(2, 0, 0));
    struct contact contact;
    struct swing thrust = swing_between(vec_zero(), vec_zero(), vec_zero(), vec(3, 0, 0), 0);
    ck_assert(swing_first_contact(walker, &thrust, ball, &motion, 0, &contact));
    ck_assert_double_eq_tol(contact.time, 0.5, 1e-4);

    struct swing half_turn = swing_between(vec_zero(), vec(0, 0, -3), vec_zero(), vec(0, 0, 3), 0.5);
    ck_assert(swing_first_contact(walker, &half_turn, ball, &motion, 1, &contact));
    ck_assert_double_eq_tol(contact.time, 1.0 / 3, 1e-4);

    struct swing held = swing_between(vec_zero(), vec(3, 0, 0), vec_zero(), vec(3, 0, 0), 0);
    ck_assert(swing_first_contact(walker, &held, ball, &motion, 1, &contact));
    ck_assert(contact.time == 0 && contact.started_inside);
    ck_assert_double_eq_tol(vec_length(contact.normal), 1, 1e-9);
}
END_TEST

struct cut {
    struct figure body;
    struct motion motion;
    vector hilts[2], blades[2];
    double radius, duration;
};

/* By the usual formula for spherical interpolation. */
static double gap_at(const void *context, double fraction) {
    const struct cut *cut = context;
    double first = vec_length(cut->blades[0]), last = vec_length(cut->blades[1]);
    double angle = acos(vec_dot(cut->blades[0], cut->blades[1]) / (first * last));
    vector direction = vec_add_scaled(vec_scale(cut->blades[0], sin((1 - fraction) * angle) / first),
                                      cut->blades[1], sin(fraction * angle) / last);
    vector hilt = vec_add_scaled(vec_scale(cut->hilts[0], 1 - fraction), cut->hilts[1], fraction);
    vector tip = vec_add_scaled(hilt, direction, (first + (last - first) * fraction) / sin(angle));
    double time = fraction * cut->duration;
    struct solid blade = {.kind = SHAPE_CAPSULE,
                          .a = seen_from(&cut->motion, time, hilt),
                          .b = seen_from(&cut->motion, time, tip)};
    return figure_gap(&cut->body, &blade) - cut->radius - 1e-8;
}

static bool check_cut(const struct cut *cut, int number) {
    struct swing swing = swing_between(cut->hilts[0], vec_add(cut->hilts[0], cut->blades[0]), cut->hilts[1],
                                       vec_add(cut->hilts[1], cut->blades[1]), cut->radius);
    struct contact contact, plain;
    bool hit = swing_first_contact(tree_walker_for(true), &swing, cut->body.shape, &cut->motion,
                                   cut->duration, &contact);
    bool plain_hit =
        swing_first_contact(reference_walker(), &swing, cut->body.shape, &cut->motion, cut->duration, &plain);
    REQUIRE(hit == plain_hit && (!hit || contacts_are_identical(&contact, &plain)),
            "cut %d depends on the walker", number);
    double overlap = first_negative(gap_at, cut, 50, 1, 100);
    REQUIRE((hit ? contact.time : INFINITY) <= overlap, "cut %d is late: it overlaps at %g", number, overlap);
    if (!hit) return false;
    REQUIRE(gap_at(cut, contact.time) < 1e-4, "cut %d is %g short", number, gap_at(cut, contact.time));
    if (contact.time == 0) return false;
    vector point = seen_from(&cut->motion, contact.time * cut->duration, contact.point);
    REQUIRE(fabs(figure_distance(&cut->body, point)) < 1e-6, "cut %d has a point off the surface", number);
    return true;
}

START_TEST(random_cuts_agree_with_sampling) {
    uint64_t seed = _i;
    for (int number = 0, hits = 0; hits < (getenv("SALVO_FULL") ? 10000 : 100); number++) {
        REQUIRE(number < 100 + 50 * hits, "too few cuts hit");
        struct cut cut;
        vector place = random_vector(&seed, number % 4 ? 10 : 20000);
        random_figure(&seed, (enum shape_kind)_i, 1, false, &cut.body);
        cut.motion = random_motion(&seed, place, number % 3 == 0);
        cut.duration = random_between(&seed, 0, 0.1);
        cut.radius = greater(random_between(&seed, -0.1, 0.1), 0);
        for (int i = 0; i < 2; i++) {
            cut.hilts[i] = vec_add(place, random_vector(&seed, 1.5));
            cut.blades[i] = random_vector(&seed, 2);
        }
        hits += check_cut(&cut, number);
        shape_release(cut.body.shape);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("blade");
    TCase *tests = tcase_create("blade");
    tcase_add_loop_test(tests, a_blade_finds_a_post_between_its_poses, 0, 4);
    tcase_add_test(tests, blades_without_length_turn_or_time_are_sound);
    tcase_add_loop_test(tests, random_cuts_agree_with_sampling, SHAPE_SPHERE, SHAPE_COMPOUND + 1);
    suite_add_tcase(suite, tests);
    return suite;
}
