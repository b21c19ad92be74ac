/* A host's own sweeps and tracker, through salvo.h. */
#include "salvo.h"
#include "suite.h"

#include <math.h>
#include <string.h>

#define OK(call) ck_assert_msg((call) == SALVO_OK, "%s", salvo_engine_error(host.engine))

static const char script[] =
    "local salvo = require 'salvo'\n"
    "local function falling(name, response) salvo.projectile(name) { collisionRadius = 0.1, friction = 0.5,\n"
    "  collisionBehaviour = response, components = { salvo.GravityMovement {} } } end\n"
    "falling('shell', 'explode') falling('ball', 'bounce')\n"
    "salvo.projectile 'drill' { collisionBehaviour = 'nothing' }\n";

enum {
    FLOOR_ID = 5,
    SLAB_ID = 6
};

/* A floor at y = 0, and a slab from x = 100 to 101. */
static struct host {
    salvo_engine *engine;
    salvo_world *world;
    salvo_id slab_target, listed[40];
    bool gives_nan, calls_back;
    salvo_status answer;
    salvo_event collisions[32];
    size_t collision_count;
} host;

static bool sweep_slab(const salvo_host_sweep *sweep, salvo_host_hit *hit) {
    double gap = 100 - sweep->radius - sweep->origin.x;
    if (sweep->ignore_user_id == SLAB_ID || gap < -1 - 2 * sweep->radius || gap > sweep->translation.x)
        return false;
    *hit = (salvo_host_hit){.fraction = fmax(0, gap / sweep->translation.x),
                            .point = {100, sweep->origin.y, 0},
                            .normal = {-1, 0, 0},
                            .user_id = SLAB_ID,
                            .started_inside = gap < 0,
                            .target = host.slab_target,
                            .part = "chest"};
    return true;
}

static bool sweep_world(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit) {
    (void)context;
    if (host.calls_back) host.answer = salvo_world_step(host.world, 1);
    double gap = sweep->origin.y - sweep->radius;
    if (sweep->translation.y >= 0 || gap > -sweep->translation.y) return sweep_slab(sweep, hit);
    hit->fraction = host.gives_nan ? NAN : fmax(0, gap / -sweep->translation.y);
    hit->point.x = sweep->origin.x + hit->fraction * sweep->translation.x;
    hit->normal.y = 1;
    hit->material = "mud";
    hit->user_id = FLOOR_ID;
    return true;
}

static size_t list_targets(void *context, salvo_vec3 center, double radius, salvo_id *targets,
                           size_t capacity) {
    (void)context, (void)center, (void)radius;
    size_t count = sizeof host.listed / sizeof host.listed[0];
    memcpy(targets, host.listed, (count < capacity ? count : capacity) * sizeof *targets);
    return count;
}

static void open_host(void) {
    host = (struct host){0};
    salvo_world_def def = salvo_world_def_default();
    def.gravity = 10;
    def.sweep = sweep_world;
    def.track = list_targets;
    OK(salvo_engine_create(NULL, &host.engine));
    OK(salvo_load_string(host.engine, script, "host"));
    OK(salvo_world_create(host.engine, &def, &host.world));
}

static void close_host(void) {
    OK(salvo_engine_destroy(host.engine));
}

static salvo_id launch(const char *name, double height, double speed, salvo_id owner) {
    salvo_prefab prefab;
    salvo_id id;
    salvo_launch_def def = salvo_launch_def_default();
    def.position.y = height;
    def.direction = (salvo_vec3){1, 0, 0};
    def.speed = speed;
    def.owner = owner;
    OK(salvo_prefab_find(host.engine, name, &prefab));
    OK(salvo_launch(host.world, prefab, &def, &id));
    return id;
}

static void run(int rate, int seconds) {
    for (int tick = 0; tick < rate * seconds; tick++) {
        OK(salvo_world_step(host.world, 1.0 / rate));
        salvo_events events = salvo_world_events(host.world);
        for (size_t i = 0; i < events.count && host.collision_count < 32; i++)
            if (salvo_event_at(events, i)->type == SALVO_EVENT_COLLISION)
                host.collisions[host.collision_count++] = *salvo_event_at(events, i);
    }
}

static salvo_id add_target(const salvo_shape *shape, double x, uint64_t user_id) {
    salvo_id id;
    salvo_body_def def = salvo_body_def_default();
    def.shape = shape;
    def.position = (salvo_vec3){x, 1, 0};
    def.user_id = user_id;
    OK(salvo_target_add(host.world, &def, &id));
    return id;
}

static const int rates[] = {10, 60, 240};

