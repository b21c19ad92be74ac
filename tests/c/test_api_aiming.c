#include "geometry/math/vector.h"
#include "salvo.h"
#include "suite.h"

#include <string.h>

static const char source[] = "local salvo = require 'salvo'\n"
                             "salvo.projectile 'shell' {\n"
                             "  collisionBehaviour = 'bounce', friction = 0, maxLifeTime = 5,\n"
                             "  components = { salvo.GravityMovement { gravity = 10 } },\n"
                             "}\n"
                             "salvo.projectile 'climber' {\n"
                             "  maxLifeTime = 1, calculateVelocity = function() return 0, 3, 0 end,\n"
                             "}\n";

static salvo_engine *engine;
static salvo_world *world;
static salvo_prefab shell;

static void open_range(void) {
    ck_assert_int_eq(salvo_engine_create(NULL, &engine), SALVO_OK);
    ck_assert_int_eq(salvo_load_string(engine, source, "range.lua"), SALVO_OK);
    ck_assert_int_eq(salvo_world_create(engine, NULL, &world), SALVO_OK);
    ck_assert_int_eq(salvo_prefab_find(engine, "shell", &shell), SALVO_OK);
}

static void close_range(void) {
    ck_assert_int_eq(salvo_engine_destroy(engine), SALVO_OK);
}

static void expect_near(vector actual, vector expected) {
    ck_assert_double_le(vec_distance(actual, expected), 1e-3);
}

static void expect_refused(salvo_status status, salvo_status expected, const char *text) {
    ck_assert_int_eq(status, expected);
    ck_assert_msg(strstr(salvo_engine_error(engine), text), "%s", salvo_engine_error(engine));
}

static salvo_id add_floor(void) {
    salvo_shape *plane = NULL;
    ck_assert_int_eq(salvo_shape_plane(engine, vec(0, 1, 0), &plane), SALVO_OK);
    salvo_body_def def = salvo_body_def_default();
    def.shape = plane;
    salvo_id floor = 0;
    ck_assert_int_eq(salvo_collider_add(world, &def, &floor), SALVO_OK);
    salvo_shape_release(plane);
    return floor;
}

START_TEST(intercept_leads_lobs_and_refuses) {
    const salvo_aim *aim = NULL;
    salvo_intercept_def def = salvo_intercept_def_default();
    def.speed = 50;
    def.position = vec(40, 0, 0);
    def.velocity = vec(0, 0, 30);
    ck_assert_int_eq(salvo_intercept(engine, &def, &aim), SALVO_OK);
    ck_assert_ptr_null(aim->refusal);
    expect_near(aim->point, vec(40, 0, 30));

    /* 40 m at 50 m/s against a gravity of 31.25 takes 15 or 75 degrees. */
    def.inherit_velocity = def.velocity;
    def.gravity = 31.25;
    def.high_arc = true;
    ck_assert_int_eq(salvo_intercept(engine, &def, &aim), SALVO_OK);
    expect_near(aim->direction, vec(0.258819, 0.965926, 0));

    def.origin = vec(-41, 0, 0);
    ck_assert_int_eq(salvo_intercept(engine, &def, &aim), SALVO_OK);
    ck_assert_ptr_nonnull(aim->refusal);
}
END_TEST

START_TEST(solve_aim_finds_both_arcs_to_a_point_that_moves) {
    const salvo_aim *aim = NULL;
    salvo_launch_def launch = salvo_launch_def_default();
    launch.aim_point = vec(20, 0, 0);
    launch.has_aim_point = true;
    ck_assert_int_eq(salvo_world_solve_aim(world, shell, &launch, NULL, &aim), SALVO_OK);
    ck_assert_ptr_null(aim->refusal);
    expect_near(aim->direction, vec(0.965926, 0.258819, 0));

    salvo_aim_def def = salvo_aim_def_default();
    def.high_arc = true;
    launch.inherit_velocity = def.point_velocity = vec(0, 0, 1);
    ck_assert_int_eq(salvo_world_solve_aim(world, shell, &launch, &def, &aim), SALVO_OK);
    expect_near(aim->direction, vec(0.258819, 0.965926, 0));
    expect_near(aim->point, vec(20, 0, 1 / 0.258819));

    def.max_time = 2;
    ck_assert_int_eq(salvo_world_solve_aim(world, shell, &launch, &def, &aim), SALVO_OK);
    ck_assert_str_eq(aim->refusal, "the target is out of reach");
}
END_TEST

