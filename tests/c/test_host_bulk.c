/* Drawing into a host's own memory, and moving many bodies, through salvo.h. */
#include "host.h"

#include <math.h>

#define OK(call) ASSERT_OK(&host, call)

enum {
    SHOTS = 600
};

static struct host host;

static void start(void) {
    host_start(&host, NULL,
               SCRIPT("salvo.projectile 'shell' { components = { salvo.GravityMovement { gravity = 10 } } }\n"
                      "salvo.projectile 'dart' { startSpeed = 10, components = { salvo.Sticky {} } }"));
}

static void stop(void) {
    host_stop(&host);
}

static salvo_id add_ball(salvo_vec3 position) {
    salvo_shape *shape = NULL;
    OK(salvo_shape_sphere(host.engine, 1, &shape));
    salvo_body_def def = salvo_body_def_default();
    def.shape = shape;
    def.position = position;
    salvo_id id = 0;
    OK(salvo_target_add(host.world, &def, &id));
    salvo_shape_release(shape);
    return id;
}

/* Shell i flies along +x at i + 1 m/s from z = i, and every third is destroyed to leave holes. */
static void fire_shells(salvo_prefab *prefab, salvo_id owner, salvo_id *ids) {
    OK(salvo_prefab_find(host.engine, "shell", prefab));
    for (int i = 0; i < SHOTS; i++) {
        salvo_launch_def def = salvo_launch_def_default();
        def.position = (salvo_vec3){0, -50, i};
        def.direction = (salvo_vec3){1, 0, 0};
        def.speed = i + 1;
        def.owner = i % 2 ? owner : 0;
        def.user_id = UINT64_MAX - (uint64_t)i;
        OK(salvo_launch(host.world, *prefab, &def, &ids[i]));
    }
    for (int i = 0; i < SHOTS; i += 3)
        OK(salvo_projectile_destroy(host.world, ids[i]));
}

START_TEST(an_instance_buffer_gets_what_was_asked_for_and_no_more) {
    static struct instance {
        float position[3], velocity[3];
        uint32_t colour;
        salvo_prefab prefab;
        salvo_id id, owner;
        uint64_t user_id;
    } instances[SHOTS];
    salvo_prefab prefab;
    salvo_id owner = add_ball((salvo_vec3){0, 100, 0}), ids[SHOTS];
    fire_shells(&prefab, owner, ids);
    host_run(&host, 5, 0.1);
    memset(instances, 0xab, sizeof instances);
    salvo_draw_def def = salvo_draw_def_default();
    def.capacity = SHOTS;
    def.positions = (salvo_draw_array){instances->position, sizeof *instances};
    def.velocities = (salvo_draw_array){instances->velocity, sizeof *instances};
    def.prefabs = (salvo_draw_array){&instances->prefab, sizeof *instances};
    def.ids = (salvo_draw_array){&instances->id, sizeof *instances};
    def.owners = (salvo_draw_array){&instances->owner, sizeof *instances};
    def.user_ids = (salvo_draw_array){&instances->user_id, sizeof *instances};
    size_t count = 0, allocations = host.allocations;
    OK(salvo_world_draw(host.world, &def, &count));
    ck_assert_uint_eq(host.allocations, allocations);
    ck_assert_uint_eq(count, SHOTS * 2 / 3);
    for (const struct instance *drawn = instances; drawn < instances + count; drawn++) {
        uint64_t i = UINT64_MAX - drawn->user_id;
        ck_assert_uint_lt(i, SHOTS);
        ck_assert(drawn->id == ids[i] && drawn->prefab == prefab && drawn->owner == (i % 2 ? owner : 0));
        ck_assert_uint_eq(drawn->colour, 0xabababab);
        ck_assert_double_eq_tol(drawn->position[0], 0.5 * (double)(i + 1), 1e-4);
        ck_assert_double_eq_tol(drawn->position[1], -51.25, 1e-4);
        ck_assert_double_eq_tol(drawn->velocity[0], (double)(i + 1), 1e-4);
        ck_assert_double_eq_tol(drawn->velocity[1], -5, 1e-4);
        ids[i] = 0;
    }
    ck_assert_uint_eq(instances[count].prefab, 0xabababab);
}
END_TEST

