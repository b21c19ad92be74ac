/* Launch data, exact integers, components' fields and tables' keys, through salvo.h. */
#include "host.h"

#include <math.h>

#define OK(call) ASSERT_OK(&host, call)
#define REFUSED(call, part) ASSERT_FAILS(&host, call, SALVO_ERROR_ARGUMENT, part)
/* Odd and above 2^53, so that no double holds it. */
#define ACCOUNT INT64_C(76561197960287931)

static struct host host;

static const char script[] =
    SCRIPT("local Charge = salvo.component 'Charge' { power = 1, label = 'plain' }\n"
           "function Charge:onLaunch(p) self.seen = p.data.account end\n"
           "function Charge:add(amount) self.power = self.power + amount return self.power end\n"
           "salvo.projectile 'bolt' { startSpeed = 10, view = { tint = 3, glow = true },\n"
           "  components = { Charge { power = 4 }, salvo.ImpactDamage { damage = 5 } },\n"
           "  onLaunch = function(self, p)\n"
           "    if p.data.boost then p.velocity = p.velocity * p.data.boost p.data.boost = nil end\n"
           "    p.world:emit('fired', { account = p.data.account })\n"
           "  end }\n"
           "salvo.projectile 'shell' { startSpeed = 10, components = { salvo.GravityMovement {} } }\n"
           "salvo.weapon 'gun' { projectileOverride = 'bolt' }\n");

static void start(void) {
    host_start(&host, NULL, script);
}

static void stop(void) {
    ck_assert_msg(host.error_count == 0, "%s", host.log);
    host_stop(&host);
}

static salvo_value integer(int64_t value) {
    return (salvo_value){SALVO_INTEGER, .as.integer = value};
}

static salvo_value number(double value) {
    return (salvo_value){SALVO_NUMBER, .as.number = value};
}

static salvo_subject_def subject(salvo_id object, const char *component) {
    salvo_subject_def def = salvo_subject_def_default();
    def.world = host.world;
    def.object = object;
    def.component = component;
    return def;
}

static salvo_subject_def definition(const char *name, const char *component) {
    salvo_subject_def def = salvo_subject_def_default();
    def.kind = "projectile";
    def.name = name;
    def.component = component;
    return def;
}

static salvo_value get(salvo_subject_def from, const char *path) {
    salvo_value value;
    OK(salvo_value_get(host.engine, &from, path, &value));
    return value;
}

static int64_t get_integer(salvo_subject_def from, const char *path) {
    salvo_value value = get(from, path);
    ck_assert_int_eq(value.type, SALVO_INTEGER);
    return value.as.integer;
}

static void set(salvo_subject_def from, const char *path, salvo_value value) {
    OK(salvo_value_set(host.engine, &from, path, value));
}

static salvo_prefab bolt(void) {
    salvo_prefab prefab = 0;
    OK(salvo_prefab_find(host.engine, "bolt", &prefab));
    return prefab;
}

static salvo_launch_def launch_with(const salvo_entry *data, size_t count) {
    salvo_launch_def def = salvo_launch_def_default();
    def.direction = (salvo_vec3){1, 0, 0};
    def.data = data;
    def.data_count = count;
    return def;
}

static salvo_id fire(const salvo_entry *data, size_t count) {
    salvo_launch_def def = launch_with(data, count);
    salvo_id id = 0;
    OK(salvo_launch(host.world, bolt(), &def, &id));
    return id;
}

static salvo_id add_dummy(double x) {
    salvo_shape *shape = NULL;
    OK(salvo_shape_sphere(host.engine, 1, &shape));
    salvo_body_def def = salvo_body_def_default();
    def.shape = shape;
    def.position.x = x;
    def.health = 100;
    salvo_id id = 0;
    OK(salvo_target_add(host.world, &def, &id));
    salvo_shape_release(shape);
    return id;
}

/* The listed value of a string key, or nil. */
static salvo_value listed(salvo_subject_def from, const char *path, const char *key) {
    const salvo_value *keys, *values;
    size_t count;
    OK(salvo_value_list(host.engine, &from, path, &keys, &values, &count));
    for (size_t i = 0; i < count; i++)
        if (keys[i].type == SALVO_STRING && strcmp(keys[i].as.string, key) == 0) return values[i];
    return (salvo_value){.type = SALVO_NIL};
}

