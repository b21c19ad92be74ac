/* The rules of combat, from C. */
#include "host.h"
#include "spent_allocator.h"

static const char source[] =
    SCRIPT("salvo.projectile 'slug' { components = { salvo.ImpactDamage { damage = 10, kind = 'fire' } } }"
           "salvo.weapon 'gun' { fireType = 'none' }"
           "salvo.status 'burning' { duration = 1, period = 0.25, damage = 2, maxStacks = 3 }"
           "salvo.target 'imp' { health = 100, damageMultipliers = { fire = 0.25 } }");

static salvo_id add_ball(struct host *host, double x, salvo_body_def def) {
    salvo_shape *ball = NULL;
    salvo_id id = 0;
    ASSERT_OK(host, salvo_shape_sphere(host->engine, 0.5, &ball));
    def.shape = ball;
    def.position.x = x;
    def.health = 100;
    ASSERT_OK(host, salvo_target_add(host->world, &def, &id));
    salvo_shape_release(ball);
    return id;
}

static double health_of(struct host *host, salvo_id id) {
    const salvo_body_info *info = NULL;
    ASSERT_OK(host, salvo_body_read(host->world, id, &info));
    return info->health;
}

static size_t find_event(struct host *host, salvo_event_type type, const salvo_event **event) {
    salvo_events events = salvo_world_events(host->world);
    for (size_t i = 0; i < events.count; i++)
        if ((*event = salvo_event_at(events, i))->type == type) return i;
    ck_abort_msg("there is no %s event", salvo_event_type_name(type));
    return 0;
}

START_TEST(a_launch_has_a_scale_and_a_weapon) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_id target = add_ball(&host, 5, salvo_body_def_default()), shot = 0;
    ASSERT_OK(&host, salvo_target_set_damage_multiplier(host.world, target, "fire", 4));
    salvo_prefab slug = 0;
    ASSERT_OK(&host, salvo_prefab_find(host.engine, "slug", &slug));
    salvo_launch_def launch = salvo_launch_def_default();
    launch.direction = (salvo_vec3){1, 0, 0};
    launch.damage_scale = 3;
    launch.weapon = target;
    ASSERT_FAILS(&host, salvo_launch(host.world, slug, &launch, NULL), SALVO_ERROR_STALE_ID, "weapon");
    ASSERT_OK(&host, salvo_weapon_add(host.world, "gun", NULL, &launch.weapon));
    ASSERT_OK(&host, salvo_launch(host.world, slug, &launch, &shot));
    ck_assert(host_get(&host, shot, "weapon").as.object == launch.weapon);
    ASSERT_OK(&host, salvo_weapon_remove(host.world, launch.weapon));
    host_run(&host, 3, 0.1);

    const salvo_event *death = NULL;
    const char *json = NULL;
    ASSERT_OK(&host, salvo_event_json(host.world, find_event(&host, SALVO_EVENT_DEATH, &death), &json));
    ck_assert(death->amount == 10 * 3 * 4 && death->weapon == launch.weapon);
    ck_assert_str_eq(death->weapon_name, "gun");
    ASSERT_HAS(json, "\"weaponName\":\"gun\"");
    host_stop(&host);
}
END_TEST

START_TEST(a_host_names_its_own_weapon) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_id imp = 0;
    ASSERT_OK(&host, salvo_target_add_named(host.world, "imp", NULL, &imp));
    char name[] = "lava";
    salvo_damage_def blow = salvo_damage_def_default();
    blow.amount = 8;
    blow.kind = "fire";
    blow.weapon_name = name;
    ASSERT_OK(&host, salvo_target_damage(host.world, imp, &blow));
    name[0] = 'j';
    host_run(&host, 1, 0.1);
    const salvo_event *event = NULL;
    find_event(&host, SALVO_EVENT_DAMAGE, &event);
    ck_assert(health_of(&host, imp) == 98 && event->weapon == 0);
    ck_assert_str_eq(event->weapon_name, "lava");
    ASSERT_FAILS(&host, salvo_target_set_damage_multiplier(host.world, imp, NULL, 1), SALVO_ERROR_ARGUMENT,
                 "kind");
    ASSERT_FAILS(&host, salvo_target_set_damage_multiplier(host.world, imp, "ice", -1), SALVO_ERROR_ARGUMENT,
                 "multiplier");
    host_stop(&host);
}
END_TEST

