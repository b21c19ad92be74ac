/* What a renderer asks through salvo.h: the bodies, their shapes, the definitions, and the scene. */
#include "salvo.h"
#include "suite.h"

#include <math.h>

static salvo_engine *engine;
static salvo_world *world;

#define OK(call) ck_assert_msg((call) == SALVO_OK, "%s", salvo_engine_error(engine))

static void start(void) {
    ck_assert_int_eq(salvo_engine_create(NULL, &engine), SALVO_OK);
    OK(salvo_load_string(engine,
                         "local salvo = require 'salvo'\n"
                         "salvo.projectile 'drone' { targetable = { radius = 1 } }\n"
                         "salvo.projectile 'dart' { components = { salvo.GravityMovement {} } }\n"
                         "salvo.scene 'zoo' {}\n"
                         "salvo.scene 'arena' {\n"
                         "  setup = function(self) self.base = 40 end,\n"
                         "  add = function(self, world, more) world.data.sum = self.base + more end,\n"
                         "  fail = function() error 'broken' end,\n"
                         "}",
                         "scenes"));
    OK(salvo_scene_start(engine, "arena", &world));
}

static void finish(void) {
    salvo_engine_destroy(engine);
}

START_TEST(lists_live_bodies_but_not_projectiles) {
    salvo_shape *ball;
    OK(salvo_shape_sphere(engine, 2, &ball));
    salvo_body_def def = salvo_body_def_default();
    salvo_id point, removed, wall;
    OK(salvo_target_add(world, &def, &point));
    def.shape = ball;
    def.position.x = 50;
    OK(salvo_collider_add(world, &def, &removed));
    OK(salvo_collider_add(world, &def, &wall));
    salvo_prefab drone;
    OK(salvo_prefab_find(engine, "drone", &drone));
    OK(salvo_launch(world, drone, NULL, NULL));
    OK(salvo_body_remove(world, removed));

    const salvo_id *ids;
    size_t count;
    OK(salvo_world_bodies(world, &ids, &count));
    ck_assert_uint_eq(count, 2);
    ck_assert((ids[0] == point && ids[1] == wall) || (ids[0] == wall && ids[1] == point));
    const salvo_body_info *info;
    OK(salvo_body_read(world, wall, &info));
    ck_assert_ptr_eq(info->shape, ball);
    OK(salvo_body_read(world, point, &info));
    ck_assert_ptr_null(info->shape);
}
END_TEST

START_TEST(describes_each_part_of_a_shape) {
    salvo_shape *shapes[5], *compound;
    OK(salvo_shape_sphere(engine, 2, &shapes[SALVO_SHAPE_SPHERE]));
    OK(salvo_shape_capsule(engine, (salvo_vec3){0, 1, 0}, (salvo_vec3){0, 3, 0}, 0.5,
                           &shapes[SALVO_SHAPE_CAPSULE]));
    OK(salvo_shape_box(engine, (salvo_vec3){4, 5, 6}, &shapes[SALVO_SHAPE_BOX]));
    OK(salvo_shape_plane(engine, (salvo_vec3){0, 0, 7}, &shapes[SALVO_SHAPE_PLANE]));
    OK(salvo_shape_mesh(engine, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, (uint32_t[]){0, 1, 2}, 1,
                        &shapes[SALVO_SHAPE_MESH]));
    salvo_compound_part placed[5];
    for (int type = 0; type < 5; type++)
        placed[type] = (salvo_compound_part){shapes[type], {10 * type, 0, 0}, {0, 1, 0, 0}, NULL};
    OK(salvo_shape_compound(engine, placed, 5, &compound));

    salvo_shape_part part, by_type[5] = {0};
    for (size_t index = 0; index < 5; index++) {
        ck_assert(salvo_shape_part_at(compound, index, &part));
        by_type[part.type] = part;
    }
    ck_assert(!salvo_shape_part_at(compound, 5, &part));
    for (int type = 0; type < 5; type++) {
        ck_assert_ptr_eq(by_type[type].shape, shapes[type]);
        ck_assert(by_type[type].position.x == 10 * type && by_type[type].rotation.y == 1);
    }
    ck_assert(by_type[SALVO_SHAPE_SPHERE].radius == 2 && by_type[SALVO_SHAPE_CAPSULE].radius == 0.5);
    ck_assert(by_type[SALVO_SHAPE_CAPSULE].a.y == 1 && by_type[SALVO_SHAPE_CAPSULE].b.y == 3);
    ck_assert(by_type[SALVO_SHAPE_BOX].size.z == 6 && by_type[SALVO_SHAPE_PLANE].normal.z == 1);

    ck_assert(salvo_shape_part_at(shapes[SALVO_SHAPE_BOX], 0, &part));
    ck_assert(part.type == SALVO_SHAPE_BOX && part.position.x == 0 && part.rotation.w == 1);
    ck_assert(!salvo_shape_part_at(shapes[SALVO_SHAPE_BOX], 1, &part));
    ck_assert(!salvo_shape_part_at(NULL, 0, &part));
}
END_TEST