START_TEST(launch_data_is_there_for_on_launch_through_a_rollback_and_a_save) {
    OK(salvo_world_sync_test(host.world, 8));
    host_run(&host, 3, 0.1);
    salvo_entry data[] = {{"account", integer(ACCOUNT)}, {"boost", number(3)}};
    salvo_launch_def defs[] = {launch_with(data, 2), launch_with(NULL, 0), launch_with(data, 1)};
    salvo_id owner = defs[0].owner = add_dummy(0), ids[3];
    OK(salvo_launch_many(host.world, bolt(), defs, 3, ids, NULL));
    host_run(&host, 10, 0.1);
    ck_assert_double_eq_tol(host_get(&host, ids[0], "position.x").as.number, 30, 1e-6);
    ck_assert_uint_eq(host_get(&host, ids[0], "owner").as.object, owner);
    ck_assert_int_eq(get_integer(subject(ids[0], "Charge"), "seen"), ACCOUNT);

    const void *bytes;
    size_t size;
    OK(salvo_world_save(host.world, NULL, &bytes, &size));
    OK(salvo_world_load(host.engine, bytes, size, NULL, &host.world));
    ck_assert_int_eq(get_integer(subject(ids[0], NULL), "data.account"), ACCOUNT);
}
END_TEST

START_TEST(each_launch_has_its_own_data) {
    salvo_entry data[] = {{"account", integer(1)}};
    salvo_id first = fire(data, 1), second = fire(data, 1), plain = fire(NULL, 0);
    set(subject(first, NULL), "data.account", integer(2));
    ck_assert_int_eq(get_integer(subject(second, NULL), "data.account"), 1);
    ck_assert_int_eq(get(subject(plain, NULL), "data.account").type, SALVO_NIL);
}
END_TEST

START_TEST(a_launch_can_have_both_data_and_a_weapon) {
    OK(salvo_world_sync_test(host.world, 8));
    salvo_entry data[] = {{"account", integer(ACCOUNT)}};
    salvo_launch_def def = launch_with(data, 1);
    OK(salvo_weapon_add(host.world, "gun", NULL, &def.weapon));
    salvo_id id = 0;
    OK(salvo_launch(host.world, bolt(), &def, &id));
    host_run(&host, 10, 0.1);
    ck_assert_uint_eq(host_get(&host, id, "weapon").as.object, def.weapon);
    ck_assert_int_eq(get_integer(subject(id, "Charge"), "seen"), ACCOUNT);
}
END_TEST

START_TEST(predictions_see_launch_data) {
    salvo_entry data[] = {{"boost", number(3)}};
    salvo_launch_def def = launch_with(data, 1);
    def.aim = add_dummy(31);
    const salvo_prediction *prediction;
    OK(salvo_world_predict(host.world, bolt(), &def, NULL, &prediction));
    ck_assert_ptr_nonnull(prediction->hit);
    ck_assert_double_eq_tol(prediction->time, 1, 0.01);
    /* onLaunch removes the boost, so each trial flight must have had a new table. */
    def.aim = 0;
    def.has_aim_point = true;
    def.aim_point = (salvo_vec3){0, 36, 48};
    const salvo_aim *aim;
    OK(salvo_world_solve_aim(host.world, bolt(), &def, NULL, &aim));
    ck_assert_ptr_null(aim->refusal);
    ck_assert_double_eq_tol(aim->time, 2, 1e-3);
}
END_TEST

START_TEST(a_refused_launch_with_data_launches_nothing) {
    salvo_entry bad[] = {{"a", {.type = SALVO_TABLE}}}, good[] = {{"a", integer(1)}};
    salvo_launch_def def = launch_with(bad, 1);
    const salvo_prediction *prediction;
    uint64_t hash = salvo_world_hash(host.world);
    REFUSED(salvo_launch(host.world, bolt(), &def, NULL), "cannot be given");
    REFUSED(salvo_world_predict(host.world, bolt(), &def, NULL, &prediction), "cannot be given");
    def = launch_with(NULL, 1);
    REFUSED(salvo_launch(host.world, bolt(), &def, NULL), "entries must not be NULL");
    def = launch_with(good, 1);
    def.position.x = NAN;
    REFUSED(salvo_launch(host.world, bolt(), &def, NULL), "position");
    ck_assert_uint_eq(salvo_world_hash(host.world), hash);
}
END_TEST