START_TEST(a_status_is_applied_counted_and_cleared) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_id target = add_ball(&host, 5, salvo_body_def_default());
    salvo_apply_def def = salvo_apply_def_default();
    def.source = add_ball(&host, 9, salvo_body_def_default());
    def.stacks = 2;
    def.duration = 10;
    ASSERT_OK(&host, salvo_target_apply(host.world, target, "burning", &def));
    host_run(&host, 1, 2);
    const salvo_event *event = NULL;
    find_event(&host, SALVO_EVENT_DAMAGE, &event);
    uint32_t stacks = 0;
    ASSERT_OK(&host, salvo_target_stacks(host.world, target, "burning", &stacks));
    ck_assert(stacks == 2 && event->source == def.source && health_of(&host, target) == 100 - 8 * 2 * 2);
    ASSERT_OK(&host, salvo_target_clear_status(host.world, target, NULL));
    ASSERT_OK(&host, salvo_target_stacks(host.world, target, "burning", &stacks));
    ck_assert_int_eq(stacks, 0);
    ASSERT_FAILS(&host, salvo_target_apply(host.world, target, "burnin", NULL), SALVO_ERROR_ARGUMENT,
                 "'burning'");
    ASSERT_FAILS(&host, salvo_target_apply(host.world, 0, "burning", NULL), SALVO_ERROR_STALE_ID, "target");
    host_stop(&host);
}
END_TEST

START_TEST(a_reflected_shot_hits_its_shooter) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_launch_def launch = salvo_launch_def_default();
    launch.owner = add_ball(&host, 0, salvo_body_def_default());
    salvo_prefab slug = 0;
    salvo_id shot = 0;
    ASSERT_OK(&host, salvo_prefab_find(host.engine, "slug", &slug));
    ASSERT_OK(&host, salvo_launch(host.world, slug, &launch, &shot));
    host_run(&host, 1, 0.25);
    salvo_reflect_def def = salvo_reflect_def_default();
    def.team = "blue";
    ASSERT_OK(&host, salvo_projectile_reflect(host.world, shot, &def));
    ck_assert_str_eq(host_get(&host, shot, "team").as.string, "blue");
    host_run(&host, 1, 0.25);
    ck_assert(health_of(&host, launch.owner) == 90);
    ASSERT_FAILS(&host, salvo_projectile_reflect(host.world, shot, NULL), SALVO_ERROR_STALE_ID, "projectile");
    host_stop(&host);
}
END_TEST

START_TEST(queries_can_pass_over_the_unseekable_and_what_gives_no_cover) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_body_def bush = salvo_body_def_default();
    bush.is_unseekable = bush.gives_no_cover = true;
    add_ball(&host, 2, bush);
    salvo_id plain = add_ball(&host, 5, salvo_body_def_default());
    salvo_sweep_def sweep = salvo_sweep_def_default();
    sweep.translation.x = 9;
    sweep.only_cover = true;
    const salvo_hit *hit = NULL;
    ASSERT_OK(&host, salvo_world_sweep(host.world, &sweep, &hit));
    ck_assert(hit && hit->body == plain);
    salvo_search_def search = salvo_search_def_default();
    search.radius = 9;
    search.only_seekable = true;
    const salvo_id *ids = NULL;
    size_t count = 0;
    ASSERT_OK(&host, salvo_world_find_targets(host.world, &search, &ids, &count));
    ck_assert(count == 1 && ids[0] == plain);
    host_stop(&host);
}
END_TEST

