/* Events' keys, and the lists of a replay, through salvo.h. */
#include "host.h"
#include "script/world/script_world.h"

static const char source[] =
    SCRIPT("salvo.projectile 'dart' { startSpeed = 20, maxLifeTime = 0.25,\n"
           "  onLaunch = function(_, p) p.world:emit('whoosh' .. p.userId, { pitch = p.userId }) end }\n"
           "salvo.projectile 'knock' { maxLifeTime = 0.01,\n"
           "  onLaunch = function(_, p) p.world:emit('knock', nil, { key = -7 }) end }\n");

static struct host host;
static salvo_snapshot *start;

#define OK(call) ASSERT_OK(&host, call)

static void set_up(void) {
    start = NULL;
    host_start(&host, NULL, source);
}

static void tear_down(void) {
    host_stop(&host);
}

static void throw_dart(uint64_t player) {
    salvo_prefab prefab;
    salvo_launch_def def = salvo_launch_def_default();
    def.user_id = player;
    OK(salvo_prefab_find(host.engine, "dart", &prefab));
    OK(salvo_launch(host.world, prefab, &def, NULL));
}

static const salvo_replay *ask(void) {
    const salvo_replay *replay;
    OK(salvo_world_replay_events(host.world, &replay));
    return replay;
}

/* Player 1 was thought to throw beside player 2, but it was player 3. */
static void mispredict(void) {
    OK(salvo_world_snapshot(host.world, &start));
    throw_dart(1);
    throw_dart(2);
    host_run(&host, 6, 0.1);
    OK(salvo_world_restore(host.world, start));
    throw_dart(2);
    throw_dart(3);
    host_run(&host, 6, 0.1);
}

static void assert_whole_throw(salvo_events events, uint64_t player, const char *sound) {
    ck_assert_uint_eq(events.count, 3);
    ck_assert_int_eq(salvo_event_at(events, 0)->type, SALVO_EVENT_LAUNCH);
    ck_assert_uint_eq(salvo_event_at(events, 0)->projectile_user_id, player);
    ck_assert_str_eq(salvo_event_at(events, 1)->name, sound);
    ck_assert_str_eq(salvo_event_at(events, 2)->name, "expired");
    salvo_value pitch;
    const char *json;
    OK(salvo_replay_event_get(host.world, salvo_event_at(events, 1), "data.pitch", &pitch));
    ck_assert_double_eq(pitch.as.number, (double)player);
    OK(salvo_replay_event_json(host.world, salvo_event_at(events, 1), &json));
    ASSERT_HAS(json, sound);
    ASSERT_HAS(json, "\"data\":{\"pitch\":");
}

START_TEST(lists_whole_events) {
    mispredict();
    ck_assert(salvo_world_is_replaying(host.world));
    const salvo_replay *replay = ask();
    salvo_snapshot_destroy(start);
    lua_gc(host.engine->L, LUA_GCCOLLECT);
    ck_assert(replay->is_complete);
    assert_whole_throw(replay->cancelled, 1, "whoosh1");
    assert_whole_throw(replay->added, 3, "whoosh3");
    replay = ask();
    ck_assert_uint_eq(replay->cancelled.count + replay->added.count, 0);
}
END_TEST

START_TEST(refuses_an_event_that_is_not_listed) {
    mispredict();
    const salvo_event *listed = salvo_event_at(ask()->added, 0), copy = *listed;
    const char *json;
    ASSERT_FAILS(&host, salvo_replay_event_json(host.world, &copy, &json), SALVO_ERROR_ARGUMENT,
                 "must point");
    ASSERT_FAILS(&host, salvo_replay_event_json(host.world, NULL, &json), SALVO_ERROR_ARGUMENT, "must point");
    host_run(&host, 1, 0.1);
    ASSERT_FAILS(&host, salvo_replay_event_json(host.world, listed, &json), SALVO_ERROR_ARGUMENT,
                 "must point");
    ASSERT_FAILS(&host, salvo_world_replay_events(host.world, NULL), SALVO_ERROR_ARGUMENT, "replay");
}
END_TEST

