/* A crowd's short cuts change no result: its walks, the grid in place of trees, and hits on a body that is
 * alone. */
#include "random_world.h"
#include "sim/predict.h"
#include "sim/query.h"
#include "sim/store/world_data.h"
#include "suite.h"

enum {
    WALKERS = 150,
    SHOTS = 200,
    STEPS = 150
};

#define SIDE 14.0

struct crowd {
    struct bare_world *bare;
    uint64_t random;
    const salvo_shape *shapes[2];
    salvo_id ids[WALKERS];
    vector places[WALKERS];
};

static vector draw_vector(struct crowd *crowd, double size) {
    double x = random_between(&crowd->random, -size, size), z = random_between(&crowd->random, -size, size);
    return vec(x, random_between(&crowd->random, -size, size) / 20, z);
}

/* The first dozen stand in one pile, which is more than a walk takes from the grid. */
static void add_walker(struct crowd *crowd, size_t index) {
    crowd->places[index] = draw_vector(crowd, index < 12 ? 0.4 : SIDE / 2);
    salvo_body_def def = bare_body_def(crowd->shapes[index % 3 == 0], crowd->places[index]);
    def.user_id = index;
    crowd->ids[index] = bare_add(crowd->bare, def, true);
}

static void open_crowd(struct crowd *crowd, uint64_t seed, enum bare_path path,
                       const salvo_shape *const shapes[2]) {
    *crowd = (struct crowd){bare_world_open(path, NULL), seed, .shapes = {shapes[0], shapes[1]}};
    /* A world with a history moves every body the general way. */
    if (path == PATH_REFERENCE) crowd->bare->world->env.settings.history = 0.05;
    static const enum response responses[] = {RESPONSE_STOP, RESPONSE_BOUNCE, RESPONSE_NOTHING};
    for (size_t i = 0; i < 2 * COUNT_OF(responses); i++) {
        struct prefab *prefab = bare_prefab(crowd->bare);
        prefab->response = responses[i / 2];
        prefab->radius = i % 2 ? 0.1 : 0;
        prefab->bounciness = 0.9;
        prefab->max_life_time = 0.5;
        if (i == 3) bare_steering(crowd->bare, prefab, STEERING_GRAVITY);
    }
    for (size_t i = 0; i < WALKERS; i++)
        add_walker(crowd, i);
}

static void move_walker(struct crowd *crowd, size_t index) {
    struct world *world = crowd->bare->world;
    double choice = random_between(&crowd->random, 0, 100);
    if (choice < 1) {
        body_remove(world, crowd->ids[index]);
        add_walker(crowd, index);
    } else if (choice < 2) {
        crowd->places[index] = draw_vector(crowd, SIDE / 2);
        REQUIRE_OK(body_teleport(world, crowd->ids[index], &crowd->places[index], NULL));
    } else if (choice < 3) {
        REQUIRE_OK(body_set_velocity(world, crowd->ids[index], draw_vector(crowd, index % 2 ? 2 : 0)));
    } else if (choice < 90) {
        quaternion turn = quat_axis_angle(vec(1, 0, 0), choice / 10);
        if (choice < 85) crowd->places[index] = vec_add(crowd->places[index], draw_vector(crowd, 0.05));
        REQUIRE_OK(body_move_to(world, crowd->ids[index], &crowd->places[index], choice < 8 ? &turn : NULL));
    }
}

static void step_crowd(struct crowd *crowd) {
    for (size_t i = 0; i < WALKERS; i++)
        move_walker(crowd, i);
    for (size_t i = world_projectile_count(crowd->bare->world); i < SHOTS; i++) {
        const struct prefab *prefab = &crowd->bare->prefabs[random_next(&crowd->random) % 6];
        vector place = draw_vector(crowd, SIDE / 2);
        bare_launch(crowd->bare, prefab, bare_launch_def(place, draw_vector(crowd, 20)));
    }
    REQUIRE_OK(world_step(crowd->bare->world, 1.0 / 60));
}

static salvo_hit cast_across(struct crowd *crowd) {
    salvo_sweep_def def = {sizeof def, .origin = draw_vector(crowd, SIDE / 2), .mask = DEFAULT_MASK};
    def.translation = vec_scale(def.origin, -2);
    salvo_hit hit;
    bool found = false;
    REQUIRE_OK(world_sweep(crowd->bare->world, &def, &hit, &found));
    return found ? hit : (salvo_hit){0};
}

/* A ray needs the trees. With a long time between rays, they are dropped meanwhile. */
START_TEST(a_crowd_gives_the_reference_paths_events) {
    const int steps_between_rays = _i == 0 ? 3 : 100;
    const salvo_shape *shapes[] = {kept_sphere(0.4), kept_capsule(vec(0, -0.3, 0), vec(0, 0.3, 0), 0.3)};
    size_t hits = 0;
    for (uint64_t seed = 1; seed <= (runs_in_full() ? 50U : 2U); seed++) {
        struct crowd fast, plain;
        open_crowd(&fast, seed, seed % 2 ? PATH_FAST : PATH_PORTABLE, shapes);
        open_crowd(&plain, seed, PATH_REFERENCE, shapes);
        for (int step = 0; step < STEPS; step++) {
            step_crowd(&fast);
            step_crowd(&plain);
            require_same_step(fast.bare, plain.bare, seed, step);
            salvo_events events = world_events(fast.bare->world);
            for (size_t i = 0; i < events.count; i++)
                hits += salvo_event_at(events, i)->type == SALVO_EVENT_COLLISION;
            if (step % steps_between_rays != 1) continue;
            salvo_hit ours = cast_across(&fast), theirs = cast_across(&plain);
            REQUIRE(ours.body == theirs.body && ours.fraction == theirs.fraction, "step %d: the rays differ",
                    step);
        }
        bare_world_close(fast.bare);
        bare_world_close(plain.bare);
    }
    ck_assert_uint_ge(hits, 2000);
}
END_TEST