START_TEST(arrays_agree_with_each_projectile) {
    salvo_prefab dart;
    OK(salvo_prefab_find(engine, "dart", &dart));
    salvo_launch_def def = salvo_launch_def_default();
    for (int index = 0; index < 125; index++) {
        static const double steps[] = {-1, -1e-3, 0, 0.3, 1};
        def.direction = (salvo_vec3){steps[index % 5], steps[index / 5 % 5], steps[index / 25]};
        if (index != 62) OK(salvo_launch(world, dart, &def, NULL));
    }
    OK(salvo_world_step(world, 0.25));
    const salvo_projectile_arrays *arrays;
    OK(salvo_world_projectiles(world, &arrays));
    ck_assert_uint_eq(arrays->count, 124);
    for (size_t index = 0; index < arrays->count; index++) {
        const salvo_projectile_info *info;
        OK(salvo_projectile_read(world, arrays->ids[index], &info));
        const float *q = arrays->rotations + 4 * index;
        salvo_quat r = info->rotation;
        ck_assert_double_eq_tol(fabs(q[0] * r.x + q[1] * r.y + q[2] * r.z + q[3] * r.w), 1, 1e-6);
        ck_assert_double_eq_tol(arrays->positions[3 * index + 1], info->position.y, 1e-5);
        ck_assert_double_eq_tol(arrays->previous_positions[3 * index + 1], 0, 1e-5);
        /* A rotation's forward has this y, and the launch's was that of the velocity before it fell. */
        q = arrays->previous_rotations + 4 * index;
        ck_assert_double_eq_tol(2 * (q[3] * q[0] - q[1] * q[2]), (info->velocity.y + 9.81 * 0.25) / 20, 1e-5);
    }
}
END_TEST

START_TEST(names_definitions_in_order) {
    const char *name;
    OK(salvo_definition_name(engine, "scene", 0, &name));
    ck_assert_str_eq(name, "arena");
    OK(salvo_definition_name(engine, "scene", 1, &name));
    ck_assert_str_eq(name, "zoo");
    OK(salvo_definition_name(engine, "scene", 2, &name));
    ck_assert_ptr_null(name);
    ck_assert_int_ne(salvo_definition_name(engine, "scenes", 0, &name), SALVO_OK);
}
END_TEST

static void send(salvo_world *to, const char *message) {
    salvo_value arguments[] = {{SALVO_STRING, .as.string = message}, {SALVO_NUMBER, .as.number = 2}};
    OK(salvo_object_call(to, 0, "sendMessage", arguments, 2, NULL));
}

START_TEST(sends_a_message_to_the_scene) {
    send(world, "unheard");
    send(world, "add");
    salvo_value sum;
    OK(salvo_object_get(world, 0, "data.sum", &sum));
    ck_assert(sum.type == SALVO_NUMBER && sum.as.number == 42);

    salvo_world *without_scene;
    OK(salvo_world_create(engine, NULL, &without_scene));
    send(without_scene, "fail");
    ck_assert_uint_eq(salvo_engine_unhandled_errors(engine), 0);
    send(world, "fail");
    ck_assert_uint_eq(salvo_engine_unhandled_errors(engine), 1);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("listing");
    TCase *tests = tcase_create("listing");
    tcase_add_checked_fixture(tests, start, finish);
    tcase_add_test(tests, lists_live_bodies_but_not_projectiles);
    tcase_add_test(tests, describes_each_part_of_a_shape);
    tcase_add_test(tests, arrays_agree_with_each_projectile);
    tcase_add_test(tests, names_definitions_in_order);
    tcase_add_test(tests, sends_a_message_to_the_scene);
    suite_add_tcase(suite, tests);
    return suite;
}
