/* Snapshots and saves, as a host in C uses them. */
#include "every_kind.h"

#include <stdlib.h>

static const char source[] =
    SCRIPT("salvo.projectile 'dart' { startSpeed = 8 }"
           "salvo.projectile 'spy' { onUpdate = function() salvo.host.meddle() end }");

static double x_of(struct host *host, salvo_id id) {
    const salvo_projectile_info *info = NULL;
    ASSERT_OK(host, salvo_projectile_read(host->world, id, &info));
    return info->position.x;
}

static void set_score(struct host *host, double score) {
    ASSERT_OK(host, salvo_object_set(host->world, 0, "data.score",
                                     (salvo_value){SALVO_NUMBER, .as.number = score}));
}

static salvo_snapshot *take(struct host *host) {
    salvo_snapshot *snapshot = NULL;
    ASSERT_OK(host, salvo_world_snapshot(host->world, &snapshot));
    return snapshot;
}

START_TEST(a_restore_goes_back_and_forward) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_id first = host_launch(&host, "dart");
    set_score(&host, 1);
    host_run(&host, 1, 0.25);
    salvo_snapshot *early = take(&host);
    salvo_id second = host_launch(&host, "dart");
    ASSERT_OK(&host, salvo_projectile_destroy(host.world, first));
    set_score(&host, 2);
    host_run(&host, 2, 0.25);
    salvo_snapshot *late = take(&host);
    const salvo_projectile_info *info = NULL;
    for (int round = 0; round < 2; round++) {
        ASSERT_OK(&host, salvo_world_restore(host.world, early));
        ck_assert(salvo_world_time(host.world) == 0.25 && x_of(&host, first) == 2);
        ck_assert(host_get(&host, 0, "data.score").as.number == 1);
        ck_assert_int_eq(salvo_projectile_read(host.world, second, &info), SALVO_ERROR_STALE_ID);
        ck_assert_uint_eq(salvo_world_events(host.world).count, 1);
        ck_assert_int_eq(salvo_event_at(salvo_world_events(host.world), 0)->type, SALVO_EVENT_LAUNCH);
        ASSERT_OK(&host, salvo_world_restore(host.world, late));
        ck_assert(salvo_world_time(host.world) == 0.75 && x_of(&host, second) == 4);
        ck_assert(host_get(&host, 0, "data.score").as.number == 2);
        ck_assert_int_eq(salvo_projectile_read(host.world, first, &info), SALVO_ERROR_STALE_ID);
    }
    host_stop(&host);
}
END_TEST

enum {
    HISTORY = 8,
    DELAY = 5,
    TICKS = 60
};

/* The game's input is one bit: whether to throw a dart. */
static void play_tick(struct host *host, bool input) {
    if (input) host_launch(host, "dart");
    host_run(host, 1, 1.0 / 16);
}

/* docs/saves.md shows this loop. The input of a tick is guessed to be false, and is known DELAY ticks later.
 */
START_TEST(a_rollback_loop_ends_where_a_game_without_lag_does) {
    bool truth[TICKS] = {[3] = true, [4] = true, [20] = true, [41] = true}, inputs[TICKS] = {0};
    struct host lagging = {0}, prompt = {0}, *game = &lagging;
    every_kind_start(&lagging, NULL);
    every_kind_start(&prompt, NULL);
    salvo_world *world = lagging.world;

    salvo_snapshot *history[HISTORY] = {0};
    for (int now = 0; now < TICKS; now++) {
        int from = now, late = now - DELAY;
        if (late >= 0 && inputs[late] != truth[late]) { /* The guess was wrong. */
            inputs[late] = truth[late];
            from = late;
            ASSERT_OK(game, salvo_world_restore(world, history[from % HISTORY]));
        }
        for (int tick = from; tick <= now; tick++) {
            ASSERT_OK(game, salvo_world_snapshot(world, &history[tick % HISTORY]));
            play_tick(game, inputs[tick]);
        }
    }

    for (int tick = 0; tick < TICKS; tick++)
        play_tick(&prompt, truth[tick]);
    const char *difference = NULL;
    ASSERT_OK(game, salvo_snapshot_diff(take(&lagging), take(&prompt), &difference));
    ck_assert_msg(!difference, "%s", difference);
    ck_assert_uint_eq(state_hash_of(world), state_hash_of(prompt.world));
    host_stop(&lagging);
    host_stop(&prompt);
}
END_TEST

