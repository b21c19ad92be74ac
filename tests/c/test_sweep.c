/* Sweeps whose answers are known by arithmetic. */
#include "figure.h"
#include "suite.h"

#include <stdlib.h>

static const double rates[] = {10, 60, 240};
static const struct pose at_origin = {.rotation.w = 1};
static const struct motion still = {.rotation.w = 1};

/* Two triangles, joined along x = z. */
#define FLOOR "v -10 0 -10\nv 10 0 -10\nv 10 0 10\nv -10 0 10\nf 1 2 3\nf 1 3 4\n"
#define WALL_AT_5 "v 5 0 -10\nv 5 10 0\nv 5 0 10\nf -3 -2 -1\n"

static struct probe ball(vector position, vector velocity, double radius) {
    return (struct probe){.arc = {.position = position, .velocity = velocity},
                          .radius = radius,
                          .rotation = quat_identity(),
                          .walker = tree_walker_for(true)};
}

/* Sweeps a tick at a time for a second. The time is infinite after a miss. */
static struct contact fly(struct probe probe, const salvo_shape *shape, struct motion motion, double rate) {
    struct arc arc = probe.arc;
    struct contact contact;
    for (int tick = 0; tick < rate; tick++) {
        probe.arc = arc_from(&arc, tick / rate);
        struct motion now = motion_from(&motion, tick / rate);
        if (!sweep_first_contact(&probe, shape, &now, 1 / rate, 1 / rate, &contact)) continue;
        contact.time += tick / rate;
        return contact;
    }
    return (struct contact){.time = INFINITY};
}

/* A mesh, a plane, a box, and two boxes joined along x = 0: all with their tops at y = 0. */
static const salvo_shape *any_floor(int kind) {
    if (kind < 2) return kind == 0 ? kept_obj(FLOOR) : kept_plane(vec(0, 1, 0));
    const salvo_shape *slab = kept_box(vec(kind == 2 ? 40 : 20, 2, 20));
    salvo_compound_part parts[] = {{.shape = slab, .position = {-10, -1, 0}},
                                   {.shape = slab, .position = {10, -1, 0}}};
    return kept_compound(parts, kind == 2 ? 1 : 2);
}

START_TEST(a_fast_bullet_hits_a_thin_wall) {
    struct contact contact = fly(ball(vec_zero(), vec(900, 0, 0), 0.01), kept_box(vec(0.02, 9, 9)),
                                 standing_at(vec(20.01, 0, 0)), rates[_i]);
    ck_assert_double_eq_tol(contact.time, 19.99 / 900, 1e-12);
    ASSERT_NEAR(contact.normal, vec(-1, 0, 0), 0);
    ASSERT_NEAR(contact.point, vec(20, 0, 0), 1e-9);
}
END_TEST

START_TEST(a_fast_target_is_met_in_its_own_frame) {
    struct motion target = standing_at(vec(105, 0, 0));
    target.arc.velocity = vec(0, 0, 1000);
    struct contact contact = fly(ball(vec_zero(), vec(600, 0, 1000), 0), kept_sphere(2), target, rates[_i]);
    ck_assert_double_eq_tol(contact.time, 103.0 / 600, 1e-12);
    ASSERT_NEAR(contact.point, vec(103, 0, 103 / 0.6), 1e-9);
}
END_TEST

START_TEST(a_ball_lands_squarely_on_a_join) {
    struct contact contact =
        fly(ball(vec(-1, 1.1, 0), vec(10, -10, 0), 0.1), kept_obj(FLOOR), still, rates[_i]);
    ck_assert_double_eq_tol(contact.time, 0.1, 1e-12);
    ASSERT_NEAR(contact.normal, vec(0, 1, 0), 1e-9);
}
END_TEST

START_TEST(sliding_over_a_join_is_no_hit) {
    static const double gaps[] = {1e-4, 0, -1e-7, -1e-5, -9e-4};
    const salvo_shape *ground = any_floor(_i);
    const salvo_shape *shapes[] = {NULL, kept_box(vec(0.2, 0.2, 0.2)),
                                   kept_capsule(vec(-1, 0, 0), vec(1, 0, 0), 0.1)};
    for (size_t i = 0; i < COUNT_OF(gaps) * COUNT_OF(shapes); i++) {
        const salvo_shape *shape = shapes[i % COUNT_OF(shapes)];
        struct probe probe =
            ball(vec(-3, 0.1 + gaps[i / COUNT_OF(shapes)], 0.3), vec(7, 0, 0), shape ? 0 : 0.1);
        probe.shape = shape;
        for (size_t rate = 0; rate < COUNT_OF(rates); rate++)
            ck_assert_msg(fly(probe, ground, still, rates[rate]).time == INFINITY, "slide %zu hits", i);
    }
}
END_TEST