START_TEST(predict_ends_at_the_first_impact_or_flies_through) {
    salvo_id floor = add_floor();
    uint64_t hash = salvo_world_hash(world);
    const salvo_prediction *path = NULL;
    salvo_launch_def launch = salvo_launch_def_default();
    launch.position = vec(0, 5, 0);
    launch.direction = vec(1, 0, 0);
    ck_assert_int_eq(salvo_world_predict(world, shell, &launch, NULL, &path), SALVO_OK);
    ck_assert_uint_eq(path->hit->body, floor);
    ck_assert_double_eq_tol(path->time, 1, 1e-4);
    expect_near(path->points[30], vec(10, 3.75, 0));
    expect_near(path->points[path->point_count - 1], vec(20, 0, 0));

    salvo_prediction_def def = salvo_prediction_def_default();
    def.through_hits = true;
    def.max_time = 1.5;
    def.dt = 0.75;
    ck_assert_int_eq(salvo_world_predict(world, shell, &launch, &def, &path), SALVO_OK);
    ck_assert_uint_eq(path->point_count, 4);
    expect_near(path->points[3], vec(30, 1.25, 0));
    ck_assert_uint_eq(salvo_world_hash(world), hash);
}
END_TEST

START_TEST(predict_runs_lua_steering) {
    salvo_prefab climber = 0;
    const salvo_prediction *path = NULL;
    ck_assert_int_eq(salvo_prefab_find(engine, "climber", &climber), SALVO_OK);
    ck_assert_int_eq(salvo_world_predict(world, climber, NULL, NULL, &path), SALVO_OK);
    ck_assert_ptr_null(path->hit);
    expect_near(path->points[path->point_count - 1], vec(0, 3, 0));
}
END_TEST

START_TEST(bad_arguments_are_named) {
    const salvo_aim *aim = NULL;
    const salvo_prediction *path = NULL;
    expect_refused(salvo_intercept(engine, NULL, &aim), SALVO_ERROR_ARGUMENT, "speed");
    expect_refused(salvo_world_solve_aim(world, shell, NULL, NULL, &aim), SALVO_ERROR_ARGUMENT, "target");
    expect_refused(salvo_world_predict(world, 99, NULL, NULL, &path), SALVO_ERROR_ARGUMENT, "prefab");
    expect_refused(salvo_world_predict(world, shell, NULL, NULL, NULL), SALVO_ERROR_ARGUMENT, "prediction");
    salvo_prediction_def def = salvo_prediction_def_default();
    def.dt = NAN;
    expect_refused(salvo_world_predict(world, shell, NULL, &def, &path), SALVO_ERROR_ARGUMENT, "dt");

    salvo_launch_def launch = salvo_launch_def_default();
    launch.aim = add_floor();
    ck_assert_int_eq(salvo_body_remove(world, launch.aim), SALVO_OK);
    expect_refused(salvo_world_solve_aim(world, shell, &launch, NULL, &aim), SALVO_ERROR_STALE_ID, "gone");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("api_aiming");
    TCase *tests = tcase_create("aiming");
    tcase_add_checked_fixture(tests, open_range, close_range);
    tcase_add_test(tests, intercept_leads_lobs_and_refuses);
    tcase_add_test(tests, solve_aim_finds_both_arcs_to_a_point_that_moves);
    tcase_add_test(tests, predict_ends_at_the_first_impact_or_flies_through);
    tcase_add_test(tests, predict_runs_lua_steering);
    tcase_add_test(tests, bad_arguments_are_named);
    suite_add_tcase(suite, tests);
    return suite;
}