START_TEST(reusing_a_snapshot_or_destroying_it_keeps_memory_level) {
    struct host host = {0};
    every_kind_start(&host, NULL);
    salvo_snapshot *snapshot = take(&host), *same = snapshot;
    ck_assert_uint_gt(salvo_snapshot_size(snapshot), 0);
    size_t allocations = host.allocations, bytes = host.bytes;
    for (int round = 0; round < 100; round++)
        ASSERT_OK(&host, salvo_world_snapshot(host.world, &snapshot));
    ck_assert_ptr_eq(snapshot, same);
    ck_assert_uint_lt(host.allocations - allocations, 10);
    for (int round = 0; round < 1000; round++)
        salvo_snapshot_destroy(take(&host));
    ck_assert_uint_lt(host.bytes, bytes + 100 * salvo_snapshot_size(snapshot));
    host_stop(&host);
}
END_TEST

START_TEST(an_unreported_error_outlasts_a_restore_and_takes_its_time) {
    struct host host = {0};
    host_start(&host, NULL, SCRIPT("salvo.projectile 'dud' { onLaunch = function() error 'fizzle' end }"));
    host_run(&host, 1, 0.25);
    salvo_snapshot *early = take(&host);
    host_run(&host, 1, 1);
    host_launch(&host, "dud");
    ASSERT_OK(&host, salvo_world_restore(host.world, early));
    host_run(&host, 1, 0.25);
    salvo_events events = salvo_world_events(host.world);
    ck_assert_uint_eq(events.count, 1);
    ck_assert(salvo_event_at(events, 0)->type == SALVO_EVENT_ERROR &&
              salvo_event_at(events, 0)->time == 0.25);
    ASSERT_HAS(salvo_event_at(events, 0)->name, "fizzle");
    host_stop(&host);
}
END_TEST

START_TEST(the_hash_and_the_diff_see_data) {
    struct host host = {0};
    host_start(&host, NULL, source);
    set_score(&host, 1);
    salvo_snapshot *before = take(&host);
    uint64_t plain = salvo_world_hash(host.world), whole = state_hash_of(host.world);
    set_score(&host, 2.5);
    ck_assert(plain == salvo_world_hash(host.world) && whole != state_hash_of(host.world));
    const char *text = NULL;
    ASSERT_OK(&host, salvo_snapshot_diff(before, take(&host), &text));
    ck_assert_ptr_nonnull(text);
    ASSERT_HAS(text, "data.score");
    ASSERT_HAS(text, "2.5");
    ASSERT_OK(&host, salvo_snapshot_diff(before, before, &text));
    ck_assert_ptr_null(text);
    host_stop(&host);
}
END_TEST

START_TEST(a_snapshot_outlives_its_world) {
    struct host host = {0};
    every_kind_start(&host, NULL);
    uint64_t expected = state_hash_of(host.world), hash = 0;
    salvo_snapshot *snapshot = take(&host);
    ASSERT_OK(&host, salvo_world_destroy(host.world));
    ASSERT_OK(&host, salvo_load_string(host.engine, "for i = 1, 200000 do local _ = { i } end", "litter"));
    ASSERT_OK(&host, salvo_world_create(host.engine, NULL, &host.world));
    ASSERT_FAILS(&host, salvo_world_restore(host.world, snapshot), SALVO_ERROR_ARGUMENT, "another world");
    ASSERT_FAILS(&host, salvo_world_snapshot(host.world, &snapshot), SALVO_ERROR_ARGUMENT, "another world");
    ASSERT_OK(&host, salvo_snapshot_hash(snapshot, &hash));
    ck_assert_uint_eq(hash, expected);
    salvo_snapshot_destroy(snapshot);
    host_stop(&host);
}
END_TEST

