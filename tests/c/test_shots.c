/* Added components, recoil, rays and beams through salvo.h, in the sandbox. */
#include "host.h"

#include <math.h>

static const char source[] = SCRIPT(
    "salvo.projectile 'slug' { startSpeed = 100, components = { salvo.ImpactDamage { damage = 10 } } }\n"
    "salvo.projectile 'mirror' { instantRange = 100, collisionBehaviour = 'bounce', bounciness = 1 }\n"
    "salvo.weapon 'laser' { fireType = 'beam', damagePerSecond = 100 }\n"
    "salvo.weapon 'kicker' { aimSpread = 1, projectileOverride = 'slug', components = {\n"
    "  salvo.Recoil { pattern = { { yaw = 1, pitch = 2 } } }, salvo.Bloom { spreadPerShot = 2 } } }\n");

static struct host host;

#define OK(call) ASSERT_OK(&host, call)

static void set_up(void) {
    host_start(&host, NULL, source);
}

static void tear_down(void) {
    host_stop(&host);
}

static salvo_id add_ball(salvo_vec3 position) {
    salvo_body_def def = salvo_body_def_default();
    salvo_id target;
    salvo_shape *ball;
    OK(salvo_shape_sphere(host.engine, 1, &ball));
    def.shape = ball;
    def.position = position;
    def.health = 1000;
    OK(salvo_target_add(host.world, &def, &target));
    salvo_shape_release(ball);
    return target;
}

static double loss_of(salvo_id target) {
    return 1000 - host_get(&host, target, "health").as.number;
}

static void launch(salvo_prefab prefab) {
    salvo_launch_def def = salvo_launch_def_default();
    def.direction = (salvo_vec3){1, 0, 0};
    OK(salvo_launch(host.world, prefab, &def, NULL));
}

static salvo_id add_firing(const char *name) {
    salvo_id weapon;
    OK(salvo_weapon_add(host.world, name, NULL, &weapon));
    OK(salvo_weapon_set_eye(host.world, weapon, (salvo_vec3){0}, (salvo_vec3){1, 0, 0}));
    OK(salvo_weapon_equip(host.world, weapon, NULL));
    OK(salvo_weapon_trigger(host.world, weapon, 1, true, NULL));
    return weapon;
}

START_TEST(a_prefab_with_components_is_launched_and_follows_reloads) {
    salvo_prefab plain, once, twice, again;
    OK(salvo_load_string(host.engine,
                         SCRIPT("salvo.component 'Extra' { extends = 'ImpactDamage', damage = 1 }"),
                         "extra.lua"));
    OK(salvo_prefab_find(host.engine, "slug", &plain));
    OK(salvo_prefab_with(host.engine, plain, (const char *[]){"Piercing"}, 1, &once));
    OK(salvo_prefab_with(host.engine, once, (const char *[]){"Extra"}, 1, &twice));
    OK(salvo_prefab_with(host.engine, plain, (const char *[]){"Piercing", "Extra"}, 2, &again));
    ck_assert_uint_eq(again, twice);
    OK(salvo_prefab_find(host.engine, "slug", &again));
    ck_assert_uint_eq(again, plain);
    OK(salvo_load_string(host.engine,
                         SCRIPT("salvo.component 'Extra' { extends = 'ImpactDamage', damage = 2 }"),
                         "extra.lua"));

    salvo_id near = add_ball((salvo_vec3){10, 0, 0}), far = add_ball((salvo_vec3){20, 0, 0});
    launch(plain);
    launch(once);
    launch(twice);
    host_run(&host, 1, 1);
    ck_assert_double_eq(loss_of(near), 10 + 10 + 12);
    ck_assert_double_eq(loss_of(far), 10 + 12);
    ck_assert_uint_eq(salvo_event_at(salvo_world_events(host.world), 2)->prefab, plain);

    ASSERT_FAILS(&host, salvo_prefab_with(host.engine, plain, (const char *[]){"Pierce"}, 1, &again),
                 SALVO_ERROR_ARGUMENT, "there is no component 'Pierce'");
    ASSERT_FAILS(&host, salvo_prefab_with(host.engine, 99, NULL, 0, &again), SALVO_ERROR_ARGUMENT, "99");
    ASSERT_FAILS(&host, salvo_prefab_with(host.engine, plain, NULL, 1, &again), SALVO_ERROR_ARGUMENT, "NULL");
}
END_TEST

START_TEST(a_host_reads_recoil_and_bloom) {
    const salvo_weapon_info *info;
    OK(salvo_weapon_read(host.world, add_firing("kicker"), 1, &info));
    ck_assert(info->yaw == 1 && info->pitch == 2 && info->spread == 1 + 2);
}
END_TEST

