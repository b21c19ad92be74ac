/* Weapons and inventories through salvo.h, in the sandbox. */
#include "salvo.h"
#include "suite.h"

#include <math.h>
#include <string.h>

static const char source[] =
    "local salvo = require 'salvo'\n"
    "salvo.projectile 'round' { startSpeed = 100, components = {} }\n"
    "salvo.weapon 'gun' {\n"
    "  fireRate = 20, continuousFire = true, clipSize = 30, maxAmmo = 90, reloadAnimDelay = false,\n"
    "  unequipAnimDelay = 0.2, fireAnimBool = 'firing', fireModes = { {}, { clipSize = 2, maxAmmo = 4 } },\n"
    "  launchers = { salvo.Launcher { projectilePrefab = 'round', offset = { 0, 0, 1 } } },\n"
    "}\n"
    "salvo.weapon 'club' { fireType = 'melee', instantHitDamage = 25 }\n"
    "salvo.weapon 'carried' { extends = 'gun', eyeFollowsOwner = true, aimSpread = 2 }\n"
    "salvo.weapon 'stuck' { extends = 'gun', onFire = function(_, w) while w.world.time > 0 do end end }\n";

static salvo_engine *engine;
static salvo_world *world;

#define OK(call) ck_assert_msg((call) == SALVO_OK, "%s", salvo_engine_error(engine))

static void set_up(void) {
    salvo_engine_def def = salvo_engine_def_default();
    def.callback_budget = 200000;
    ck_assert_int_eq(salvo_engine_create(&def, &engine), SALVO_OK);
    OK(salvo_load_string(engine, source, "weapons.lua"));
    OK(salvo_world_create(engine, NULL, &world));
}

static void tear_down(void) {
    salvo_engine_destroy(engine);
}

static salvo_id add_equipped(const char *name, const salvo_weapon_def *def) {
    salvo_id weapon;
    OK(salvo_weapon_add(world, name, def, &weapon));
    OK(salvo_weapon_equip(world, weapon, NULL));
    return weapon;
}

static salvo_weapon_info read_mode(salvo_id weapon, uint32_t mode) {
    const salvo_weapon_info *info;
    OK(salvo_weapon_read(world, weapon, mode, &info));
    return *info;
}

static const salvo_event *find_event(salvo_event_type type, size_t skipped) {
    salvo_events events = salvo_world_events(world);
    for (size_t i = 0; i < events.count; i++)
        if (salvo_event_at(events, i)->type == type && skipped-- == 0) return salvo_event_at(events, i);
    return NULL;
}

static void assert_refused(salvo_status status, salvo_status expected, const char *text) {
    ck_assert_int_eq(status, expected);
    ck_assert_msg(strstr(salvo_engine_error(engine), text), "%s", salvo_engine_error(engine));
}

START_TEST(fires_and_reports_its_shots) {
    salvo_weapon_def def = salvo_weapon_def_default();
    OK(salvo_target_add(world, NULL, &def.owner));
    def.user_id = UINT64_MAX;
    salvo_id gun = add_equipped("gun", &def);
    OK(salvo_weapon_set_eye(world, gun, (salvo_vec3){0, 2, 0}, (salvo_vec3){5, 0, 0}));
    OK(salvo_weapon_trigger(world, gun, 1, true, NULL));
    OK(salvo_world_step(world, 0.1));

    const salvo_event *second = find_event(SALVO_EVENT_FIRE, 1);
    ck_assert(second && !find_event(SALVO_EVENT_FIRE, 2));
    ck_assert_double_eq_tol(second->time, 0.05, 1e-9);
    ck_assert_double_eq_tol(second->position.x, 1, 1e-9);
    ck_assert_double_eq_tol(second->vector.x, 1, 1e-9);
    ck_assert(second->source == gun && second->body == def.owner && second->body_user_id == UINT64_MAX);
    ck_assert_str_eq(second->name, "gun");
    ck_assert_uint_eq(find_event(SALVO_EVENT_LAUNCH, 0)->source, def.owner);
    ck_assert_str_eq(find_event(SALVO_EVENT_ANIM, 0)->name, "firing");
    ck_assert_int_eq(read_mode(gun, 1).state, SALVO_WEAPON_FIRING);
    OK(salvo_weapon_trigger(world, gun, 1, false, NULL));
    ck_assert_int_eq(read_mode(gun, 1).state, SALVO_WEAPON_IDLE);
    ck_assert_double_eq(read_mode(gun, 1).ammo_in_clip, 28);
}
END_TEST

