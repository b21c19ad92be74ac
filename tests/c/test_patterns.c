/* Bullet patterns, bounds and cancelling shots, through salvo.h. */
#include "host.h"

#include <math.h>
#include <stdlib.h>

static const char source[] =
    SCRIPT("local S = salvo.steps salvo.projectile 'dot' { startSpeed = 2 }"
           "salvo.pattern 'rings' { prefab = 'dot', args = { count = 1 }, S.loop {"
           "  S.fire { ring = 'count', play = { S.wait(0.25), S.changeSpeed { speed = 4, over = 0.5 } } },"
           "  S.wait(1) } }"
           "salvo.pattern 'ranked' { prefab = 'dot', S.together { S.call 'rings',"
           "  S.fire { ring = function(v) return 4 * v.rank end } } }"
           "salvo.pattern 'stuck' { S.wait(function() while true do end end) }"
           "salvo.weapon 'gun' { fireType = 'none' }");

static size_t count_of(struct host *host) {
    return salvo_world_projectile_count(host->world);
}

START_TEST(a_play_takes_its_def_and_can_be_cancelled) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_play_def def = salvo_play_def_default();
    def.position = (salvo_vec3){1, 0, 0};
    def.aim_point = (salvo_vec3){9, 0, 0};
    def.has_aim_point = true;
    def.team = "boss";
    def.args = &(salvo_pattern_arg){"count", 3};
    def.arg_count = 1;
    salvo_id play = 0;
    ASSERT_OK(&host, salvo_play(host.world, "rings", &def, &play));
    host_run(&host, 15, 0.1);
    const salvo_projectile_arrays *arrays;
    ASSERT_OK(&host, salvo_world_projectiles(host.world, &arrays));
    ck_assert_uint_eq(arrays->count, 6);
    ck_assert_double_eq_tol(arrays->positions[0], 1 + 2 * 0.25 + 3 * 0.5 + 4 * 0.75, 1e-5);

    ck_assert(salvo_play_is_alive(host.world, play));
    ASSERT_OK(&host, salvo_play_cancel(host.world, play));
    ck_assert(!salvo_play_is_alive(host.world, play));
    ASSERT_FAILS(&host, salvo_play_cancel(host.world, play), SALVO_ERROR_STALE_ID, "not the id of a pattern");
    host_run(&host, 10, 0.1);
    host_launch(&host, "dot");
    salvo_cancel_def bomb = salvo_cancel_def_default();
    bomb.team = "boss";
    size_t cancelled = 0;
    ASSERT_OK(&host, salvo_world_cancel_shots(host.world, &bomb, &cancelled));
    ck_assert(cancelled == 6 && count_of(&host) == 1);
    host_stop(&host);
}
END_TEST

START_TEST(a_play_ends_with_its_weapon) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_play_def def = salvo_play_def_default();
    salvo_id play = 0;
    ASSERT_OK(&host, salvo_weapon_add(host.world, "gun", NULL, &def.carrier));
    ASSERT_OK(&host, salvo_play(host.world, "rings", &def, &play));
    ck_assert(salvo_play_is_alive(host.world, play));
    ASSERT_OK(&host, salvo_weapon_remove(host.world, def.carrier));
    ck_assert(!salvo_play_is_alive(host.world, play));
    host_run(&host, 3, 1);
    ck_assert_uint_eq(count_of(&host), 1);
    ASSERT_FAILS(&host, salvo_play(host.world, "rings", &def, NULL), SALVO_ERROR_STALE_ID, "weapon is gone");
    host_stop(&host);
}
END_TEST

START_TEST(mistakes_are_named) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_play_def def = salvo_play_def_default();
    ASSERT_FAILS(&host, salvo_play(host.world, "ring", NULL, NULL), SALVO_ERROR_ARGUMENT,
                 "did you mean 'rings'");
    ASSERT_FAILS(&host, salvo_play(host.world, NULL, NULL, NULL), SALVO_ERROR_ARGUMENT, "pattern");
    def.arg_count = 1;
    ASSERT_FAILS(&host, salvo_play(host.world, "rings", &def, NULL), SALVO_ERROR_ARGUMENT, "needs a name");
    def.args = &(salvo_pattern_arg){"count", NAN};
    ASSERT_FAILS(&host, salvo_play(host.world, "rings", &def, NULL), SALVO_ERROR_ARGUMENT, "count must be");
    ASSERT_OK(&host, salvo_play(host.world, "stuck", NULL, NULL));
    ASSERT_HAS(host.log, "callback_budget");
    ASSERT_HAS(host.log, "pattern 'stuck'");
    host_stop(&host);
}
END_TEST

static void count_call(void *context, const salvo_callback_info *info) {
    *(int *)context += !info->has_returned;
}

START_TEST(only_functions_enter_lua) {
    struct host host = {0};
    int calls = 0;
    salvo_engine_def def = host_def(&host);
    def.observe_callback = count_call;
    def.observe_callback_context = &calls;
    host_start(&host, &def, source);
    ASSERT_OK(&host, salvo_play(host.world, "ranked", NULL, NULL));
    host_run(&host, 50, 0.1);
    ck_assert(calls == 1 && count_of(&host) == 2 + 5);
    host_stop(&host);
}
END_TEST

START_TEST(bounds_end_shots) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_world_def def = salvo_world_def_default();
    def.bounds_min.x = -1;
    def.bounds_max.x = 3;
    salvo_world_destroy(host.world);
    ASSERT_OK(&host, salvo_world_create(host.engine, &def, &host.world));
    host_launch(&host, "dot");
    host_run(&host, 1, 2);
    const salvo_event *event = salvo_event_at(salvo_world_events(host.world), 1);
    ck_assert_str_eq(event->name, "outOfBounds");
    ck_assert_double_eq_tol(event->time, 1.5, 1e-9);
    host_stop(&host);
}
END_TEST

static size_t allocations_left;

static void *resize_or_refuse(void *context, void *block, size_t old_size, size_t new_size) {
    if (new_size > old_size && allocations_left == 0) return NULL;
    allocations_left -= new_size > old_size;
    ((struct host *)context)->bytes += new_size - old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

START_TEST(any_allocation_can_fail) {
    struct host host = {0};
    salvo_engine_def def = host_def(&host);
    def.allocator.resize = resize_or_refuse;
    allocations_left = SIZE_MAX;
    host_start(&host, &def, source);
    size_t allowed = 0;
    for (bool has_failed = true; has_failed; allowed++) {
        salvo_world_destroy(host.world);
        ASSERT_OK(&host, salvo_world_create(host.engine, NULL, &host.world));
        allocations_left = allowed;
        salvo_status status = salvo_play(host.world, "ranked", NULL, NULL);
        if (status == SALVO_OK) status = salvo_world_step(host.world, 2.5);
        ck_assert(status == SALVO_OK || status == SALVO_ERROR_MEMORY);
        has_failed = allocations_left == 0;
        allocations_left = SIZE_MAX;
        ck_assert(has_failed || count_of(&host) == 2 + 3);
        salvo_world_step(host.world, 1);
    }
    ck_assert_uint_gt(allowed, 10);
    host_stop(&host);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("patterns");
    TCase *tests = tcase_create("patterns");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, a_play_takes_its_def_and_can_be_cancelled);
    tcase_add_test(tests, a_play_ends_with_its_weapon);
    tcase_add_test(tests, mistakes_are_named);
    tcase_add_test(tests, only_functions_enter_lua);
    tcase_add_test(tests, bounds_end_shots);
    tcase_add_test(tests, any_allocation_can_fail);
    suite_add_tcase(suite, tests);
    return suite;
}
