/* salvo.h, used as a game would. */
#include "host.h"

#include <math.h>

static const char shots[] =
    SCRIPT("salvo.projectile 'plain' { startSpeed = 10, view = { color = { 1, 0.5, 0 } } }"
           "salvo.projectile 'scripted' { startSpeed = 10,"
           "  add = function(self, p, n, options) p.data.sum = n + options.more[2] end }");

static salvo_value number(double value) {
    return (salvo_value){SALVO_NUMBER, .as.number = value};
}

static salvo_value text(const char *value) {
    return (salvo_value){SALVO_STRING, .as.string = value};
}

static salvo_id add_ball(struct host *host, double x, const char *team) {
    salvo_shape *ball = NULL;
    salvo_id id = 0;
    ASSERT_OK(host, salvo_shape_sphere(host->engine, 1, &ball));
    salvo_body_def def = salvo_body_def_default();
    def.shape = ball;
    def.position.x = x;
    def.health = 10;
    def.team = team;
    def.user_id = UINT64_MAX;
    ASSERT_OK(host, salvo_target_add(host->world, &def, &id));
    salvo_shape_release(ball);
    return id;
}

START_TEST(a_shot_is_reported_as_events_and_arrays) {
    struct host host = {0};
    host_start(&host, NULL, shots);
    salvo_id target = add_ball(&host, 6, NULL), shot = host_launch(&host, "plain");
    host_run(&host, 1, 0.25);
    const salvo_projectile_arrays *arrays = NULL;
    ASSERT_OK(&host, salvo_world_projectiles(host.world, &arrays));
    ck_assert(arrays->count == 1 && arrays->ids[0] == shot);
    ck_assert_float_eq_tol(arrays->positions[0], 2.5F, 1e-6F);
    ck_assert_str_eq(salvo_prefab_name(host.engine, arrays->prefabs[0]), "plain");

    host_run(&host, 1, 1);
    salvo_events events = salvo_world_events(host.world);
    ck_assert_uint_eq(events.count, 3);
    const salvo_event *hit = salvo_event_at(events, 0);
    ck_assert_str_eq(salvo_event_type_name(hit->type), "collision");
    ck_assert(hit->projectile == shot && hit->body == target && hit->body_user_id == UINT64_MAX);
    ck_assert_double_eq_tol(hit->time, 0.5, 1e-4);

    /* No script ever held this projectile, so its handle is made from the events. */
    salvo_value value;
    ASSERT_OK(&host, salvo_event_get(host.world, 2, "projectile.position.x", &value));
    ck_assert_double_eq_tol(value.as.number, 5, 1e-3);
    ASSERT_OK(&host, salvo_event_get(host.world, 2, "projectile.prefab.name", &value));
    ck_assert_str_eq(value.as.string, "plain");
    const char *json = NULL;
    ASSERT_OK(&host, salvo_event_json(host.world, 2, &json));
    ASSERT_HAS(json, "\"prefab\":\"plain\",\"reason\":\"exploded\"");
    ASSERT_FAILS(&host, salvo_event_json(host.world, 3, &json), SALVO_ERROR_ARGUMENT, "index");
    host_stop(&host);
}
END_TEST

START_TEST(a_prefab_without_callbacks_allocates_nothing) {
    struct host host = {0};
    host_start(&host, NULL, shots);
    add_ball(&host, 6, NULL);
    size_t before = 0;
    for (int round = 0; round < 40; round++) {
        if (round == 20) before = host.allocations;
        for (int i = 0; i < 50; i++)
            host_launch(&host, "plain");
        host_run(&host, 10, 0.1);
    }
    ck_assert_uint_eq(host.allocations, before);
    host_stop(&host);
}
END_TEST