/* Nothing is in the way, so the aim point is the default 1,000 m along the eye's direction. */
START_TEST(a_shot_tells_where_it_came_from_even_if_the_weapon_is_gone) {
    salvo_id gun = add_equipped("gun", NULL);
    OK(salvo_weapon_set_eye(world, gun, (salvo_vec3){0, 2, 0}, (salvo_vec3){0, 0, -7}));
    assert_refused(salvo_weapon_set_eye(world, gun, (salvo_vec3){9, 9, 9}, (salvo_vec3){0, 0, 0}),
                   SALVO_ERROR_ARGUMENT, "direction must not be zero");
    OK(salvo_weapon_trigger(world, gun, 2, true, NULL));
    OK(salvo_weapon_remove(world, gun));
    assert_refused(salvo_weapon_set_eye(world, gun, (salvo_vec3){0, 0, 0}, (salvo_vec3){1, 0, 0}),
                   SALVO_ERROR_STALE_ID, "live weapon");
    OK(salvo_world_step(world, 0.01));

    size_t index = 0;
    while (salvo_event_at(salvo_world_events(world), index) != find_event(SALVO_EVENT_FIRE, 0))
        ck_assert_uint_lt(++index, salvo_world_events(world).count);
    const char *json;
    OK(salvo_event_json(world, index, &json));
    ck_assert_msg(strstr(json, "\"direction\":[0,0,-1],\"mode\":2,\"name\":\"gun\",\"point\":[0,2,-1000],"
                               "\"position\":[0,2,-1]"),
                  "%s", json);
    salvo_value weapon;
    OK(salvo_event_get(world, index, "weapon", &weapon));
    ck_assert(weapon.type == SALVO_OBJECT && weapon.as.object == gun);
}
END_TEST

START_TEST(reloads_when_the_host_says) {
    salvo_weapon_def def = salvo_weapon_def_default();
    def.ammo_in_clip = 0;
    def.ammo = 40;
    salvo_id gun = add_equipped("gun", &def);
    bool done;
    OK(salvo_weapon_reload(world, gun, 2, &done));
    ck_assert(!done);
    OK(salvo_weapon_reload(world, gun, 1, &done));
    ck_assert(done && read_mode(gun, 1).state == SALVO_WEAPON_RELOADING);
    OK(salvo_object_call(world, gun, "onReloadFinished", NULL, 0, NULL));

    salvo_weapon_info first = read_mode(gun, 1), second = read_mode(gun, 2);
    ck_assert(first.ammo_in_clip == 30 && first.ammo == 10 && first.clip_size == 30 && first.max_ammo == 90);
    ck_assert(second.ammo_in_clip == 2 && second.ammo == 4 && second.clip_size == 2 && second.max_ammo == 4);
    ck_assert(first.weapon == gun && first.mode_count == 2 && first.slot == 0);
}
END_TEST

START_TEST(sweeps_the_blade_of_an_inventory) {
    salvo_shape *ball;
    OK(salvo_shape_sphere(engine, 0.05, &ball));
    salvo_body_def post = salvo_body_def_default();
    post.shape = ball;
    post.position = (salvo_vec3){1, 0, 1};
    OK(salvo_target_add(world, &post, NULL));
    salvo_id hand;
    OK(salvo_inventory_add(world, (const char *[]){"club"}, 1, NULL, &hand));
    OK(salvo_weapon_set_blade(world, hand, (salvo_vec3){0}, (salvo_vec3){1.5, 0, 0}));
    OK(salvo_weapon_trigger(world, hand, 1, true, NULL));
    OK(salvo_weapon_set_blade(world, hand, (salvo_vec3){0}, (salvo_vec3){0, 0, 1.5}));
    OK(salvo_world_step(world, 0.1));
    ck_assert_ptr_nonnull(find_event(SALVO_EVENT_DAMAGE, 0));
    ck_assert_double_eq(find_event(SALVO_EVENT_DAMAGE, 0)->amount, 25);
    salvo_vec3 cut = find_event(SALVO_EVENT_DAMAGE, 0)->point;
    ck_assert_double_eq_tol(hypot(cut.x - 1, cut.z - 1), 0.05, 1e-3);
    ck_assert(isinf(read_mode(hand, 1).ammo));
}
END_TEST

START_TEST(switches_weapons) {
    salvo_id hand;
    bool done;
    OK(salvo_inventory_add(world, (const char *[]){"gun", "club", "gun"}, 3, NULL, &hand));
    salvo_id first = read_mode(hand, 1).weapon;
    OK(salvo_inventory_select(world, hand, 1, &done));
    ck_assert(!done);
    OK(salvo_inventory_previous(world, hand, &done));
    ck_assert(done && read_mode(hand, 1).slot == 3 && read_mode(hand, 1).slot_count == 3);
    OK(salvo_inventory_next(world, hand, NULL));
    OK(salvo_inventory_next(world, hand, NULL));
    ck_assert_str_eq(read_mode(hand, 1).name, "club");
    ck_assert_int_eq(read_mode(first, 1).state, SALVO_WEAPON_UNEQUIPPING);
    OK(salvo_world_step(world, 0.2));
    ck_assert_int_eq(read_mode(hand, 1).state, SALVO_WEAPON_IDLE);
    OK(salvo_weapon_unequip(world, hand, NULL));
    ck_assert_int_eq(read_mode(hand, 1).state, SALVO_WEAPON_NONE);
    OK(salvo_weapon_equip(world, hand, NULL));
    ck_assert_int_eq(read_mode(hand, 1).state, SALVO_WEAPON_IDLE);
    OK(salvo_weapon_remove(world, hand));
    assert_refused(salvo_weapon_equip(world, first, &done), SALVO_ERROR_STALE_ID, "live weapon");

    OK(salvo_inventory_add(world, NULL, 0, NULL, &hand));
    ck_assert_uint_eq(read_mode(hand, 1).weapon, 0);
}
END_TEST