static void count_call(void *context, const salvo_callback_info *info) {
    *(int *)context += !info->has_returned;
}

START_TEST(a_plain_launch_and_a_plain_blow_run_no_script) {
    struct host host = {0};
    int calls = 0;
    salvo_engine_def def = host_def(&host);
    def.observe_callback = count_call;
    def.observe_callback_context = &calls;
    host_start(&host, &def, source);
    salvo_id imp = 0;
    ASSERT_OK(&host, salvo_target_add_named(host.world, "imp", NULL, &imp));
    add_ball(&host, 5, salvo_body_def_default());
    salvo_damage_def blow = salvo_damage_def_default();
    blow.amount = 8;
    blow.kind = "fire";
    blow.projectile = host_launch(&host, "slug");
    ASSERT_OK(&host, salvo_target_damage(host.world, imp, &blow));
    ck_assert(calls == 0 && health_of(&host, imp) == 98);
    host_run(&host, 3, 0.1);
    ck_assert_int_eq(calls, 1);
    host_stop(&host);
}
END_TEST

static salvo_status fight(salvo_world *world, salvo_id target, salvo_prefab slug, salvo_id weapon) {
    salvo_launch_def launch = salvo_launch_def_default();
    launch.direction = (salvo_vec3){-1, 0, 0};
    launch.weapon = weapon;
    launch.damage_scale = 2;
    salvo_id shot = 0;
    salvo_status status = salvo_target_set_damage_multiplier(world, target, "fire", 0.5);
    if (status == SALVO_OK) status = salvo_launch(world, slug, &launch, &shot);
    if (status == SALVO_OK) status = salvo_projectile_reflect(world, shot, NULL);
    if (status == SALVO_OK) status = salvo_target_apply(world, target, "burning", NULL);
    return status;
}

START_TEST(any_allocation_can_fail) {
    salvo_status status = SALVO_ERROR_MEMORY;
    long failures = 0;
    for (; status != SALVO_OK; failures += 1 + failures / 32) {
        struct host host = {0};
        salvo_engine_def def = host_def(&host);
        counting = def.allocator;
        def.allocator.resize = resize_until_spent;
        host_start(&host, &def, source);
        salvo_id target = add_ball(&host, 5, salvo_body_def_default()), weapon = 0;
        salvo_prefab slug = 0;
        ASSERT_OK(&host, salvo_prefab_find(host.engine, "slug", &slug));
        ASSERT_OK(&host, salvo_weapon_add(host.world, "gun", NULL, &weapon));
        allocations_left = failures;
        status = fight(host.world, target, slug, weapon);
        allocations_left = -1;
        ck_assert_msg(status == SALVO_OK || status == SALVO_ERROR_MEMORY, "%s",
                      salvo_engine_error(host.engine));
        /* A step reports memory that ran out where nobody could be told. */
        (void)salvo_world_step(host.world, 0);
        host_run(&host, 2, 1);
        if (status == SALVO_OK) ck_assert(health_of(&host, target) == 100 - 10 - 4 * 2);
        uint32_t stacks = 1;
        ASSERT_OK(&host, salvo_target_stacks(host.world, target, "burning", &stacks));
        ck_assert_int_eq(stacks, 0);
        host_stop(&host);
    }
    ck_assert_int_gt(failures, 2);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("combat");
    TCase *tests = tcase_create("combat");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, a_launch_has_a_scale_and_a_weapon);
    tcase_add_test(tests, a_host_names_its_own_weapon);
    tcase_add_test(tests, a_plain_launch_and_a_plain_blow_run_no_script);
    tcase_add_test(tests, a_status_is_applied_counted_and_cleared);
    tcase_add_test(tests, a_reflected_shot_hits_its_shooter);
    tcase_add_test(tests, queries_can_pass_over_the_unseekable_and_what_gives_no_cover);
    tcase_add_test(tests, any_allocation_can_fail);
    suite_add_tcase(suite, tests);
    return suite;
}
