/* Zones, as a host uses them. */
#include "host.h"
#include "spent_allocator.h"

#include <math.h>
#include <stdlib.h>

static const char source[] = SCRIPT("salvo.projectile 'dart' { startSpeed = 10 }"
                                    " salvo.zone 'tar' { shape = salvo.sphere(2), timeScale = 0.5, pull = 1,"
                                    " onEnter = function(self, zone) zone.data.entered = true end }");

static const salvo_projectile_info *info_of(struct host *host, salvo_id id) {
    const salvo_projectile_info *info = NULL;
    ASSERT_OK(host, salvo_projectile_read(host->world, id, &info));
    return info;
}

START_TEST(it_acts_and_reports_with_no_script) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_shape *ball = NULL;
    ASSERT_OK(&host, salvo_shape_sphere(host.engine, 2, &ball));
    salvo_zone_def def = salvo_zone_def_default();
    def.shape = ball;
    def.position.x = 5;
    def.time_scale = 0.25;
    salvo_id zone = 0, dart = host_launch(&host, "dart");
    ASSERT_OK(&host, salvo_zone_add(host.world, NULL, &def, &zone));
    salvo_shape_release(ball);
    host_run(&host, 1, 0.7);
    salvo_events events = salvo_world_events(host.world);
    const salvo_event *entry = salvo_event_at(events, events.count - 1);
    ck_assert_str_eq(salvo_event_type_name(entry->type), "enter");
    ck_assert(entry->source == zone && entry->projectile == dart && fabs(entry->time - 0.3) < 1e-6);
    ck_assert(fabs(info_of(&host, dart)->position.x - 4) < 1e-5 && info_of(&host, dart)->time_scale == 0.25);

    const salvo_id *ids = NULL;
    size_t count = 0;
    ASSERT_OK(&host, salvo_world_zones(host.world, &ids, &count));
    ck_assert(count == 1 && ids[0] == zone);
    ASSERT_OK(&host, salvo_world_bodies(host.world, &ids, &count));
    ck_assert_uint_eq(count, 0);

    ASSERT_OK(&host, salvo_zone_set_effects(host.world, zone, (salvo_vec3){0, 8, 0}, 0, 1));
    host_run(&host, 1, 0.1);
    ASSERT_OK(&host, salvo_body_remove(host.world, zone));
    host_run(&host, 1, 1);
    ck_assert_int_eq(salvo_event_at(salvo_world_events(host.world), 0)->type, SALVO_EVENT_LEAVE);
    ck_assert_double_eq_tol(info_of(&host, dart)->velocity.y, 0.8, 1e-5);
    ASSERT_FAILS(&host, salvo_zone_set_effects(host.world, zone, (salvo_vec3){0}, 0, 1), SALVO_ERROR_STALE_ID,
                 "zone");
    host_stop(&host);
}
END_TEST

START_TEST(a_definition_fills_what_the_def_leaves_at_zero) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_zone_def def = salvo_zone_def_default();
    def.pull = 7;
    def.carrier = host_launch(&host, "dart");
    salvo_id zone = 0;
    ASSERT_OK(&host, salvo_zone_add(host.world, "tar", &def, &zone));
    host_launch(&host, "dart");
    host_run(&host, 1, 0.1);
    ck_assert(host_get(&host, zone, "pull").as.number == 7 &&
              host_get(&host, zone, "timeScale").as.number == 0.5);
    ck_assert(host_get(&host, zone, "data.entered").as.boolean);
    const salvo_body_info *info = NULL;
    ASSERT_OK(&host, salvo_body_read(host.world, zone, &info));
    ck_assert_double_eq_tol(info->position.x, 1, 1e-6);

    ASSERT_FAILS(&host, salvo_zone_add(host.world, "tra", NULL, NULL), SALVO_ERROR_ARGUMENT, "tar");
    ASSERT_FAILS(&host, salvo_zone_add(host.world, NULL, NULL, NULL), SALVO_ERROR_ARGUMENT, "needs a shape");
    def.time_scale = NAN;
    ASSERT_FAILS(&host, salvo_zone_add(host.world, "tar", &def, NULL), SALVO_ERROR_ARGUMENT, "timeScale");
    host_stop(&host);
}
END_TEST

/* The steps that follow a failure check the whole world, and stopping checks for leaks. */
START_TEST(any_allocation_can_fail) {
    long failures = 0;
    for (bool has_spare = false; !has_spare; failures++) {
        struct host host = {0};
        salvo_engine_def def = host_def(&host);
        counting = def.allocator;
        def.allocator.resize = resize_until_spent;
        host_start(&host, &def, source);
        salvo_id zone = 0;
        ASSERT_OK(&host, salvo_zone_add(host.world, "tar", NULL, &zone));
        ASSERT_OK(&host, salvo_body_remove(host.world, zone));
        ASSERT_OK(&host, salvo_target_add(host.world, NULL, NULL));
        salvo_id dart = host_launch(&host, "dart");
        allocations_left = failures;
        if (salvo_zone_add(host.world, "tar", NULL, &zone) == SALVO_OK) {
            (void)salvo_world_step(host.world, 0.1);
            ASSERT_OK(&host, salvo_body_remove(host.world, zone));
        }
        has_spare = allocations_left > 0;
        allocations_left = -1;
        (void)salvo_world_step(host.world, 0.1);
        host_run(&host, 1, 0.1);
        const salvo_projectile_info *info = NULL;
        if (salvo_projectile_read(host.world, dart, &info) == SALVO_OK) ck_assert(info->time_scale == 1);
        host_stop(&host);
    }
    ck_assert_int_gt(failures, 5);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("zones");
    TCase *tests = tcase_create("zones");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, it_acts_and_reports_with_no_script);
    tcase_add_test(tests, a_definition_fills_what_the_def_leaves_at_zero);
    tcase_add_test(tests, any_allocation_can_fail);
    suite_add_tcase(suite, tests);
    return suite;
}