START_TEST(has_a_scripts_own_integer) {
    host_launch(&host, "knock");
    host_run(&host, 1, 0.1);
    ck_assert_uint_eq(salvo_event_at(salvo_world_events(host.world), 1)->key, (uint64_t)-7);
}
END_TEST

static void throw_for(int steps, salvo_snapshot **ring, int ring_size) {
    for (int step = 0; step < steps; step++) {
        if (ring) OK(salvo_world_snapshot(host.world, &ring[step % ring_size]));
        throw_dart(1);
        host_run(&host, 1, 0.1);
    }
}

START_TEST(keeps_history_only_for_live_snapshots) {
    enum {
        RING = 8,
        EVENTS_A_STEP = 3
    };
    const struct replay_history *history = &host.world->replay;
    throw_for(50, NULL, 0);
    ck_assert_uint_eq(history->entries.capacity, 0);
    salvo_snapshot *ring[RING] = {0};
    throw_for(1000, ring, RING);
    ck_assert_uint_ge(history->entries.count, (size_t)RING * EVENTS_A_STEP);
    ck_assert_uint_le(history->entries.capacity, 256);
    for (int i = 0; i < RING; i++)
        salvo_snapshot_destroy(ring[i]);
    throw_for(1, NULL, 0);
    ck_assert_uint_eq(history->entries.capacity, 0);
}
END_TEST

START_TEST(sees_nothing_of_a_suspended_replay) {
    salvo_snapshot *present = NULL;
    mispredict();
    replay_suspend(host.world);
    OK(salvo_world_snapshot(host.world, &present));
    OK(salvo_world_restore(host.world, start));
    throw_dart(4);
    host_run(&host, 9, 0.1);
    OK(salvo_world_restore(host.world, present));
    replay_resume(host.world);
    const salvo_replay *replay = ask();
    ck_assert(replay->is_complete);
    assert_whole_throw(replay->cancelled, 1, "whoosh1");
    assert_whole_throw(replay->added, 3, "whoosh3");
    host_run(&host, 1, 0.1);
    ck_assert(!salvo_world_is_replaying(host.world));
}
END_TEST

static salvo_allocator plain;
static int allowed = -1;

static void *refuse_once(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    if (new_size > old_size && allowed >= 0 && allowed-- == 0) return NULL;
    return plain.resize(plain.context, block, old_size, new_size);
}

START_TEST(owns_up_to_what_a_lack_of_memory_lost) {
    int incomplete = 0;
    for (int refusal = 0; allowed < 0; refusal++) {
        salvo_engine_def def = host_def(&host);
        plain = def.allocator;
        def.allocator.resize = refuse_once;
        host_start(&host, &def, source);
        start = NULL;
        OK(salvo_world_snapshot(host.world, &start));
        throw_dart(1);
        allowed = refusal;
        salvo_status status = salvo_world_step(host.world, 0.1);
        int left = allowed;
        allowed = -1;
        OK(salvo_world_restore(host.world, start));
        host_run(&host, 1, 0.1);
        const salvo_replay *replay = ask();
        if (status == SALVO_OK && replay->is_complete) ck_assert_uint_eq(replay->cancelled.count, 2);
        incomplete += !replay->is_complete;
        host_stop(&host);
        allowed = left;
    }
    allowed = -1;
    ck_assert_int_gt(incomplete, 0);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("replay events");
    TCase *lists = tcase_create("lists"), *memory = tcase_create("memory");
    tcase_add_checked_fixture(lists, set_up, tear_down);
    tcase_add_test(lists, lists_whole_events);
    tcase_add_test(lists, refuses_an_event_that_is_not_listed);
    tcase_add_test(lists, has_a_scripts_own_integer);
    tcase_add_test(lists, keeps_history_only_for_live_snapshots);
    tcase_add_test(lists, sees_nothing_of_a_suspended_replay);
    tcase_add_test(memory, owns_up_to_what_a_lack_of_memory_lost);
    tcase_set_timeout(lists, 60);
    tcase_set_timeout(memory, 120);
    suite_add_tcase(suite, lists);
    suite_add_tcase(suite, memory);
    return suite;
}