START_TEST(a_def_from_before_launch_data_has_none) {
    salvo_entry data[] = {{"account", integer(1)}};
    salvo_launch_def def = launch_with(data, 1);
    def.size = offsetof(salvo_launch_def, user_id) + sizeof def.user_id;
    salvo_id id = 0;
    OK(salvo_launch(host.world, bolt(), &def, &id));
    ck_assert_int_eq(get(subject(id, NULL), "data.account").type, SALVO_NIL);
}
END_TEST

START_TEST(integers_are_exact_only_in_the_new_calls) {
    const int64_t samples[] = {ACCOUNT, INT64_MAX, INT64_MIN, -1, 0};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        OK(salvo_object_set(host.world, 0, "data.n", integer(samples[i])));
        ck_assert_int_eq(get_integer(subject(0, NULL), "data.n"), samples[i]);
        ck_assert_int_eq(host_get(&host, 0, "data.n").type, SALVO_NUMBER);
        ck_assert_double_eq(host_get(&host, 0, "data.n").as.number, (double)samples[i]);
    }
    set(subject(0, NULL), "data.n", number(0.5));
    ck_assert_int_eq(get(subject(0, NULL), "data.n").type, SALVO_NUMBER);

    salvo_subject_def world = subject(0, NULL);
    salvo_value hash;
    OK(salvo_value_call(host.engine, &world, "hash", NULL, 0, &hash));
    ck_assert_uint_eq((uint64_t)hash.as.integer, salvo_world_hash(host.world));
}
END_TEST

static salvo_subject_def custom_event_in(salvo_events events) {
    salvo_subject_def def = subject(0, NULL);
    for (size_t i = 0; i < events.count; i++)
        if (salvo_event_at(events, i)->type == SALVO_EVENT_CUSTOM) def.event = salvo_event_at(events, i);
    ck_assert_ptr_nonnull(def.event);
    return def;
}

START_TEST(events_are_subjects_also_after_a_rollback) {
    salvo_snapshot *snapshot = NULL;
    OK(salvo_world_snapshot(host.world, &snapshot));
    fire((salvo_entry[]){{"account", integer(ACCOUNT)}}, 1);
    host_run(&host, 1, 0.1);
    salvo_subject_def event = custom_event_in(salvo_world_events(host.world));
    ck_assert_int_eq(get_integer(event, "data.account"), ACCOUNT);
    ck_assert_int_eq(listed(event, "data", "account").as.integer, ACCOUNT);
    REFUSED(salvo_value_set(host.engine, &event, "data.account", integer(1)), "only read");
    salvo_event copy = *event.event;
    salvo_value value;
    event.event = &copy;
    REFUSED(salvo_value_get(host.engine, &event, "name", &value), "event must point into");

    OK(salvo_world_restore(host.world, snapshot));
    host_run(&host, 2, 0.1);
    const salvo_replay *replay;
    OK(salvo_world_replay_events(host.world, &replay));
    ck_assert_int_eq(get_integer(custom_event_in(replay->cancelled), "data.account"), ACCOUNT);
}
END_TEST

static const char *echo(void *context, const salvo_value *arguments, size_t count, salvo_value *result) {
    if (count != 1) return "takes one";
    *result = *(salvo_value *)context = arguments[0];
    return NULL;
}

START_TEST(only_an_exact_function_gets_integers) {
    salvo_value exact, rounded;
    OK(salvo_register_exact_function(host.engine, "exact", echo, &exact));
    OK(salvo_register_function(host.engine, "rounded", echo, &rounded));
    OK(salvo_run_string(
        host.engine,
        SCRIPT("local n = 76561197960287931 assert(salvo.host.exact(n) == n and salvo.host.rounded(n) ~= n)"),
        "main", NULL, 0));
    ck_assert(exact.type == SALVO_INTEGER && exact.as.integer == ACCOUNT);
    ck_assert(rounded.type == SALVO_NUMBER && rounded.as.number == (double)ACCOUNT);
}
END_TEST

START_TEST(a_components_field_changes_one_shot) {
    OK(salvo_world_sync_test(host.world, 8));
    salvo_id dummy = add_dummy(11), strong = fire(NULL, 0), usual = fire(NULL, 0);
    host_run(&host, 2, 0.1);
    set(subject(strong, "ImpactDamage"), "damage", number(30));
    ck_assert_int_eq(get_integer(subject(usual, "ImpactDamage"), "damage"), 5);

    salvo_subject_def charge = subject(strong, "Charge");
    salvo_value amount = integer(ACCOUNT), sum;
    OK(salvo_value_call(host.engine, &charge, "add", &amount, 1, &sum));
    ck_assert_int_eq(sum.as.integer, ACCOUNT + 4);
    OK(salvo_load_string(host.engine, script, "game.lua"));
    ck_assert_int_eq(get_integer(charge, "power"), ACCOUNT + 4);
    host_run(&host, 12, 0.1);
    ck_assert_double_eq(host_get(&host, dummy, "health").as.number, 65);
}
END_TEST