/* A wall across the x axis, at 20 m. */
static bool sweep_wall(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit) {
    (void)context;
    double fraction = (20 - sweep->origin.x) / sweep->translation.x;
    if (sweep->translation.x <= 0 || fraction < 0 || fraction > 1) return false;
    *hit = (salvo_host_hit){.fraction = fraction, .normal = {-1, 0, 0}, .user_id = 7};
    hit->point = (salvo_vec3){20, 0, sweep->origin.z + fraction * sweep->translation.z};
    return true;
}

static void use_host_wall(void) {
    salvo_world_def def = salvo_world_def_default();
    def.sweep = sweep_wall;
    salvo_world_destroy(host.world);
    OK(salvo_world_create(host.engine, &def, &host.world));
}

static const salvo_event *ray_number(size_t skipped) {
    salvo_events events = salvo_world_events(host.world);
    for (size_t i = 0; i < events.count; i++)
        if (salvo_event_at(events, i)->type == SALVO_EVENT_RAY && skipped-- == 0)
            return salvo_event_at(events, i);
    return NULL;
}

START_TEST(an_instant_shot_bounces_off_the_hosts_wall) {
    use_host_wall();
    salvo_id shot = host_launch(&host, "mirror");
    host_run(&host, 1, 0.01);
    ck_assert(ray_number(0) && ray_number(1) && !ray_number(2) && ray_number(1)->projectile == shot);
    ck_assert_double_eq_tol(ray_number(0)->point.x, 20, 1e-3);
    ck_assert_double_eq_tol(ray_number(1)->position.x, 20, 1e-3);
    ck_assert_double_eq_tol(ray_number(1)->point.x, -60, 1e-3);
    ck_assert_str_eq(salvo_event_type_name(SALVO_EVENT_RAY), "ray");
}
END_TEST

START_TEST(a_beam_is_swept_between_the_hosts_aims_and_stops_at_its_wall) {
    use_host_wall();
    double turn = atan(1);
    salvo_id near = add_ball((salvo_vec3){10 * cos(turn / 2), 0, 10 * sin(turn / 2)});
    salvo_id hidden = add_ball((salvo_vec3){30, 0, 3});
    salvo_id laser = add_firing("laser");
    OK(salvo_weapon_set_eye(host.world, laser, (salvo_vec3){0}, (salvo_vec3){1, 0, 1}));
    host_run(&host, 1, 0.1);
    ck_assert_double_eq_tol(loss_of(near), 100 * 0.1 * 2 * asin(1.0 / 10) / turn, 1e-3);
    ck_assert_double_eq(loss_of(hidden), 0);
    ck_assert(ray_number(0) && ray_number(0)->weapon == laser);
    ck_assert_double_eq_tol(ray_number(0)->point.z, 20, 1e-6);
}
END_TEST

START_TEST(a_rewound_inventory_hits_where_the_target_was) {
    salvo_world_def def = salvo_world_def_default();
    def.history = 1;
    salvo_world_destroy(host.world);
    OK(salvo_world_create(host.engine, &def, &host.world));
    salvo_id runner = add_ball((salvo_vec3){10, 0, -4}), hand;
    OK(salvo_body_set_velocity(host.world, runner, (salvo_vec3){0, 0, 20}));
    host_run(&host, 5, 0.1);
    OK(salvo_inventory_add(host.world, (const char *[]){"laser"}, 1, NULL, &hand));
    OK(salvo_weapon_set_eye(host.world, hand, (salvo_vec3){0}, (salvo_vec3){1, 0, 0}));
    OK(salvo_weapon_set_rewind(host.world, hand, 0.4));
    OK(salvo_weapon_trigger(host.world, hand, 1, true, NULL));
    host_run(&host, 5, 0.1);
    ck_assert_double_eq_tol(loss_of(runner), 100 * 2.0 / 20, 1e-3);
    ASSERT_FAILS(&host, salvo_weapon_set_rewind(host.world, hand, NAN), SALVO_ERROR_ARGUMENT, "rewind");
    ASSERT_FAILS(&host, salvo_weapon_set_rewind(host.world, runner, 0), SALVO_ERROR_STALE_ID, "weapon");
}
END_TEST

Suite *test_suite(void) {
    TCase *cases = tcase_create("shots");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, a_prefab_with_components_is_launched_and_follows_reloads);
    tcase_add_test(cases, a_host_reads_recoil_and_bloom);
    tcase_add_test(cases, an_instant_shot_bounces_off_the_hosts_wall);
    tcase_add_test(cases, a_beam_is_swept_between_the_hosts_aims_and_stops_at_its_wall);
    tcase_add_test(cases, a_rewound_inventory_hits_where_the_target_was);
    Suite *suite = suite_create("shots");
    suite_add_tcase(suite, cases);
    return suite;
}