START_TEST(an_arc_meets_the_hosts_floor_on_time) {
    launch("shell", 5.1, 7, 0);
    run(rates[_i], 2);
    ck_assert_uint_eq(host.collision_count, 1);
    ck_assert_double_eq_tol(host.collisions[0].time, 1, 1e-4);
    ck_assert_double_eq_tol(host.collisions[0].position.x, 7, 1e-3);
    ck_assert_double_eq_tol(host.collisions[0].position.y, 0.1001, 1e-6);
    ck_assert_str_eq(host.collisions[0].material, "mud");
    ck_assert_uint_eq(host.collisions[0].body_user_id, FLOOR_ID);
}
END_TEST

START_TEST(a_ball_bounces_slides_and_rests_on_it) {
    salvo_id ball = launch("ball", 1.35, 20, 0);
    run(rates[_i], 6);
    const salvo_projectile_info *info;
    OK(salvo_projectile_read(host.world, ball, &info));
    ck_assert_double_eq_tol(host.collisions[1].time, 1, 1e-3);
    ck_assert_uint_lt(host.collision_count, 10);
    ck_assert_int_eq(info->state, SALVO_FLYING);
    ck_assert_double_eq_tol(info->position.y, 0.1, 1e-3);
    ck_assert_double_eq(info->velocity.x, 0);
}
END_TEST

START_TEST(passing_through_is_one_collision_beside_the_built_in_bodies) {
    salvo_shape *ball;
    OK(salvo_shape_sphere(host.engine, 0.5, &ball));
    salvo_id beyond = add_target(ball, 102.5, 0);
    salvo_shape_release(ball);
    if (_i == 1) host.slab_target = add_target(NULL, 100.5, SLAB_ID);
    launch("drill", 1, 35, 0);
    run(rates[_i], 4);
    ck_assert_uint_eq(host.collision_count, 2);
    ck_assert_double_eq_tol(host.collisions[0].time, 100.0 / 35, 1e-6);
    ck_assert_uint_eq(host.collisions[0].body, host.slab_target);
    ck_assert_str_eq(host.collisions[0].part, "chest");
    ck_assert_double_eq_tol(host.collisions[1].time, 102.0 / 35, 1e-6);
    ck_assert_uint_eq(host.collisions[1].body, beyond);
}
END_TEST

START_TEST(the_owner_is_passed_by_its_user_id) {
    launch("drill", 1, 60, add_target(NULL, 100.5, SLAB_ID));
    run(60, 2);
    ck_assert_uint_eq(host.collision_count, 0);
}
END_TEST

START_TEST(queries_ask_the_host) {
    const salvo_hit *hit;
    salvo_sweep_def def = salvo_sweep_def_default();
    def.origin.y = 1;
    def.translation.y = -4;
    OK(salvo_world_sweep(host.world, &def, &hit));
    ck_assert_double_eq(hit->fraction, 0.25);
    ck_assert_str_eq(hit->material, "mud");
}
END_TEST

START_TEST(the_hosts_tracker_is_filtered_and_sorted) {
    add_target(NULL, 1, 0);
    for (int i = 0; i < 39; i++)
        host.listed[i] = add_target(NULL, 40 - i, 0);
    host.listed[39] = host.listed[38];
    OK(salvo_body_remove(host.world, host.listed[37]));
    const salvo_id *ids;
    size_t count;
    salvo_search_def def = salvo_search_def_default();
    def.radius = 4.5;
    OK(salvo_world_find_targets(host.world, &def, &ids, &count));
    ck_assert_uint_eq(count, 2);
    ck_assert_uint_eq(ids[0], host.listed[38]);
    ck_assert_uint_eq(ids[1], host.listed[36]);
}
END_TEST

START_TEST(nonsense_and_calling_back_are_errors) {
    host.gives_nan = host.calls_back = true;
    launch("shell", 1, 0, 0);
    ck_assert_int_eq(salvo_world_step(host.world, 1), SALVO_ERROR_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(salvo_engine_error(host.engine), "fraction"));
    ck_assert_int_eq(host.answer, SALVO_ERROR_STATE);
    ck_assert_double_eq(salvo_world_time(host.world), 1);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("host physics");
    TCase *tests = tcase_create("sweep and track");
    tcase_set_timeout(tests, 60);
    tcase_add_checked_fixture(tests, open_host, close_host);
    tcase_add_loop_test(tests, an_arc_meets_the_hosts_floor_on_time, 0, 3);
    tcase_add_loop_test(tests, a_ball_bounces_slides_and_rests_on_it, 0, 3);
    tcase_add_loop_test(tests, passing_through_is_one_collision_beside_the_built_in_bodies, 0, 3);
    tcase_add_test(tests, the_owner_is_passed_by_its_user_id);
    tcase_add_test(tests, queries_ask_the_host);
    tcase_add_test(tests, the_hosts_tracker_is_filtered_and_sorted);
    tcase_add_test(tests, nonsense_and_calling_back_are_errors);
    suite_add_tcase(suite, tests);
    return suite;
}