START_TEST(a_steerings_field_changes_the_flight) {
    salvo_id shell = host_launch(&host, "shell");
    set(subject(shell, "GravityMovement"), "gravity", number(2));
    host_run(&host, 10, 0.1);
    ck_assert_double_eq_tol(host_get(&host, shell, "position.y").as.number, -1, 1e-6);
    ck_assert_double_eq(listed(subject(shell, "GravityMovement"), "", "gravity").as.integer, 2);
}
END_TEST

static uint64_t state_hash(void) {
    salvo_snapshot *snapshot = NULL;
    uint64_t hash = 0;
    OK(salvo_world_snapshot(host.world, &snapshot));
    OK(salvo_snapshot_hash(snapshot, &hash));
    return hash;
}

START_TEST(reading_a_component_changes_no_state) {
    salvo_id shell = host_launch(&host, "shell");
    uint64_t hash = state_hash();
    get(subject(shell, "GravityMovement"), "gravity");
    listed(subject(shell, "GravityMovement"), "", "gravity");
    ck_assert_uint_eq(state_hash(), hash);
}
END_TEST

START_TEST(keys_come_in_order_with_their_values) {
    salvo_entry entries[] = {{"b.c", {SALVO_STRING, .as.string = "dotted"}},
                             {"a", {SALVO_BOOLEAN, .as.boolean = false}},
                             {NULL, integer(ACCOUNT)},
                             {NULL, number(0.5)}};
    salvo_subject_def world = subject(0, NULL);
    set(world, "data.bag", (salvo_value){SALVO_ENTRIES, .as.entries = {entries, 4}});
    const salvo_value *keys, *values;
    size_t count;
    OK(salvo_value_list(host.engine, &world, "data.bag", &keys, &values, &count));
    ck_assert_uint_eq(count, 4);
    ck_assert(keys[0].type == SALVO_INTEGER && keys[0].as.integer == 1 && values[0].as.integer == ACCOUNT);
    ck_assert(keys[1].as.integer == 2 && values[1].as.number == 0.5);
    ck_assert_str_eq(keys[2].as.string, "a");
    ck_assert_int_eq(values[2].type, SALVO_BOOLEAN);
    ck_assert_str_eq(keys[3].as.string, "b.c");
    ck_assert_str_eq(values[3].as.string, "dotted");
    OK(salvo_value_list(host.engine, &world, "data.missing.more", &keys, NULL, &count));
    ck_assert_uint_eq(count, 0);
    REFUSED(salvo_value_list(host.engine, &world, "time", &keys, NULL, &count), "only a table has keys");
}
END_TEST

START_TEST(a_listing_has_inherited_fields) {
    salvo_subject_def charge = subject(fire((salvo_entry[]){{"account", integer(7)}}, 1), "Charge");
    ck_assert_int_eq(listed(charge, "", "seen").as.integer, 7);
    ck_assert_int_eq(listed(charge, "", "power").as.integer, 4);
    ck_assert_str_eq(listed(charge, "", "label").as.string, "plain");
    ck_assert_int_eq(get_integer(definition("bolt", "Charge"), "power"), 4);
    ck_assert_int_eq(listed(definition("bolt", "Charge"), "", "power").as.integer, 4);
    ck_assert_str_eq(listed(definition("bolt", "Charge"), "", "label").as.string, "plain");
    ck_assert_int_eq(listed(definition("bolt", NULL), "", "startSpeed").as.integer, 10);
    ck_assert_int_eq(listed(definition("bolt", NULL), "", "components").type, SALVO_TABLE);
    ck_assert_int_eq(listed(definition("bolt", NULL), "view", "tint").as.integer, 3);
}
END_TEST

