/* A host's own surfaces: anchors that carry what sticks to them, and all hits along a ray. */
#include "host.h"

#include <math.h>

#define OK(call) ASSERT_OK(&host, call)

static struct host host;

/* The host's physics: walls across the x axis, which slide along it. User ids count from 1. */
static struct wall {
    double front, thickness, speed;
    salvo_id body;
} walls[4];
static size_t wall_count;

static bool sweep_walls(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit) {
    (void)context;
    bool found = false;
    for (size_t i = 0; i < wall_count; i++) {
        const struct wall *wall = &walls[i];
        double gap = wall->front + wall->speed * sweep->time - sweep->radius - sweep->origin.x;
        double closing = sweep->translation.x - wall->speed * sweep->duration;
        if (sweep->ignore_user_id == i + 1 || gap < -wall->thickness - 2 * sweep->radius || gap > closing)
            continue;
        double fraction = gap > 0 ? gap / closing : 0;
        if (found && fraction >= hit->fraction) continue;
        found = true;
        *hit = (salvo_host_hit){
            .fraction = fraction,
            .point = {sweep->origin.x + sweep->radius + fraction * sweep->translation.x, 0, 0},
            .normal = {-1, 0, 0},
            .material = "steel",
            .user_id = i + 1,
            .started_inside = gap < 0,
            .target = wall->body,
            .velocity = {wall->speed, 0, 0}};
    }
    return found;
}

static void start(void) {
    host_start(
        &host, NULL,
        SCRIPT("salvo.projectile 'dart' { startSpeed = 10, collisionRadius = 0, maxLifeTime = 60, components "
               "= { salvo.Sticky {} } }\n"
               "salvo.projectile 'drill' { startSpeed = 10, collisionBehaviour = 'nothing' }\n"
               "salvo.projectile 'ball' { startSpeed = 10, bounciness = 1, collisionBehaviour = 'bounce' }"));
    salvo_world_def def = salvo_world_def_default();
    def.sweep = sweep_walls;
    OK(salvo_world_create(host.engine, &def, &host.world));
    walls[0] = (struct wall){.front = 6, .thickness = 1, .speed = -2};
    wall_count = 1;
}

static void stop(void) {
    ck_assert_msg(host.error_count == 0, "%s", host.log);
    host_stop(&host);
}

static salvo_id add_anchor(void) {
    salvo_body_def def = salvo_body_def_default();
    def.position.x = walls[0].front + walls[0].speed * salvo_world_time(host.world);
    def.user_id = 1;
    salvo_id anchor = 0;
    OK(salvo_anchor_add(host.world, &def, &anchor));
    return anchor;
}

/* Gives the number of collisions. */
static int play(salvo_id anchor, int seconds, int rate) {
    int collisions = 0;
    for (int tick = 0; tick < seconds * rate; tick++) {
        salvo_vec3 place = {walls[0].front + walls[0].speed * (salvo_world_time(host.world) + 1.0 / rate), 0,
                            0};
        if (anchor) OK(salvo_body_move_to(host.world, anchor, place, NULL));
        host_run(&host, 1, 1.0 / rate);
        salvo_events events = salvo_world_events(host.world);
        for (size_t i = 0; i < events.count; i++)
            collisions += salvo_event_at(events, i)->type == SALVO_EVENT_COLLISION;
    }
    return collisions;
}

static double x_of(salvo_id id) {
    return host_get(&host, id, "position.x").as.number;
}

START_TEST(a_dart_rides_the_anchor_of_the_wall_that_it_hit) {
    const int rates[] = {7, 60, 240};
    OK(salvo_world_sync_test(host.world, _i < 2 ? 8 : 0));
    salvo_id anchor = walls[0].body = add_anchor(), dart = host_launch(&host, "dart");
    ck_assert_int_eq(play(anchor, 1, rates[_i]), 1);
    ck_assert_double_eq_tol(x_of(dart), 4, 1e-3);

    const void *bytes;
    size_t size;
    salvo_load_def def = salvo_load_def_default();
    def.sweep = sweep_walls;
    OK(salvo_world_save(host.world, NULL, &bytes, &size));
    OK(salvo_world_load(host.engine, bytes, size, &def, &host.world));
    play(anchor, 1, rates[_i]);
    ck_assert_double_eq_tol(x_of(dart), 2, 1e-3);
    ck_assert_uint_eq(host_get(&host, dart, "attachedTo").as.object, anchor);
    OK(salvo_body_remove(host.world, anchor));
    ck_assert_str_eq(host_get(&host, dart, "state").as.string, "flying");
}
END_TEST