START_TEST(a_stale_id_is_an_error_and_never_another_object) {
    struct host host = {0};
    host_start(&host, NULL, shots);
    salvo_id shot = host_launch(&host, "plain"), target = add_ball(&host, 6, NULL);
    ASSERT_OK(&host, salvo_projectile_destroy(host.world, shot));
    ASSERT_OK(&host, salvo_body_remove(host.world, target));
    host_run(&host, 1, 0);
    host_launch(&host, "plain");
    add_ball(&host, 6, NULL);
    uint64_t hash = salvo_world_hash(host.world);
    const salvo_id stale[] = {shot, target, 12345, UINT64_MAX};
    for (size_t i = 0; i < sizeof stale / sizeof *stale; i++) {
        const salvo_projectile_info *projectile;
        const salvo_body_info *body;
        salvo_value value;
        salvo_status statuses[] = {salvo_projectile_explode(host.world, stale[i]),
                                   salvo_projectile_read(host.world, stale[i], &projectile),
                                   salvo_body_read(host.world, stale[i], &body),
                                   salvo_body_remove(host.world, stale[i]),
                                   salvo_body_teleport(host.world, stale[i], (salvo_vec3){0}, NULL),
                                   salvo_target_damage(host.world, stale[i], NULL),
                                   salvo_object_get(host.world, stale[i], "alive", &value)};
        for (size_t call = 0; call < sizeof statuses / sizeof *statuses; call++)
            ck_assert_msg(statuses[call] == SALVO_ERROR_STALE_ID, "id %zu, call %zu", i, call);
    }
    ck_assert_uint_eq(salvo_world_hash(host.world), hash);
    host_stop(&host);
}
END_TEST

START_TEST(a_bad_argument_is_named) {
    struct host host = {0};
    host_start(&host, NULL, shots);
    salvo_prefab prefab = 0;
    salvo_shape *shape;
    salvo_launch_def def = salvo_launch_def_default(), zeroed = {0};
    def.position.y = NAN;
    ASSERT_FAILS(&host, salvo_prefab_find(host.engine, "plane", &prefab), SALVO_ERROR_ARGUMENT,
                 "did you mean 'plain'?");
    ASSERT_OK(&host, salvo_prefab_find(host.engine, "plain", &prefab));
    ASSERT_FAILS(&host, salvo_launch(host.world, prefab, &def, NULL), SALVO_ERROR_ARGUMENT, "position");
    ASSERT_FAILS(&host, salvo_launch(host.world, prefab, &zeroed, NULL), SALVO_ERROR_ARGUMENT, "_default()");
    ASSERT_FAILS(&host, salvo_launch(host.world, 99, NULL, NULL), SALVO_ERROR_ARGUMENT, "prefab");
    ASSERT_FAILS(&host, salvo_world_step(host.world, -1), SALVO_ERROR_ARGUMENT, "dt");
    ASSERT_FAILS(&host, salvo_load(host.engine, NULL), SALVO_ERROR_ARGUMENT, "path must not be NULL");
    ASSERT_FAILS(&host, salvo_load(host.engine, "none.lua"), SALVO_ERROR_FILE, "cannot read 'none.lua'");
    ASSERT_FAILS(&host, salvo_shape_load_mesh(host.engine, ".", &shape), SALVO_ERROR_FILE, "cannot read '.'");
    ASSERT_FAILS(&host, salvo_load_string(host.engine, "\nx(", "a.lua"), SALVO_ERROR_SCRIPT, "a.lua:2: ");
    ck_assert_int_eq(salvo_world_step(NULL, 1), SALVO_ERROR_ARGUMENT);
    ck_assert_uint_eq(salvo_world_projectile_count(host.world), 0);

    salvo_engine *other;
    salvo_engine_def engine_def = host_def(&host);
    engine_def.max_nesting = 0;
    ck_assert_int_eq(salvo_engine_create(&engine_def, &other), SALVO_ERROR_ARGUMENT);
    ASSERT_HAS(host.log, "max_nesting");
    host_stop(&host);
}
END_TEST

START_TEST(a_def_from_an_older_header_gets_defaults_for_the_rest) {
    struct host host = {0};
    host_start(&host, NULL, shots);
    salvo_launch_def def;
    memset(&def, 0xff, sizeof def);
    salvo_launch_def_init(&def, offsetof(salvo_launch_def, speed));
    ck_assert_uint_eq(def.user_id, UINT64_MAX);
    salvo_prefab prefab = 0;
    salvo_id id = 0;
    ASSERT_OK(&host, salvo_prefab_find(host.engine, "plain", &prefab));
    ASSERT_OK(&host, salvo_launch(host.world, prefab, &def, &id));
    ck_assert_double_eq(host_get(&host, id, "velocity.z").as.number, -10);
    ck_assert_double_eq(host_get(&host, id, "userId").as.number, 0);
    host_stop(&host);
}
END_TEST