START_TEST(each_array_alone_is_the_same_as_in_the_call_for_all) {
    salvo_prefab prefab;
    salvo_id ids[SHOTS], ball = add_ball((salvo_vec3){3, 0, 0});
    fire_shells(&prefab, 0, ids);
    salvo_id dart = host_launch(&host, "dart");
    host_run(&host, 5, 0.1);
    OK(salvo_body_move_to(host.world, ball, (salvo_vec3){3, 1, 0}, &(salvo_quat){0, 0.6, 0, 0.8}));
    host_run(&host, 1, 0.1);
    ck_assert_str_eq(host_get(&host, dart, "state").as.string, "attached");
    const salvo_projectile_arrays *all;
    OK(salvo_world_projectiles(host.world, &all));
    const float *expected[] = {all->positions, all->previous_positions, all->rotations,
                               all->previous_rotations};
    for (size_t i = 0; i < 4; i++) {
        static char unaligned[1 + SHOTS * sizeof(float[4])];
        salvo_draw_def def = salvo_draw_def_default();
        salvo_draw_array *arrays[] = {&def.positions, &def.previous_positions, &def.rotations,
                                      &def.previous_rotations};
        arrays[i]->first = unaligned + 1;
        def.capacity = all->count;
        size_t count = 0;
        OK(salvo_world_draw(host.world, &def, &count));
        ck_assert_uint_eq(count, all->count);
        for (size_t k = 0; k < count * (i < 2 ? 3 : 4); k++) {
            float drawn;
            memcpy(&drawn, unaligned + 1 + k * sizeof drawn, sizeof drawn);
            ck_assert_float_eq_tol(drawn, expected[i][k], 1e-6F * (1 + fabsf(expected[i][k])));
        }
    }
}
END_TEST

START_TEST(a_time_within_the_step_is_on_the_arc) {
    static float positions[SHOTS][3], velocities[SHOTS][3], rotations[SHOTS][4];
    static uint64_t user_ids[SHOTS];
    salvo_prefab prefab;
    salvo_id ids[SHOTS];
    fire_shells(&prefab, 0, ids);
    host_run(&host, 2, 0.5);
    salvo_draw_def def = salvo_draw_def_default();
    def.capacity = SHOTS;
    def.positions.first = positions;
    def.velocities.first = velocities;
    def.rotations.first = rotations;
    def.user_ids.first = user_ids;
    def.alpha = _i / 4.0;
    size_t count = 0;
    OK(salvo_world_draw(host.world, &def, &count));
    ck_assert_uint_eq(count, SHOTS * 2 / 3);
    double time = 0.5 + 0.5 * def.alpha;
    for (size_t i = 0; i < count; i++) {
        double speed = (double)(UINT64_MAX - user_ids[i] + 1);
        ck_assert_double_eq_tol(positions[i][0], speed * time, 1e-4);
        ck_assert_double_eq_tol(positions[i][1], -50 - 5 * time * time, 1e-4);
        ck_assert_double_eq_tol(velocities[i][1], -10 * time, 1e-4);
        /* The height of -z, once it is turned. */
        const float *q = rotations[i];
        ck_assert_double_eq_tol(2 * (q[3] * q[0] - q[1] * q[2]), -10 * time / hypot(speed, 10 * time), 1e-5);
    }
    def.alpha = _i ? 1.01 : NAN;
    ASSERT_FAILS(&host, salvo_world_draw(host.world, &def, &count), SALVO_ERROR_ARGUMENT, "alpha");
}
END_TEST

START_TEST(nothing_is_drawn_before_its_launch_or_inside_what_stopped_it) {
    add_ball((salvo_vec3){6, 0, 0});
    host_launch(&host, "dart");
    host_run(&host, 1, 1);
    host_launch(&host, "dart");
    float positions[2][3];
    salvo_draw_def def = salvo_draw_def_default();
    def.capacity = 2;
    def.positions.first = positions;
    def.alpha = 0.25;
    size_t count = 0;
    OK(salvo_world_draw(host.world, &def, &count));
    ck_assert_double_eq_tol(positions[0][0], 5, 0.1);
    ck_assert_float_eq(positions[1][0], 0);
}
END_TEST

START_TEST(each_prefab_can_be_drawn_together_or_alone) {
    static salvo_prefab prefabs[2 * SHOTS];
    static salvo_id drawn[2 * SHOTS], alone[SHOTS];
    static float positions[2 * SHOTS][3];
    salvo_prefab shell, dart;
    salvo_id ids[SHOTS];
    fire_shells(&shell, 0, ids);
    OK(salvo_prefab_find(host.engine, "dart", &dart));
    /* They fill the holes between the shells. */
    for (int i = 0; i < SHOTS / 2; i++)
        host_launch(&host, "dart");
    salvo_draw_groups groups;
    salvo_draw_def def = salvo_draw_def_default();
    def.groups = &groups;
    size_t count = 0, next = 0;
    OK(salvo_world_draw(host.world, &def, &count));
    ck_assert_uint_eq(count, SHOTS * 2 / 3 + SHOTS / 2);
    ck_assert_uint_eq(groups.count, 2);
    def.capacity = count;
    def.prefabs.first = prefabs;
    def.ids.first = drawn;
    def.positions.first = positions;
    OK(salvo_world_draw(host.world, &def, &count));
    ck_assert_uint_lt(groups.items[0].prefab, groups.items[1].prefab);
    for (const salvo_draw_group *group = groups.items; group < groups.items + groups.count; group++) {
        ck_assert_uint_eq(group->first, next);
        ck_assert_uint_eq(group->count, group->prefab == shell ? SHOTS * 2 / 3 : SHOTS / 2);
        for (; next < group->first + group->count; next++)
            ck_assert(prefabs[next] == group->prefab &&
                      positions[next][1] == (group->prefab == dart ? 0 : -50));
        salvo_draw_def one = salvo_draw_def_default();
        one.only = group->prefab;
        one.capacity = group->count;
        one.ids.first = alone;
        OK(salvo_world_draw(host.world, &one, &count));
        ck_assert_uint_eq(count, group->count);
        ck_assert_int_eq(memcmp(alone, drawn + group->first, count * sizeof *alone), 0);
    }
    def.only = 9999;
    ASSERT_FAILS(&host, salvo_world_draw(host.world, &def, &count), SALVO_ERROR_ARGUMENT, "prefab");
}
END_TEST