START_TEST(a_host_can_pick_up_a_dart_that_has_stopped) {
    salvo_id dart = host_launch(&host, "dart");
    play(0, 1, 60);
    ck_assert_double_eq_tol(x_of(dart), 5, 1e-3);
    salvo_id anchor = add_anchor();
    OK(salvo_projectile_attach(host.world, dart, anchor));
    play(anchor, 1, 60);
    ck_assert_double_eq_tol(x_of(dart), 3, 1e-3);
    OK(salvo_projectile_attach(host.world, dart, 0));
    ck_assert_str_eq(host_get(&host, dart, "state").as.string, "flying");
    OK(salvo_body_remove(host.world, anchor));
    ASSERT_FAILS(&host, salvo_projectile_attach(host.world, dart, anchor), SALVO_ERROR_STALE_ID,
                 "live collider");
}
END_TEST

START_TEST(other_shots_meet_an_anchored_wall_as_they_meet_any) {
    salvo_id anchor = walls[0].body = add_anchor();
    salvo_id drill = host_launch(&host, "drill"), ball = host_launch(&host, "ball");
    ck_assert_int_eq(play(anchor, 1, 60), 2);
    ck_assert_double_eq_tol(x_of(drill), 10, 1e-3);
    ck_assert_double_eq_tol(host_get(&host, ball, "velocity.x").as.number, -14, 1e-3);
    salvo_search_def search = salvo_search_def_default();
    search.radius = 100;
    const salvo_id *ids;
    size_t count;
    OK(salvo_world_find_targets(host.world, &search, &ids, &count));
    ck_assert_uint_eq(count, 0);
}
END_TEST

START_TEST(only_an_anchor_goes_without_a_shape) {
    salvo_body_def def = salvo_body_def_default();
    ASSERT_FAILS(&host, salvo_collider_add(host.world, &def, NULL), SALVO_ERROR_ARGUMENT, "needs a shape");
    salvo_shape *shape;
    OK(salvo_shape_sphere(host.engine, 1, &shape));
    def.shape = shape;
    ASSERT_FAILS(&host, salvo_anchor_add(host.world, &def, NULL), SALVO_ERROR_ARGUMENT, "has no shape");
}
END_TEST

START_TEST(all_hits_has_the_hosts_walls_among_the_bodies) {
    /* The second overlaps the first, and the third is the shooter. */
    walls[0] = (struct wall){.front = 2, .thickness = 2};
    walls[1] = (struct wall){.front = 3, .thickness = 2};
    walls[2] = (struct wall){.front = 20, .thickness = 1};
    walls[3] = (struct wall){.front = 30, .thickness = 0.001};
    wall_count = 4;
    salvo_sweep_def sweep = salvo_sweep_def_default();
    salvo_body_def def = salvo_body_def_default();
    def.user_id = 3;
    OK(salvo_target_add(host.world, &def, &sweep.ignore));
    salvo_shape *shape;
    OK(salvo_shape_sphere(host.engine, 1, &shape));
    def.shape = shape;
    def.position.x = 11;
    def.user_id = 9;
    OK(salvo_collider_add(host.world, &def, NULL));
    sweep.translation.x = 100;
    salvo_hits hits;
    OK(salvo_world_sweep_all(host.world, &sweep, &hits));
    const double places[] = {2, 3, 10, 30};
    const uint64_t user_ids[] = {1, 2, 9, 4};
    ck_assert_uint_eq(hits.count, 4);
    for (size_t i = 0; i < 4; i++) {
        ck_assert_double_eq_tol(salvo_hit_at(hits, i)->fraction * 100, places[i], 1e-5);
        ck_assert_uint_eq(salvo_hit_at(hits, i)->user_id, user_ids[i]);
    }
    ck_assert_str_eq(salvo_hit_at(hits, 3)->material, "steel");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("host surfaces");
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_dart_rides_the_anchor_of_the_wall_that_it_hit, 0, 3);
    tcase_add_test(tests, a_host_can_pick_up_a_dart_that_has_stopped);
    tcase_add_test(tests, other_shots_meet_an_anchored_wall_as_they_meet_any);
    tcase_add_test(tests, only_an_anchor_goes_without_a_shape);
    tcase_add_test(tests, all_hits_has_the_hosts_walls_among_the_bodies);
    suite_add_tcase(suite, tests);
    return suite;
}