START_TEST(queries_find_what_was_added) {
    struct host host = {0};
    host_start(&host, NULL, shots);
    salvo_id far = add_ball(&host, 9, "red"), near = add_ball(&host, 4, "blue"),
             asker = add_ball(&host, -5, "blue");
    salvo_sweep_def sweep = salvo_sweep_def_default();
    sweep.translation.x = 10;
    sweep.ignore = near;
    const salvo_hit *hit = NULL;
    ASSERT_OK(&host, salvo_world_sweep(host.world, &sweep, &hit));
    ck_assert(hit && hit->body == far);
    ck_assert_double_eq_tol(hit->fraction, 0.8, 1e-6);
    ASSERT_OK(&host, salvo_layer_mask(host.engine, "world", &sweep.mask));
    ASSERT_OK(&host, salvo_world_sweep(host.world, &sweep, &hit));
    ck_assert_ptr_null(hit);

    salvo_search_def search = salvo_search_def_default();
    search.radius = 20;
    const salvo_id *ids = NULL;
    size_t count = 0;
    ASSERT_OK(&host, salvo_world_find_targets(host.world, &search, &ids, &count));
    ck_assert(count == 3 && ids[0] == near && ids[1] == asker && ids[2] == far);
    search.enemies_of = asker;
    ASSERT_OK(&host, salvo_world_find_targets(host.world, &search, &ids, &count));
    ck_assert(count == 1 && ids[0] == far);
    host_stop(&host);
}
END_TEST

START_TEST(the_engine_frees_shapes_that_the_host_still_holds) {
    struct host host = {0};
    host_start(&host, NULL, NULL);
    salvo_shape *ball = NULL, *compound = NULL, *other = NULL;
    ASSERT_OK(&host, salvo_shape_sphere(host.engine, 1, &ball));
    ASSERT_OK(&host, salvo_shape_compound(host.engine, &(salvo_compound_part){.shape = ball}, 1, &compound));
    size_t before = host.bytes;
    for (int i = 0; i < 1000; i++) {
        ASSERT_OK(&host, salvo_shape_box(host.engine, (salvo_vec3){1, 1, 1}, &other));
        salvo_shape_release(other);
    }
    ck_assert_uint_lt(host.bytes, before + 2000);
    host_stop(&host);
}
END_TEST

START_TEST(values_reach_fields_methods_and_views) {
    struct host host = {0};
    host_start(&host, NULL, shots);
    salvo_id shot = host_launch(&host, "scripted"), target = add_ball(&host, 6, NULL);
    salvo_value value;
    ASSERT_OK(&host, salvo_definition_get(host.engine, "projectile", "plain", "view.color.2", &value));
    ck_assert_double_eq(value.as.number, 0.5);
    ASSERT_OK(&host, salvo_definition_get(host.engine, "projectile", "plain", "view.color", &value));
    ck_assert(value.type == SALVO_TABLE && value.as.number == 3);
    ASSERT_OK(&host, salvo_definition_get(host.engine, "projectile", "plain", "view.none.deeper", &value));
    ck_assert_int_eq(value.type, SALVO_NIL);

    const salvo_entry list[] = {{NULL, number(1)}, {NULL, number(40)}};
    const salvo_entry options = {"more", {SALVO_ENTRIES, .as.entries = {list, 2}}};
    const salvo_value arguments[] = {text("add"), number(2), {SALVO_ENTRIES, .as.entries = {&options, 1}}};
    ASSERT_OK(&host, salvo_object_call(host.world, shot, "sendMessage", arguments, 3, NULL));
    ck_assert_double_eq(host_get(&host, shot, "data.sum").as.number, 42);
    ASSERT_OK(&host, salvo_object_call(host.world, shot, "setAim",
                                       &(salvo_value){SALVO_OBJECT, .as.object = target}, 1, NULL));
    ck_assert_uint_eq(host_get(&host, shot, "aim").as.object, target);
    ASSERT_OK(&host, salvo_object_set(host.world, 0, "data.level", text("docks")));
    ck_assert_str_eq(host_get(&host, shot, "world.data.level").as.string, "docks");

    ASSERT_FAILS(&host, salvo_object_set(host.world, shot, "age", number(1)), SALVO_ERROR_ARGUMENT,
                 "read-only");
    ASSERT_FAILS(&host, salvo_object_set(host.world, shot, "data.a.b", number(1)), SALVO_ERROR_ARGUMENT,
                 "runs into nil");
    ASSERT_FAILS(&host, salvo_object_call(host.world, shot, "explod", NULL, 0, NULL), SALVO_ERROR_ARGUMENT,
                 "did you mean 'explode'?");
    host_stop(&host);
}
END_TEST