START_TEST(bad_arguments_are_named) {
    struct host host = {0};
    host_start(&host, NULL, source);
    salvo_snapshot *snapshot = take(&host);
    salvo_world *loaded = host.world;
    const void *bytes = NULL;
    const char *text = NULL;
    size_t size = 0;
    uint64_t hash = 0;
    ASSERT_FAILS(&host, salvo_world_snapshot(host.world, NULL), SALVO_ERROR_ARGUMENT, "snapshot");
    ASSERT_FAILS(&host, salvo_world_restore(host.world, NULL), SALVO_ERROR_ARGUMENT, "snapshot");
    ASSERT_FAILS(&host, salvo_snapshot_hash(snapshot, NULL), SALVO_ERROR_ARGUMENT, "hash");
    ASSERT_FAILS(&host, salvo_snapshot_diff(snapshot, NULL, &text), SALVO_ERROR_ARGUMENT, "second");
    ASSERT_FAILS(&host, salvo_snapshot_diff(snapshot, snapshot, NULL), SALVO_ERROR_ARGUMENT, "text");
    ASSERT_FAILS(&host, salvo_world_save(host.world, NULL, NULL, &size), SALVO_ERROR_ARGUMENT, "bytes");
    ASSERT_FAILS(&host, salvo_world_save(host.world, NULL, &bytes, NULL), SALVO_ERROR_ARGUMENT, "size");
    ASSERT_FAILS(&host, salvo_world_load(host.engine, NULL, 1, NULL, &loaded), SALVO_ERROR_ARGUMENT, "bytes");
    ck_assert_ptr_null(loaded);
    salvo_save_def def = salvo_save_def_default();
    def.shape_count = 1;
    ASSERT_FAILS(&host, salvo_world_save(host.world, &def, &bytes, &size), SALVO_ERROR_ARGUMENT, "shapes");
    ck_assert_int_eq(salvo_world_snapshot(NULL, &snapshot), SALVO_ERROR_ARGUMENT);
    ck_assert_int_eq(salvo_snapshot_hash(NULL, &hash), SALVO_ERROR_ARGUMENT);
    ck_assert_int_eq(salvo_snapshot_diff(NULL, snapshot, &text), SALVO_ERROR_ARGUMENT);
    ck_assert_int_eq(salvo_world_load(NULL, "", 0, NULL, &loaded), SALVO_ERROR_ARGUMENT);
    ck_assert_uint_eq(salvo_snapshot_size(NULL), 0);
    salvo_snapshot_destroy(NULL);
    host_stop(&host);
}
END_TEST

struct meddler {
    struct host host;
    salvo_snapshot *snapshot;
    int refusals;
};

static const char *meddle(void *context, const salvo_value *arguments, size_t count, salvo_value *result) {
    struct meddler *meddler = context;
    salvo_world *world = meddler->host.world;
    const void *bytes = NULL;
    (void)arguments, (void)result;
    meddler->refusals += salvo_world_snapshot(world, &meddler->snapshot) == SALVO_ERROR_STATE;
    meddler->refusals += salvo_world_restore(world, meddler->snapshot) == SALVO_ERROR_STATE;
    meddler->refusals += salvo_world_save(world, NULL, &bytes, &count) == SALVO_ERROR_STATE;
    return NULL;
}

START_TEST(they_are_refused_inside_a_step) {
    struct meddler meddler = {0};
    struct host *host = &meddler.host;
    host_start(host, NULL, source);
    ASSERT_OK(host, salvo_register_function(host->engine, "meddle", meddle, &meddler));
    meddler.snapshot = take(host);
    host_launch(host, "spy");
    host_run(host, 1, 0.25);
    ck_assert_int_eq(meddler.refusals, 3);
    ASSERT_OK(host, salvo_world_restore(host->world, meddler.snapshot));
    ck_assert_uint_eq(salvo_world_projectile_count(host->world), 0);
    host_stop(host);
}
END_TEST