START_TEST(a_buffer_that_is_too_small_is_left_alone) {
    host_launch(&host, "dart");
    host_launch(&host, "dart");
    float positions[6] = {7};
    salvo_draw_def def = salvo_draw_def_default();
    def.positions.first = positions;
    def.capacity = 1;
    size_t count = 0;
    ASSERT_FAILS(&host, salvo_world_draw(host.world, &def, &count), SALVO_ERROR_LIMIT, "2 projectiles");
    ck_assert_uint_eq(count, 2);
    def.capacity = 2;
    def.positions.stride = 3;
    ASSERT_FAILS(&host, salvo_world_draw(host.world, &def, &count), SALVO_ERROR_ARGUMENT,
                 "stride of positions");
    ck_assert_float_eq(positions[0], 7);
}
END_TEST

START_TEST(many_bodies_are_swept_to_their_places) {
    salvo_id balls[] = {add_ball((salvo_vec3){0, 50, 0}), add_ball((salvo_vec3){5, -10, 0})};
    salvo_id dart = host_launch(&host, "dart");
    salvo_vec3 positions[] = {{1, 50, 3}, {5, 10, 0}};
    salvo_quat rotations[] = {{0, 0.6, 0, 0.8}, {0, 0, 0, 1}};
    size_t moved = 0;
    OK(salvo_body_move_many(host.world, balls, positions, rotations, 2, &moved));
    ck_assert_uint_eq(moved, 2);
    host_run(&host, 1, 1);
    /* They cross in the middle of the step, and at neither of its ends. */
    ck_assert_uint_eq(host_get(&host, dart, "attachedTo").as.object, balls[1]);
    ck_assert_double_eq(host_get(&host, balls[0], "position.z").as.number, 3);
    OK(salvo_body_move_many(host.world, balls, positions, NULL, 2, NULL));
    host_run(&host, 1, 1);
    ck_assert_double_eq_tol(host_get(&host, balls[0], "rotation").as.rotation.y, 0.6, 1e-12);
}
END_TEST

START_TEST(moving_many_stops_at_one_that_is_gone) {
    salvo_id balls[3];
    salvo_vec3 positions[] = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}};
    for (int i = 0; i < 3; i++)
        balls[i] = add_ball((salvo_vec3){0, 0, 0});
    OK(salvo_body_remove(host.world, balls[1]));
    size_t moved = 0;
    ck_assert_int_eq(salvo_body_move_many(host.world, balls, positions, NULL, 3, &moved),
                     SALVO_ERROR_STALE_ID);
    ck_assert_uint_eq(moved, 1);
    host_run(&host, 1, 1);
    ck_assert_double_eq(host_get(&host, balls[0], "position.x").as.number, 1);
    ck_assert_double_eq(host_get(&host, balls[2], "position.x").as.number, 0);
    ASSERT_FAILS(&host, salvo_body_move_many(host.world, balls, NULL, NULL, 1, NULL), SALVO_ERROR_ARGUMENT,
                 "positions");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("host bulk calls");
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, an_instance_buffer_gets_what_was_asked_for_and_no_more);
    tcase_add_test(tests, each_array_alone_is_the_same_as_in_the_call_for_all);
    tcase_add_loop_test(tests, a_time_within_the_step_is_on_the_arc, 0, 5);
    tcase_add_test(tests, nothing_is_drawn_before_its_launch_or_inside_what_stopped_it);
    tcase_add_test(tests, each_prefab_can_be_drawn_together_or_alone);
    tcase_add_test(tests, a_buffer_that_is_too_small_is_left_alone);
    tcase_add_test(tests, many_bodies_are_swept_to_their_places);
    tcase_add_test(tests, moving_many_stops_at_one_that_is_gone);
    suite_add_tcase(suite, tests);
    return suite;
}