static uint64_t state_hash(void) {
    salvo_snapshot *snapshot = NULL;
    uint64_t hash;
    OK(salvo_world_snapshot(world, &snapshot));
    OK(salvo_snapshot_hash(snapshot, &hash));
    return hash;
}

START_TEST(sets_the_eye_of_an_inventory_as_lua_does) {
    salvo_weapon_def def = salvo_weapon_def_default();
    salvo_id hand;
    OK(salvo_target_add(world, NULL, &def.owner));
    OK(salvo_inventory_add(world, (const char *[]){"carried", "club"}, 2, &def, &hand));
    OK(salvo_world_step(world, 0.1));
    ck_assert_double_eq(read_mode(hand, 1).spread, 2);
    salvo_snapshot *start = NULL;
    OK(salvo_world_snapshot(world, &start));
    uint64_t before = state_hash();

    salvo_vec3 eye = {1, 2, 3}, direction = {0.3, -0.1, 7};
    OK(salvo_weapon_set_eye(world, hand, eye, direction));
    uint64_t from_c = state_hash();
    OK(salvo_world_restore(world, start));
    salvo_value arguments[] = {{SALVO_VECTOR, .as.vector = eye}, {SALVO_VECTOR, .as.vector = direction}};
    OK(salvo_object_call(world, hand, "setEye", arguments, 2, NULL));
    ck_assert(from_c == state_hash() && from_c != before);
}
END_TEST

START_TEST(refuses_bad_arguments) {
    salvo_id gun = add_equipped("gun", NULL), target, id;
    salvo_weapon_def def = salvo_weapon_def_default();
    OK(salvo_target_add(world, NULL, &target));
    assert_refused(salvo_weapon_add(world, "gnu", NULL, &id), SALVO_ERROR_ARGUMENT, "no weapon 'gnu'");
    assert_refused(salvo_weapon_add(world, NULL, NULL, &id), SALVO_ERROR_ARGUMENT, "name must not be NULL");
    def.ammo = 91;
    assert_refused(salvo_weapon_add(world, "gun", &def, &id), SALVO_ERROR_ARGUMENT, "above the maxAmmo");
    def.owner = target + 1;
    assert_refused(salvo_weapon_add(world, "gun", &def, &id), SALVO_ERROR_STALE_ID, "the owner");
    ck_assert_uint_eq(id, 0);
    assert_refused(salvo_weapon_trigger(world, gun, 3, true, NULL), SALVO_ERROR_ARGUMENT, "no fire mode 3");
    assert_refused(salvo_weapon_set_eye(world, gun, (salvo_vec3){NAN, 0, 0}, (salvo_vec3){1, 0, 0}),
                   SALVO_ERROR_ARGUMENT, "position");
    assert_refused(salvo_weapon_remove(world, target), SALVO_ERROR_STALE_ID, "live weapon or inventory");
    assert_refused(salvo_inventory_next(world, gun, NULL), SALVO_ERROR_STALE_ID, "live inventory");
    ck_assert_int_eq(salvo_weapon_equip(NULL, gun, NULL), SALVO_ERROR_ARGUMENT);
}
END_TEST

START_TEST(outlives_a_script_that_loops_for_ever) {
    salvo_id gun = add_equipped("stuck", NULL);
    OK(salvo_weapon_trigger(world, gun, 1, true, NULL));
    OK(salvo_world_step(world, 0.2));
    ck_assert_uint_eq(salvo_engine_unhandled_errors(engine), 1);
    ck_assert_ptr_nonnull(find_event(SALVO_EVENT_LAUNCH, 2));
    ck_assert_double_eq(read_mode(gun, 1).ammo_in_clip, 26);
}
END_TEST

Suite *test_suite(void) {
    TCase *cases = tcase_create("weapons");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, fires_and_reports_its_shots);
    tcase_add_test(cases, a_shot_tells_where_it_came_from_even_if_the_weapon_is_gone);
    tcase_add_test(cases, reloads_when_the_host_says);
    tcase_add_test(cases, sweeps_the_blade_of_an_inventory);
    tcase_add_test(cases, switches_weapons);
    tcase_add_test(cases, sets_the_eye_of_an_inventory_as_lua_does);
    tcase_add_test(cases, refuses_bad_arguments);
    tcase_add_test(cases, outlives_a_script_that_loops_for_ever);
    Suite *suite = suite_create("weapons");
    suite_add_tcase(suite, cases);
    return suite;
}
