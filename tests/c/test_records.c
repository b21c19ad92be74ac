/* Records and fingerprints through salvo.h, between two engines. */
#include "host.h"

static const char source[] = SCRIPT(
    "salvo.projectile 'slug' { startSpeed = 100, components = { salvo.ImpactDamage { damage = 25 } } }"
    "salvo.weapon 'gun' { aimSpread = 2, launchers = { salvo.Launcher { projectilePrefab = 'slug' } } }");
static const uint64_t SHOOTER = 7;

struct peer {
    struct host host;
    salvo_id shooter, victim, gun;
};

static struct peer server, client;

static void start(struct peer *peer, const salvo_replication_def *role) {
    struct host *host = &peer->host;
    host_start(host, NULL, source);
    salvo_shape *ball;
    ASSERT_OK(host, salvo_shape_sphere(host->engine, 1, &ball));
    salvo_body_def body = salvo_body_def_default();
    body.shape = ball;
    body.user_id = SHOOTER;
    ASSERT_OK(host, salvo_target_add(host->world, &body, &peer->shooter));
    body.user_id = 8;
    body.position.z = -21;
    body.health = 100;
    ASSERT_OK(host, salvo_target_add(host->world, &body, &peer->victim));
    salvo_shape_release(ball);
    salvo_weapon_def weapon = salvo_weapon_def_default();
    weapon.owner = peer->shooter;
    ASSERT_OK(host, salvo_weapon_add(host->world, "gun", &weapon, &peer->gun));
    ASSERT_OK(host, salvo_weapon_equip(host->world, peer->gun, NULL));
    ASSERT_OK(host, salvo_world_replicate(host->world, role));
    ASSERT_OK(host, salvo_world_set_cosmetic(host->world, role != NULL));
}

static void set_up(void) {
    salvo_replication_def role = salvo_replication_def_default();
    role.is_client = true;
    role.predicts = &SHOOTER;
    role.predict_count = 1;
    start(&server, NULL);
    start(&client, &role);
}

static void tear_down(void) {
    host_stop(&server.host);
    host_stop(&client.host);
}

static salvo_record_outcome pass_record(void) {
    const void *bytes;
    size_t size;
    salvo_record_outcome outcome;
    ASSERT_OK(&server.host, salvo_world_take_record(server.host.world, &bytes, &size));
    ck_assert_ptr_nonnull(bytes);
    ASSERT_OK(&client.host, salvo_world_receive_record(client.host.world, bytes, size, &outcome));
    return outcome;
}

static double health_after_flight(struct peer *peer) {
    host_run(&peer->host, 30, 1.0 / 60);
    return host_get(&peer->host, peer->victim, "health").as.number;
}

START_TEST(a_predicted_shot_is_confirmed_and_only_the_server_loses_health) {
    uint64_t count;
    ASSERT_OK(&client.host, salvo_weapon_trigger(client.host.world, client.gun, 1, true, NULL));
    ASSERT_OK(&server.host, salvo_weapon_trigger(server.host.world, server.gun, 1, true, NULL));
    ck_assert_int_eq(pass_record(), SALVO_RECORD_CONFIRMED);
    ck_assert_uint_eq(salvo_world_projectile_count(client.host.world), 1);
    ASSERT_OK(&client.host, salvo_world_shot_count(client.host.world, SHOOTER, &count));
    ck_assert_uint_eq(count, 1);
    ck_assert_double_eq(health_after_flight(&server), 75);
    ck_assert_double_eq(health_after_flight(&client), 100);
}
END_TEST

START_TEST(launches_are_taken_in_order_and_can_be_read) {
    struct host *host = &server.host;
    salvo_prefab slug;
    salvo_launch_def def = salvo_launch_def_default();
    def.owner = server.shooter;
    def.position.x = 3;
    ASSERT_OK(host, salvo_prefab_find(host->engine, "slug", &slug));
    ASSERT_OK(host, salvo_world_skip_shots(host->world, SHOOTER, 40));
    for (int i = 0; i < 3; i++)
        ASSERT_OK(host, salvo_launch_shot(host->world, slug, &def, true, NULL));
    ck_assert_int_eq(pass_record(), SALVO_RECORD_NEW);

    const void *bytes;
    size_t size;
    const salvo_record_info *info;
    for (uint64_t number = 42; number <= 43; number++) {
        ASSERT_OK(host, salvo_world_take_record(host->world, &bytes, &size));
        ASSERT_OK(host, salvo_world_read_record(host->world, bytes, size, &info));
        ck_assert(info->shooter == SHOOTER && info->number == number);
        ck_assert(info->position.x == 3 && info->direction.z == -1);
    }
    ASSERT_OK(host, salvo_world_take_record(host->world, &bytes, &size));
    ck_assert_ptr_null(bytes);
}
END_TEST