START_TEST(a_save_goes_on_in_another_engine) {
    struct host first = {0}, second = {0};
    every_kind_start(&first, NULL);
    host_start(&second, NULL, SCRIPT("salvo.projectile 'earlier' { collisionMask = { 'other' } }"));
    size_t size = 0;
    uint8_t *bytes = save_of(first.world, &size);
    ck_assert_int_ne(salvo_world_load(second.engine, bytes, size, NULL, &second.world), SALVO_OK);
    ASSERT_HAS(salvo_engine_error(second.engine), "is not defined");
    ASSERT_OK(&second, salvo_load(second.engine, EVERY_KIND_SCRIPT));
    ASSERT_OK(&second, salvo_world_load(second.engine, bytes, size, NULL, &second.world));
    free(bytes);
    for (int tick = 0; tick < 40; tick++) {
        ck_assert_uint_eq(state_hash_of(first.world), state_hash_of(second.world));
        host_run(&first, 1, 1.0 / 16);
        host_run(&second, 1, 1.0 / 16);
    }
    ASSERT_OK(&second, salvo_world_destroy(second.world));
    host_stop(&first);
    host_stop(&second);
}
END_TEST

static bool sweep_nothing(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit) {
    (void)sweep, (void)hit;
    ++*(int *)context;
    return false;
}

START_TEST(a_load_asks_for_what_the_save_only_names) {
    static const float vertices[] = {4, -9, -9, 4, -9, 9, 4, 9, 0};
    struct host host = {0};
    int old_sweeps = 0, new_sweeps = 0;
    host_start(&host, NULL, source);
    salvo_world_def settings = salvo_world_def_default();
    settings.sweep = sweep_nothing;
    settings.context = &old_sweeps;
    ASSERT_OK(&host, salvo_world_create(host.engine, &settings, &host.world));
    salvo_shape *walls[2];
    for (int i = 0; i < 2; i++)
        ASSERT_OK(&host, salvo_shape_mesh(host.engine, vertices, 3, (uint32_t[]){0, 1, 2}, 1, &walls[i]));
    salvo_body_def body = salvo_body_def_default();
    body.shape = walls[0];
    ASSERT_OK(&host, salvo_collider_add(host.world, &body, NULL));
    host_launch(&host, "dart");

    salvo_save_def saving = salvo_save_def_default();
    saving.shapes = (const salvo_shape *[]){walls[0]};
    saving.shape_count = 1;
    const void *bytes = NULL;
    size_t size = 0;
    ASSERT_OK(&host, salvo_world_save(host.world, &saving, &bytes, &size));
    salvo_load_def loading = salvo_load_def_default();
    ASSERT_FAILS(&host, salvo_world_load(host.engine, bytes, size, &loading, &host.world),
                 SALVO_ERROR_ARGUMENT, "sweep");
    loading.sweep = sweep_nothing;
    loading.context = &new_sweeps;
    ck_assert_int_ne(salvo_world_load(host.engine, bytes, size, &loading, &host.world), SALVO_OK);
    ASSERT_HAS(salvo_engine_error(host.engine), "shape");
    loading.shapes = (const salvo_shape *[]){walls[1]};
    loading.shape_count = 1;
    ASSERT_OK(&host, salvo_world_load(host.engine, bytes, size, &loading, &host.world));
    salvo_shape_release(walls[0]);
    salvo_shape_release(walls[1]);
    host_run(&host, 1, 0.45);
    ck_assert_uint_eq(salvo_world_projectile_count(host.world), 1);
    host_run(&host, 1, 0.1);
    ck_assert(salvo_world_projectile_count(host.world) == 0 && old_sweeps == 0 && new_sweeps > 0);
    host_stop(&host);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("snapshots");
    TCase *tests = tcase_create("from C");
    tcase_add_test(tests, a_restore_goes_back_and_forward);
    tcase_add_test(tests, a_rollback_loop_ends_where_a_game_without_lag_does);
    tcase_add_test(tests, reusing_a_snapshot_or_destroying_it_keeps_memory_level);
    tcase_add_test(tests, an_unreported_error_outlasts_a_restore_and_takes_its_time);
    tcase_add_test(tests, the_hash_and_the_diff_see_data);
    tcase_add_test(tests, a_snapshot_outlives_its_world);
    tcase_add_test(tests, bad_arguments_are_named);
    tcase_add_test(tests, they_are_refused_inside_a_step);
    tcase_add_test(tests, a_save_goes_on_in_another_engine);
    tcase_add_test(tests, a_load_asks_for_what_the_save_only_names);
    suite_add_tcase(suite, tests);
    return suite;
}
