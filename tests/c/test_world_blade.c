#include "bare_world.h"
#include "sim/query.h"
#include "sim/space/cull.h"
#include "sim/store/world_data.h"
#include "sim/world.h"
#include "suite.h"

#include <string.h>

/* A quarter turn of a 2 m blade, from +x to -z, in 0.1 s. */
static const struct blade_sweep quarter_turn = {
    .from.tip = {2, 0, 0}, .to.tip = {0, 0, -2}, .duration = 0.1, .mask = DEFAULT_MASK};

static vector out_at(double fraction, double distance) {
    double angle = fraction * acos(0);
    return vec(distance * cos(angle), 0, -distance * sin(angle));
}

/* After enough steps, bodies that stand still are kept in another tree. */
START_TEST(each_body_is_cut_once_in_order) {
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    const salvo_shape *post = kept_capsule(vec(0, -1, 0), vec(0, 1, 0), 0.05);
    salvo_id late = bare_add(bare, bare_body_def(post, out_at(0.8, 1)), true);
    salvo_id twin = bare_add(bare, bare_body_def(post, out_at(0.8, 1)), true);
    salvo_id early = bare_add(bare, bare_body_def(post, out_at(0.2, 1.9)), false);
    bare_add(bare, bare_body_def(post, out_at(0.5, 2.06)), true);
    struct blade_sweep sweep = quarter_turn;
    sweep.ignore = bare_add(bare, bare_body_def(post, vec_zero()), true);
    salvo_body_def other_layer = bare_body_def(post, out_at(0.5, 1));
    other_layer.layer = "projectiles";
    bare_add(bare, other_layer, false);

    hit_list hits = {0};
    for (int step = 0; step < 30; step++) {
        REQUIRE_OK(world_sweep_blade(bare->world, &sweep, &hits));
        ck_assert_uint_eq(hits.count, 3);
        ck_assert(hits.items[0].body == early && hits.items[1].body == late && hits.items[2].body == twin);
        ck_assert(!hits.items[0].is_target && hits.items[1].is_target);
        ck_assert_double_eq_tol(hits.items[1].fraction, 0.8 - asin(0.05) / acos(0), 1e-4);
        REQUIRE_OK(world_step(bare->world, 0.01));
    }
    array_free(&bare->catalog.allocator, &hits);
    bare_world_close(bare);
}
END_TEST

START_TEST(a_target_that_runs_into_the_blade_is_cut) {
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    salvo_body_def runner = bare_body_def(kept_sphere(0.5), vec(1, 20.5, 0));
    runner.velocity.y = -400;
    bare_add(bare, runner, true);
    struct blade_sweep held = quarter_turn;
    held.to = held.from;
    hit_list hits = {0};
    REQUIRE_OK(world_sweep_blade(bare->world, &held, &hits));
    ck_assert_uint_eq(hits.count, 1);
    ck_assert_double_eq_tol(hits.items[0].fraction, 0.5, 1e-5);
    ASSERT_NEAR(hits.items[0].point, vec(1, 0, 0), 1e-4);

    held.to.tip.y = NAN;
    ck_assert(world_sweep_blade(bare->world, &held, &hits) == SALVO_ERROR_ARGUMENT);
    ck_assert(hits.count == 0 && strstr(bare->catalog.error.message, "the second tip"));
    array_free(&bare->catalog.allocator, &hits);
    bare_world_close(bare);
}
END_TEST

/* The host has a wall at z = -1. */
static bool sweep_wall(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit) {
    (void)context;
    if (sweep->translation.z > -1) return false;
    double fraction = -1 / sweep->translation.z;
    *hit = (salvo_host_hit){fraction, vec_scale(sweep->translation, fraction), {0, 0, 1}, .user_id = 7};
    return true;
}

START_TEST(a_hosts_surface_is_cut_once) {
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    bare->world->env.settings.sweep = sweep_wall;
    bare_add(bare, bare_body_def(kept_sphere(0.1), out_at(0.7, 1)), true);
    hit_list hits = {0};
    REQUIRE_OK(world_sweep_blade(bare->world, &quarter_turn, &hits));
    ck_assert_uint_eq(hits.count, 2);
    ck_assert_uint_eq(hits.items[0].user_id, 7);
    ck_assert_double_eq_tol(hits.items[0].fraction, 1.0 / 3, 0.02);
    array_free(&bare->catalog.allocator, &hits);
    bare_world_close(bare);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("world_blade");
    TCase *tests = tcase_create("world_blade");
    tcase_add_test(tests, each_body_is_cut_once_in_order);
    tcase_add_test(tests, a_target_that_runs_into_the_blade_is_cut);
    tcase_add_test(tests, a_hosts_surface_is_cut_once);
    suite_add_tcase(suite, tests);
    return suite;
}