START_TEST(a_launch_keeps_its_components_scale_and_data) {
    struct host *host = &server.host;
    salvo_prefab slug;
    salvo_launch_def def = salvo_launch_def_default();
    def.owner = server.shooter;
    def.damage_scale = 2;
    def.data = &(salvo_entry){"charge", {SALVO_NUMBER, .as.number = 0.5}};
    def.data_count = 1;
    ASSERT_OK(host, salvo_prefab_find(host->engine, "slug", &slug));
    ASSERT_OK(host, salvo_prefab_with(host->engine, slug, (const char *[]){"GravityMovement"}, 1, &slug));
    ASSERT_OK(host, salvo_launch_shot(host->world, slug, &def, false, NULL));
    ck_assert_int_eq(pass_record(), SALVO_RECORD_NEW);

    const salvo_projectile_arrays *arrays;
    host_run(&client.host, 1, 0.1);
    ASSERT_OK(&client.host, salvo_world_projectiles(client.host.world, &arrays));
    salvo_id id = arrays->ids[0];
    ck_assert_double_eq_tol(host_get(&client.host, id, "velocity.y").as.number, -0.981, 1e-6);
    ck_assert_double_eq(host_get(&client.host, id, "damageScale").as.number, 2);
    ck_assert_double_eq(host_get(&client.host, id, "data.charge").as.number, 0.5);
}
END_TEST

START_TEST(a_late_record_catches_up) {
    struct host *host = &server.host;
    salvo_prefab slug;
    bool clamped = false;
    salvo_launch_def def = salvo_launch_def_default();
    def.owner = server.shooter;
    def.rewind = 0.05;
    def.clamped = &clamped;
    host_run(host, 1, 0.1);
    host_run(&client.host, 1, 0.25);
    ASSERT_OK(host, salvo_prefab_find(host->engine, "slug", &slug));
    ASSERT_OK(host, salvo_launch_shot(host->world, slug, &def, false, NULL));
    ck_assert_msg(clamped, "the server keeps no history");
    ck_assert_int_eq(pass_record(), SALVO_RECORD_NEW);

    const salvo_projectile_arrays *arrays;
    ASSERT_OK(&client.host, salvo_world_projectiles(client.host.world, &arrays));
    ck_assert_double_eq_tol(arrays->positions[2], -100 * (0.25 - 0.1), 1e-4);
}
END_TEST

START_TEST(mistakes_are_named) {
    struct host *host = &client.host;
    const void *bytes;
    size_t size;
    salvo_launch_def def = salvo_launch_def_default();
    salvo_prefab slug;
    salvo_id id = 1;
    ASSERT_OK(host, salvo_prefab_find(host->engine, "slug", &slug));
    ASSERT_OK(host, salvo_launch_shot(host->world, slug, &def, false, &id));
    ck_assert_uint_eq(id, 0);
    def.owner = 12345;
    ASSERT_FAILS(host, salvo_launch_shot(host->world, slug, &def, true, &id), SALVO_ERROR_STALE_ID, "owner");
    ASSERT_FAILS(host, salvo_launch_shot(host->world, 999, NULL, true, &id), SALVO_ERROR_ARGUMENT, "prefab");
    ASSERT_FAILS(host, salvo_world_receive_record(host->world, NULL, 0, NULL), SALVO_ERROR_ARGUMENT,
                 "too soon");
    ASSERT_FAILS(host, salvo_world_take_record(host->world, &bytes, &size), SALVO_ERROR_ARGUMENT, "server");
    ASSERT_FAILS(host, salvo_world_replicate(host->world, NULL), SALVO_ERROR_ARGUMENT, "cannot become");
}
END_TEST

START_TEST(fingerprints_name_the_file) {
    const char *fingerprint, *differences;
    ASSERT_OK(&server.host, salvo_fingerprint(server.host.engine, &fingerprint));
    ASSERT_OK(&client.host, salvo_compare_fingerprint(client.host.engine, fingerprint, &differences));
    ck_assert_ptr_null(differences);
    ASSERT_OK(&client.host, salvo_load_string(client.host.engine, "return 1", "cheat.lua"));
    ASSERT_OK(&client.host, salvo_compare_fingerprint(client.host.engine, fingerprint, &differences));
    ck_assert_str_eq(differences, "cheat.lua is loaded only here");
    ASSERT_FAILS(&client.host, salvo_compare_fingerprint(client.host.engine, "hello", &differences),
                 SALVO_ERROR_ARGUMENT, "not a fingerprint");
}
END_TEST

Suite *test_suite(void) {
    TCase *cases = tcase_create("records");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, a_predicted_shot_is_confirmed_and_only_the_server_loses_health);
    tcase_add_test(cases, launches_are_taken_in_order_and_can_be_read);
    tcase_add_test(cases, a_launch_keeps_its_components_scale_and_data);
    tcase_add_test(cases, a_late_record_catches_up);
    tcase_add_test(cases, mistakes_are_named);
    tcase_add_test(cases, fingerprints_name_the_file);
    Suite *suite = suite_create("records");
    suite_add_tcase(suite, cases);
    return suite;
}