START_TEST(a_sunken_slide_still_meets_a_wall_on_time) {
    struct contact contact =
        fly(ball(vec(-3, 0.0995, 0.3), vec(9, 0, 0), 0.1), kept_obj(FLOOR WALL_AT_5), still, rates[_i]);
    ck_assert_double_eq_tol(contact.time, 7.9 / 9, 1e-9);
    ASSERT_NEAR(contact.normal, vec(-1, 0, 0), 1e-9);

    salvo_compound_part parts[] = {{.shape = kept_plane(vec(0, 1, 0))}, {.shape = kept_box(vec(1e-4, 9, 9))}};
    contact = fly(ball(vec(-3, -9e-4, 0), vec(9, 0, 0), 0), kept_compound(parts, 2), still, rates[_i]);
    ck_assert_double_eq_tol(contact.time, (3 - 5e-5) / 9, 1e-9);
}
END_TEST

START_TEST(only_moving_closer_hits) {
    static const double heights[] = {0.1001, 0.1, 0.0995};
    const salvo_shape *ground = any_floor(_i);
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        vector start = vec(2, heights[i], 1);
        ck_assert(fly(ball(start, vec(0, 1, 0), 0.1), ground, still, 1).time == INFINITY);
        ck_assert(fly(ball(start, vec(1, 0, 0), 0.1), ground, still, 1).time == INFINITY);
        struct contact contact = fly(ball(start, vec(0, -1, 0), 0.1), ground, still, 1);
        ck_assert_double_eq_tol(contact.time, greater(heights[i] - 0.1, 0), 1e-12);
        ck_assert(!contact.started_inside);
    }
    struct contact contact = fly(ball(vec(2, 0.098, 1), vec(0, 1, 0), 0.1), ground, still, 1);
    ck_assert(contact.started_inside && contact.time == 0);
    ck_assert_double_eq_tol(contact.gap, -0.002, 1e-12);
}
END_TEST

START_TEST(a_hop_from_the_surface_lands_again) {
    const salvo_shape *ground = any_floor(_i);
    for (int i = 0; i < 4; i++) {
        double radius = i % 2 * 0.1, speed = i < 2 ? 2 : 0.004;
        struct probe probe = ball(vec(2, radius, 1), vec(1, speed, 0), radius);
        probe.arc.acceleration.y = -10;
        struct contact contact = fly(probe, ground, still, 1);
        ck_assert_double_eq_tol(contact.time, speed / 5, 1e-9);
        ASSERT_NEAR(contact.normal, vec(0, 1, 0), 0);
    }
}
END_TEST

START_TEST(a_graze_misses_and_a_nick_hits) {
    const salvo_shape *sphere = kept_sphere(1);
    ck_assert(fly(ball(vec(-5, 1.5, 0), vec(10, 0, 0), 0.5), sphere, still, rates[_i]).time == INFINITY);
    struct contact contact = fly(ball(vec(-5, 1.49999, 0), vec(10, 0, 0), 0.5), sphere, still, rates[_i]);
    ck_assert_double_eq_tol(contact.time, (5 - sqrt(1.5 * 1.5 - 1.49999 * 1.49999)) / 10, 1e-8);
}
END_TEST

START_TEST(a_point_cannot_slip_through_between_ticks) {
    const salvo_shape *ground = kept_obj(FLOOR);
    for (int i = -40; i <= 40; i++) {
        double offset = i == 0 ? 0 : copysign(ldexp(1e-6, -abs(i)), i);
        struct contact contact =
            fly(ball(vec(1, 3 + offset, 2), vec(0, -10, 0), 0), ground, still, rates[_i]);
        ck_assert_double_eq_tol(contact.time, 0.3 + offset / 10, 1e-9);
        ASSERT_NEAR(contact.normal, vec(0, 1, 0), 0);
    }
    ck_assert(fly(ball(vec(1, 0, 2), vec(0, 1, 0), 0), ground, still, 1).time == INFINITY);
    ck_assert(fly(ball(vec(1, 0, 2), vec(0, -1, 0), 0), ground, still, 1).time == INFINITY);
}
END_TEST

START_TEST(a_spinning_bar_strikes_a_still_ball) {
    struct motion bar = {.rotation.w = 1, .spin = {0, 0, 3}};
    struct contact contact =
        fly(ball(vec(0, 2, 0), vec_zero(), 0.1), kept_capsule(vec_zero(), vec(3, 0, 0), 0.1), bar, rates[_i]);
    ck_assert_double_eq_tol(contact.time, acos(0.1) / 3, 1e-5);
    ASSERT_NEAR(contact.normal, vec(-sqrt(0.99), 0.1, 0), 1e-3);

    struct motion turntable = {.rotation.w = 1, .spin = {0, 20, 0}};
    ck_assert(fly(ball(vec(3, 0.1, 0), vec(-4, 0, 0), 0.1), kept_obj(FLOOR), turntable, rates[_i]).time ==
              INFINITY);
}
END_TEST