START_TEST(a_crowd_that_only_shots_meet_gets_no_trees) {
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    const struct prefab *prefab = bare_prefab(bare);
    const salvo_shape *ball = kept_sphere(0.4);
    salvo_id walkers[WALKERS];
    for (size_t i = 0; i < WALKERS; i++) {
        walkers[i] = bare_add(bare, bare_body_def(ball, vec(2 * (double)i, 0, 0)), true);
        bare_launch(bare, prefab, bare_launch_def(vec(2 * (double)i, 0, 1), vec(0, 0, -20)));
    }
    /* They close the gap of 0.6 m at 20 + 3 m/s, which takes 1.6 ticks. */
    for (int step = 1; step <= 2; step++) {
        for (size_t i = 0; i < WALKERS; i++)
            REQUIRE_OK(body_move_to(bare->world, walkers[i], &(vector){2 * (double)i, 0, 0.05 * step}, NULL));
        REQUIRE_OK(world_step(bare->world, 1.0 / 60));
    }
    ck_assert_uint_eq(world_projectile_count(bare->world), 0);
    ck_assert_double_eq_tol(salvo_event_at(world_events(bare->world), 0)->time, 0.6 / 23, 1e-7);
    ck_assert_uint_eq(bare->world->cache.index.sets[SET_MOVING].tree_count, 0);
    bare_world_close(bare);
}
END_TEST

/* After the grid was drawn, one body jumps, or all do, or they drift on. Each way the first is at x = -5 in a
 * second, when the ghost has flown the 20 m to its surface. */
START_TEST(a_prediction_sees_bodies_that_have_left_the_grid) {
    const size_t jumpers = _i == 0 ? 1 : _i == 1 ? WALKERS : 0;
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    const struct prefab *prefab = bare_prefab(bare);
    const salvo_shape *ball = kept_sphere(0.4);
    salvo_id walkers[WALKERS];
    for (size_t i = 0; i < WALKERS; i++) {
        salvo_body_def def = bare_body_def(ball, vec(0, 9, 0));
        def.velocity.x = jumpers ? 0 : -5 / (1 + 1.0 / 60);
        walkers[i] = bare_add(bare, def, true);
        REQUIRE_OK(body_teleport(bare->world, walkers[i], &(vector){0, 2 * (double)i, 0}, NULL));
        bare_launch(bare, prefab, bare_launch_def(vec(9, 0, 0), vec(30, 0, 0)));
    }
    REQUIRE_OK(world_step(bare->world, 1.0 / 60));
    ck_assert(bare->world->cache.index.sets[SET_MOVING].is_in_grid);
    for (size_t i = 0; i < jumpers; i++)
        REQUIRE_OK(body_teleport(bare->world, walkers[i], &(vector){-5, 2 * (double)i, 0}, NULL));

    struct prediction_def def = {0, bare_launch_def(vec(-5, 0, 20.4), vec(0, 0, -20)), 1.0 / 60,
                                 .max_time = 2};
    struct prediction result;
    REQUIRE_OK(world_predict(bare->world, &def, &result));
    ck_assert(result.has_hit);
    ck_assert_uint_eq(result.hit.body, walkers[0]);
    ck_assert_double_eq_tol(result.time, 1, 1e-6);
    array_free(&bare->catalog.allocator, &result.points);
    bare_world_close(bare);
}
END_TEST

/* The point lands on the unit ball 10 um from a wall that leans over it, so the usual push of 0.1 mm along
 * the ball's normal would leave it 60 um inside the wall. Each of the two bodies is static or moving, and the
 * flight has looked ahead or has not. */
START_TEST(a_point_that_lands_beside_another_body_is_not_pushed_into_it) {
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    const vector normal = {sqrt(0.5), -sqrt(0.5), 0}, landing = {0, 1, 0};
    salvo_body_def ball = bare_body_def(kept_sphere(1), vec_zero());
    salvo_body_def wall = bare_body_def(kept_sphere(50), vec_add_scaled(landing, normal, -50.00001));
    if (_i & 1) ball.velocity.z = 1e-9;
    if (_i & 2) wall.velocity.z = 1e-9;
    salvo_id ball_id = bare_add(bare, ball, false);
    bare_add(bare, wall, false);
    REQUIRE_OK(world_step(bare->world, 1.0 / 60));

    struct prefab *prefab = bare_prefab(bare);
    prefab->response = RESPONSE_STOP;
    if (_i & 4) prefab->max_life_time = 0.03;
    salvo_id shot = bare_launch(bare, prefab, bare_launch_def(vec(0.2, 1.1, 0), vec(-20, -10, 0)));
    REQUIRE_OK(world_step(bare->world, 1.0 / 60));
    ck_assert_uint_eq(salvo_event_at(world_events(bare->world), 1)->body, ball_id);
    vector place = projectile_position(bare->world, shot);
    ck_assert_double_gt(vec_length(place), 1);
    ck_assert_double_gt(vec_distance(place, wall.position), 50);
    bare_world_close(bare);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("crowds");
    TCase *tests = tcase_create("crowds");
    tcase_add_loop_test(tests, a_crowd_gives_the_reference_paths_events, 0, 2);
    tcase_add_test(tests, a_crowd_that_only_shots_meet_gets_no_trees);
    tcase_add_loop_test(tests, a_prediction_sees_bodies_that_have_left_the_grid, 0, 3);
    tcase_add_loop_test(tests, a_point_that_lands_beside_another_body_is_not_pushed_into_it, 0, 8);
    suite_add_tcase(suite, tests);
    return suite;
}