START_TEST(a_wrong_subject_is_named) {
    salvo_value value, gun = {SALVO_STRING, .as.string = "gun"};
    OK(salvo_object_call(host.world, 0, "addWeapon", &gun, 1, &gun));
    salvo_id owners[] = {fire(NULL, 0), add_dummy(50), gun.as.object};
    for (size_t i = 0; i < 3; i++) {
        salvo_subject_def def = subject(owners[i], "Chrage");
        REFUSED(salvo_value_get(host.engine, &def, "power", &value), "no component 'Chrage'");
    }
    salvo_subject_def def = subject(0, "Charge");
    REFUSED(salvo_value_get(host.engine, &def, "power", &value), "only an object or a definition");
    def = definition("bolt", NULL);
    REFUSED(salvo_value_set(host.engine, &def, "startSpeed", number(1)), "only read");
    def.world = host.world;
    REFUSED(salvo_value_get(host.engine, &def, "name", &value), "either a kind and a name");
    REFUSED(salvo_value_get(host.engine, NULL, "name", &value), "subject must not be NULL");
    OK(salvo_projectile_destroy(host.world, owners[0]));
    def = subject(owners[0], "Charge");
    ASSERT_FAILS(&host, salvo_value_get(host.engine, &def, "power", &value), SALVO_ERROR_STALE_ID, "live");
}
END_TEST

static salvo_allocator counting;
static long allocations_left;

static void *refuse_in_time(void *context, void *block, size_t old_size, size_t new_size) {
    if (new_size > old_size && allocations_left >= 0 && allocations_left-- == 0) {
        allocations_left = 0;
        return NULL;
    }
    return counting.resize(context, block, old_size, new_size);
}

static salvo_status make_call(int which) {
    salvo_entry data[] = {{"account", integer(ACCOUNT)}};
    salvo_launch_def launch = launch_with(data, 1);
    salvo_subject_def shell = definition("shell", "GravityMovement");
    salvo_sweep_def sweep = salvo_sweep_def_default();
    const salvo_value *keys;
    const salvo_hit *hit;
    salvo_hits hits;
    salvo_prefab prefab = 0;
    size_t count;
    if (which == 0) return salvo_value_list(host.engine, &shell, "", &keys, NULL, &count);
    if (which == 1) return salvo_world_sweep_all(host.world, &sweep, &hits);
    if (which == 2) return salvo_world_sweep_many(host.world, &sweep, 1, &hit);
    if (which == 3) return salvo_world_overlap(host.world, NULL, &hits);
    salvo_status status = salvo_prefab_find(host.engine, "shell", &prefab);
    return status == SALVO_OK ? salvo_launch(host.world, prefab, &launch, NULL) : status;
}

START_TEST(a_lack_of_memory_is_reported_and_leaves_nothing_behind) {
    host_stop(&host);
    salvo_engine_def def = host_def(&host);
    counting = def.allocator;
    def.allocator.resize = refuse_in_time;
    allocations_left = -1;
    host_start(&host, &def, script);
    add_dummy(0);
    long allowed = 0;
    for (;; allowed++) {
        allocations_left = allowed;
        salvo_status status = make_call(_i);
        allocations_left = -1;
        if (status == SALVO_OK) break;
        ck_assert_msg(status == SALVO_ERROR_MEMORY, "%s", salvo_engine_error(host.engine));
        ck_assert_uint_eq(salvo_world_projectile_count(host.world), 0);
    }
    ck_assert_int_gt(allowed, 0);
    host_run(&host, 2, 0.1);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("host values");
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, launch_data_is_there_for_on_launch_through_a_rollback_and_a_save);
    tcase_add_test(tests, each_launch_has_its_own_data);
    tcase_add_test(tests, a_launch_can_have_both_data_and_a_weapon);
    tcase_add_test(tests, predictions_see_launch_data);
    tcase_add_test(tests, a_refused_launch_with_data_launches_nothing);
    tcase_add_test(tests, a_def_from_before_launch_data_has_none);
    tcase_add_test(tests, integers_are_exact_only_in_the_new_calls);
    tcase_add_test(tests, events_are_subjects_also_after_a_rollback);
    tcase_add_test(tests, only_an_exact_function_gets_integers);
    tcase_add_test(tests, a_components_field_changes_one_shot);
    tcase_add_test(tests, a_steerings_field_changes_the_flight);
    tcase_add_test(tests, reading_a_component_changes_no_state);
    tcase_add_test(tests, keys_come_in_order_with_their_values);
    tcase_add_test(tests, a_listing_has_inherited_fields);
    tcase_add_test(tests, a_wrong_subject_is_named);
    tcase_add_loop_test(tests, a_lack_of_memory_is_reported_and_leaves_nothing_behind, 0, 5);
    suite_add_tcase(suite, tests);
    return suite;
}