START_TEST(triangles_without_area_are_harmless) {
    float vertices[] = {0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 1};
    uint32_t indices[] = {0, 1, 2, 1, 1, 1, 0, 2, 3};
    for (size_t count = 2; count <= 3; count++) {
        salvo_shape *mesh;
        ck_assert(shape_mesh(test_maker(), vertices, 4, indices, count, &mesh) == SALVO_OK);
        size_t kept;
        ck_assert(shape_triangles(mesh, &kept) && kept == count);
        double time = fly(ball(vec(1, 1, 0), vec(0, -2, 0), 0.5), mesh, still, 60).time;
        ck_assert(count == 2 ? time == INFINITY : fabs(time - 0.25) < 1e-9);
        ASSERT_NEAR(shape_closest_point(tree_walker_for(true), mesh, &at_origin, vec(1, 1, 0)), vec(1, 0, 0),
                    0);
        shape_release(mesh);
    }
}
END_TEST

START_TEST(nearby_surfaces_count_once) {
    const salvo_shape *corner = kept_obj(FLOOR WALL_AT_5);
    struct contact contacts[4];
    struct probe probe = ball(vec(4.898, 0.101, 4.9), vec_zero(), 0.1);
    ck_assert_uint_eq(sweep_nearby(&probe, corner, &at_origin, 0.01, contacts, 4), 2);
    ASSERT_NEAR(contacts[0].normal, vec(0, 1, 0), 0);
    ASSERT_NEAR(contacts[1].normal, vec(-1, 0, 0), 0);
    ck_assert_double_eq_tol(contacts[1].gap, 0.002, 1e-12);
    ck_assert_uint_eq(sweep_nearby(&probe, corner, &at_origin, 0.01, contacts, 1), 1);
    ck_assert_uint_eq(sweep_nearby(&probe, corner, &at_origin, 0.0005, contacts, 4), 0);

    salvo_compound_part layers[40];
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        layers[i] = (salvo_compound_part){.shape = corner};
    ck_assert_uint_eq(
        sweep_nearby(&probe, kept_compound(layers, COUNT_OF(layers)), &at_origin, 0.01, contacts, 4), 2);
}
END_TEST

START_TEST(exits_and_thickness_run_through_touching_parts) {
    const struct tree_walker *walker = tree_walker_for(true);
    const salvo_shape *slabs = any_floor(3),
                      *sheets = kept_obj(WALL_AT_5 "v 5.25 0 -10\nv 5.25 10 0\nv 5.25 0 10\nf 4 5 6\n");
    struct probe probe = ball(vec(-5, -1, 0), vec(10, 0, 0), 0.5);
    ck_assert_double_eq_tol(sweep_exit_time(&probe, slabs, &still, 3), 2.550001, 1e-7);
    ck_assert(sweep_exit_time(&probe, slabs, &still, 2.5) == INFINITY);
    ck_assert(sweep_exit_time(&probe, sheets, &still, 3) == 0);

    vector along_x = vec(1, 0, 0), slanted = vec(0.8, 0.6, 0);
    ck_assert_double_eq_tol(
        shape_thickness(walker, slabs, &at_origin, vec(-20.0001, -1, 0), along_x, INFINITY), 40, 1e-6);
    ck_assert(shape_thickness(walker, slabs, &at_origin, vec(-20, -1, 0), along_x, 39) == INFINITY);
    ck_assert(shape_thickness(walker, any_floor(1), &at_origin, vec_zero(), vec_negate(slanted), INFINITY) ==
              INFINITY);
    ck_assert_double_eq_tol(shape_thickness(walker, kept_sphere(1), &at_origin, vec(-1, 0, 0), slanted, 9),
                            1.6, 1e-6);
    ck_assert_double_eq_tol(shape_thickness(walker, sheets, &at_origin, vec(4.9999, 1, 0), slanted, 9),
                            0.3125, 1e-9);
    ck_assert(shape_thickness(walker, sheets, &at_origin, vec(5.25, 1, 0), slanted, 9) == 0);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const at_each_rate[] = {
        a_fast_bullet_hits_a_thin_wall,     a_fast_target_is_met_in_its_own_frame,
        a_ball_lands_squarely_on_a_join,    a_sunken_slide_still_meets_a_wall_on_time,
        a_graze_misses_and_a_nick_hits,     a_point_cannot_slip_through_between_ticks,
        a_spinning_bar_strikes_a_still_ball};
    Suite *suite = suite_create("sweep");
    TCase *tests = tcase_create("sweep");
    for (size_t i = 0; i < COUNT_OF(at_each_rate); i++)
        tcase_add_loop_test(tests, at_each_rate[i], 0, COUNT_OF(rates));
    tcase_add_loop_test(tests, sliding_over_a_join_is_no_hit, 0, 4);
    tcase_add_loop_test(tests, only_moving_closer_hits, 0, 4);
    tcase_add_loop_test(tests, a_hop_from_the_surface_lands_again, 0, 4);
    tcase_add_test(tests, triangles_without_area_are_harmless);
    tcase_add_test(tests, nearby_surfaces_count_once);
    tcase_add_test(tests, exits_and_thickness_run_through_touching_parts);
    suite_add_tcase(suite, tests);
    return suite;
}