static const char *call_back_in(void *context, const salvo_value *arguments, size_t count,
                                salvo_value *result) {
    struct host *host = context;
    if (count != 1 || arguments[0].type != SALVO_OBJECT) return "it takes a projectile";
    ASSERT_FAILS(host, salvo_world_step(host->world, 1), SALVO_ERROR_STATE, "inside");
    ASSERT_FAILS(host, salvo_world_destroy(host->world), SALVO_ERROR_STATE, "inside");
    ASSERT_FAILS(host, salvo_engine_destroy(host->engine), SALVO_ERROR_STATE, "inside");
    ASSERT_FAILS(host, salvo_load_string(host->engine, "error 'no'", "no.lua"), SALVO_ERROR_SCRIPT,
                 "no.lua:1: no");
    ASSERT_OK(host, salvo_reload(host->engine, NULL));
    ASSERT_OK(host, salvo_projectile_destroy(host->world, arguments[0].as.object));
    *result = (salvo_value){SALVO_OBJECT, .as.object = host_launch(host, "child")};
    return NULL;
}

START_TEST(a_host_function_can_call_back_in) {
    struct host host = {0};
    host_start(
        &host, NULL,
        SCRIPT(
            "salvo.projectile 'child' { onLaunch = function(_, p) p.data.mark = 'born' end }"
            "salvo.projectile 'parent' { onUpdate = function(_, p) print(salvo.host.split(p).data.mark) end }"
            "\nsalvo.projectile 'wrong' { onLaunch = function() salvo.host.split(1) end }"));
    ASSERT_OK(&host, salvo_register_function(host.engine, "split", call_back_in, &host));
    host_launch(&host, "parent");
    host_run(&host, 2, 0.1);
    ck_assert_str_eq(host.log, "born");
    ck_assert_uint_eq(salvo_world_projectile_count(host.world), 1);
    host_launch(&host, "wrong");
    host_launch(&host, "wrong");
    ASSERT_HAS(host.log, "game.lua:2: salvo.host.split: it takes a projectile");
    ck_assert(host.error_count == 1 && salvo_engine_unhandled_errors(host.engine) == 2);
    host_stop(&host);
}
END_TEST

static bool sweep_and_call_back(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit) {
    struct host *host = context;
    (void)sweep;
    (void)hit;
    ASSERT_FAILS(host, salvo_launch(host->world, 1, NULL, NULL), SALVO_ERROR_STATE, "sweep or track");
    host->error_count++;
    return false;
}

static void destroy_after_step(void *context, salvo_world *world) {
    struct host *host = context;
    ASSERT_FAILS(host, salvo_world_destroy(world), SALVO_ERROR_STATE, "inside");
    ASSERT_FAILS(host, salvo_world_step(world, 1), SALVO_ERROR_STATE, "inside");
    host_launch(host, "plain");
}

START_TEST(other_host_callbacks_work_or_get_a_clear_error) {
    struct host host = {0};
    salvo_engine_def def = host_def(&host);
    def.after_step = destroy_after_step;
    def.after_step_context = &host;
    host_start(&host, &def, shots);
    salvo_world_def world_def = salvo_world_def_default();
    world_def.sweep = sweep_and_call_back;
    world_def.context = &host;
    ASSERT_OK(&host, salvo_world_destroy(host.world));
    ASSERT_OK(&host, salvo_world_create(host.engine, &world_def, &host.world));
    host_run(&host, 2, 0.1);
    ck_assert(salvo_world_projectile_count(host.world) == 2 && host.error_count > 0);
    host_stop(&host);
}
END_TEST

