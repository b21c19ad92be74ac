/* Targets that a host adds by the name of their definition. */
#include "host.h"
#include "spent_allocator.h"

#include <math.h>
#include <stdlib.h>

static const char source[] =
    SCRIPT("salvo.target 'imp' { shape = salvo.sphere(1), health = 30, team = 'hell', center = { 0, 2, 0 },"
           " onAdd = function(self, t) t.data.age, t.data.hurt = 0, 0 end,"
           " onUpdate = function(self, t, dt) t.data.age = t.data.age + dt end,"
           " onDamage = function(self, t, info) t.data.hurt = t.data.hurt + info.amount end }");

static const salvo_body_info *info_of(struct host *host, salvo_id id) {
    const salvo_body_info *info = NULL;
    ASSERT_OK(host, salvo_body_read(host->world, id, &info));
    return info;
}

START_TEST(it_has_the_fields_and_functions_of_its_definition) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_id imp = 0;
    ASSERT_OK(&host, salvo_target_add_named(host.world, "imp", NULL, &imp));
    salvo_damage_def blow = salvo_damage_def_default();
    blow.amount = 12;
    ASSERT_OK(&host, salvo_target_damage(host.world, imp, &blow));
    host_run(&host, 3, 0.25);
    const salvo_body_info *info = info_of(&host, imp);
    ck_assert(info->health == 18 && info->center.y == 2 && info->shape);
    ck_assert_str_eq(info->team, "hell");
    ck_assert(host_get(&host, imp, "data.age").as.number == 0.75);
    ck_assert(host_get(&host, imp, "data.hurt").as.number == 12);
    host_stop(&host);
}
END_TEST

START_TEST(the_def_overrides_them) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_body_def def = salvo_body_def_default();
    def.position.y = 5;
    def.health = INFINITY;
    def.team = "heaven";
    def.has_center = true;
    salvo_id imp = 0;
    ASSERT_OK(&host, salvo_target_add_named(host.world, "imp", &def, &imp));
    const salvo_body_info *info = info_of(&host, imp);
    ck_assert(isinf(info->health) && info->center.y == 5);
    ck_assert_str_eq(info->team, "heaven");
    host_stop(&host);
}
END_TEST

START_TEST(bad_arguments_are_named) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_id id = 1;
    ASSERT_FAILS(&host, salvo_target_add_named(host.world, "imps", NULL, &id), SALVO_ERROR_ARGUMENT,
                 "there is no target 'imps'; did you mean 'imp'?");
    ck_assert(id == 0);
    ASSERT_FAILS(&host, salvo_target_add_named(host.world, NULL, NULL, &id), SALVO_ERROR_ARGUMENT, "name");
    salvo_body_def def = salvo_body_def_default();
    def.health = -1;
    ASSERT_FAILS(&host, salvo_target_add_named(host.world, "imp", &def, NULL), SALVO_ERROR_ARGUMENT,
                 "health");
    host_stop(&host);
}
END_TEST

START_TEST(any_allocation_can_fail) {
    bool is_whole = false;
    long failures = 0;
    for (; !is_whole; failures += 1 + failures / 64) {
        struct host host = {0};
        salvo_engine_def def = host_def(&host);
        counting = def.allocator;
        def.allocator.resize = resize_until_spent;
        host_start(&host, &def, source);
        salvo_id imp = 0;
        allocations_left = failures;
        salvo_status status = salvo_target_add_named(host.world, "imp", NULL, &imp);
        allocations_left = -1;
        ck_assert_msg(status == SALVO_OK || status == SALVO_ERROR_MEMORY, "%s",
                      salvo_engine_error(host.engine));
        const salvo_id *bodies = NULL;
        size_t count = 0;
        ASSERT_OK(&host, salvo_world_bodies(host.world, &bodies, &count));
        ck_assert_uint_eq(count, status == SALVO_OK);
        /* A failure in onAdd is an event. With no memory for that either, the next step tells of the loss. */
        is_whole = status == SALVO_OK && host_get(&host, imp, "data.age").type == SALVO_NUMBER;
        bool has_lost_event = status == SALVO_OK && !is_whole;
        ck_assert_int_eq(salvo_world_step(host.world, 0.25), has_lost_event ? SALVO_ERROR_MEMORY : SALVO_OK);
        ASSERT_OK(&host, salvo_target_add_named(host.world, "imp", NULL, &imp));
        host_run(&host, 1, 0.25);
        ck_assert(host_get(&host, imp, "data.age").as.number == 0.25);
        host_stop(&host);
    }
    ck_assert_int_gt(failures, 2);
}
END_TEST

/* An adding that fails halfway is undone in this way. */
START_TEST(a_new_target_can_be_removed_with_no_memory_left) {
    struct host host = {0};
    salvo_engine_def def = host_def(&host);
    counting = def.allocator;
    def.allocator.resize = resize_until_spent;
    host_start(&host, &def, source);
    salvo_id imp = 0;
    ASSERT_OK(&host, salvo_target_add_named(host.world, "imp", NULL, &imp));
    allocations_left = 0;
    salvo_status status = salvo_body_remove(host.world, imp);
    allocations_left = -1;
    ASSERT_OK(&host, status);
    host_run(&host, 1, 0.25);
    host_stop(&host);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("named_targets");
    TCase *tests = tcase_create("named_targets");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, it_has_the_fields_and_functions_of_its_definition);
    tcase_add_test(tests, the_def_overrides_them);
    tcase_add_test(tests, bad_arguments_are_named);
    tcase_add_test(tests, any_allocation_can_fail);
    tcase_add_test(tests, a_new_target_can_be_removed_with_no_memory_left);
    suite_add_tcase(suite, tests);
    return suite;
}