START_TEST(a_script_that_hoards_memory_is_one_error) {
    struct host host = {0};
    salvo_engine_def def = host_def(&host);
    def.max_script_bytes = 8 << 20;
    host_start(
        &host, &def,
        SCRIPT(
            "salvo.projectile 'sound' { onUpdate = function(self) self.ticks = (self.ticks or 0) + 1 end }\n"
            "salvo.projectile 'greedy' { onUpdate = function()"
            "  local kept = {} for i = 1, 100 do kept[i] = ('x'):rep(1e6) .. i end end }"));
    host_launch(&host, "greedy");
    salvo_id sound = host_launch(&host, "sound");
    host_run(&host, 10, 0.1);
    ck_assert_uint_eq(host.error_count, 1);
    ASSERT_HAS(host.log, "game.lua:2: out of memory");
    ck_assert_double_eq_tol(host_get(&host, sound, "position.x").as.number, 20, 1e-3);
    ASSERT_FAILS(&host, salvo_load_string(host.engine, "local s = ('x'):rep(2e7)", "big.lua"),
                 SALVO_ERROR_MEMORY, "max_script_bytes");
    host_stop(&host);
}
END_TEST

/* With the smaller budget, the collection that looks for room is itself enough to end the callback. */
START_TEST(a_slow_leak_in_self_starves_nobody_else) {
    struct host host = {0};
    salvo_engine_def def = host_def(&host);
    def.max_script_bytes = 4 << 20;
    if (_i) def.callback_budget = 100000;
    host_start(&host, &def,
               SCRIPT("salvo.projectile 'sound' { onUpdate = function(_, p) p.data.last = p.position end }\n"
                      "salvo.projectile 'leaky' { onUpdate = function(self)"
                      "  for _ = 1, 2000 do self.chain = { self.chain } end end }"));
    host_launch(&host, "leaky");
    salvo_id sound = host_launch(&host, "sound");
    host_run(&host, 50, 0.1);
    ck_assert_uint_eq(host.error_count, 1);
    ASSERT_HAS(host.log, "game.lua:2: out of memory");
    ck_assert_double_eq_tol(host_get(&host, sound, "data.last.x").as.number, 100, 1e-3);
    host_stop(&host);
}
END_TEST

START_TEST(a_scene_runs_its_functions_and_fails_with_its_setup) {
    struct host host = {0};
    host_start(&host, NULL,
               SCRIPT("salvo.scene 'good' { setup = function(self) self.steps = 0 end,"
                      "  onUpdate = function(self) self.steps = self.steps + 1 end,"
                      "  onFinish = function(self) print(self.steps) end }\n"
                      "salvo.scene 'bad' { setup = function() error 'no level' end }"));
    salvo_world *world;
    ASSERT_FAILS(&host, salvo_scene_start(host.engine, "bad", &world), SALVO_ERROR_SCRIPT,
                 "game.lua:2: no level");
    ck_assert_ptr_null(world);
    ASSERT_OK(&host, salvo_scene_start(host.engine, "good", &host.world));
    host_run(&host, 3, 0.1);
    ASSERT_OK(&host, salvo_scene_finish(host.world));
    ck_assert_str_eq(host.log, "3");
    host_stop(&host);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("api");
    TCase *tests = tcase_create("api");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, a_shot_is_reported_as_events_and_arrays);
    tcase_add_test(tests, a_prefab_without_callbacks_allocates_nothing);
    tcase_add_test(tests, a_stale_id_is_an_error_and_never_another_object);
    tcase_add_test(tests, a_bad_argument_is_named);
    tcase_add_test(tests, a_def_from_an_older_header_gets_defaults_for_the_rest);
    tcase_add_test(tests, queries_find_what_was_added);
    tcase_add_test(tests, the_engine_frees_shapes_that_the_host_still_holds);
    tcase_add_test(tests, values_reach_fields_methods_and_views);
    tcase_add_test(tests, a_host_function_can_call_back_in);
    tcase_add_test(tests, other_host_callbacks_work_or_get_a_clear_error);
    tcase_add_test(tests, a_script_that_hoards_memory_is_one_error);
    tcase_add_loop_test(tests, a_slow_leak_in_self_starves_nobody_else, 0, 2);
    tcase_add_test(tests, a_scene_runs_its_functions_and_fails_with_its_setup);
    suite_add_tcase(suite, tests);
    return suite;
}
