#include "script/state/sync_test.h"

#include "script/state/restore.h"
#include "script/state/state_diff.h"
#include "script/state/state_hash.h"
#include "sim/store/check.h"

struct tick {
    double dt;
    uint64_t hash;      /* At its end. */
    bool follows_input; /* It did not start from where the last one ended. */
};

/* A userdata, whose user values are the snapshots. Its ring has a place more than the ticks that are played
 * again, for the one that is about to be taken. */
struct sync_test {
    uint32_t places, first, count;
    uint64_t revision, failures; /* The engine's and the world's, when the last tick began. */
    bool is_away;                /* The world is not at its present. */
    salvo_status status;         /* Of recording the last tick's end. */
    struct tick ring[];
};

enum moment {
    START,
    END
};

enum {
    REPLAYED = 1,
    FIRST_RECORDED
};

static uint32_t place_of(const struct sync_test *test, uint32_t tick) {
    return (test->first + tick) % test->places;
}

static int slot_of(const struct sync_test *test, uint32_t tick, enum moment moment) {
    return FIRST_RECORDED + 2 * (int)place_of(test, tick) + (int)moment;
}

static struct snapshot_at push_snapshot(lua_State *L, salvo_world *world, int slot) {
    luaL_checkstack(L, CALL_STACK_SLOTS, NULL);
    script_world_push_field(L, world, WORLD_SYNC_TEST);
    if (lua_getiuservalue(L, -1, slot) == LUA_TNIL) {
        lua_pop(L, 1);
        snapshot_new(L, world);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, -3, slot);
    }
    lua_replace(L, -2);
    return (struct snapshot_at){L, gc_resource_test(L, -1, &snapshot_class), lua_gettop(L)};
}

static salvo_status take(lua_State *L, salvo_world *world, int slot, uint64_t *hash) {
    struct snapshot_at at = push_snapshot(L, world, slot);
    TRY(snapshot_take(L, world, at.snapshot, at.index));
    TRY(snapshot_hash(L, at.snapshot, at.index, hash));
    lua_settop(L, at.index - 1);
    return SALVO_OK;
}

static salvo_status go_to(lua_State *L, salvo_world *world, int slot) {
    struct snapshot_at at = push_snapshot(L, world, slot);
    TRY(snapshot_restore(L, world, at.snapshot, at.index));
    lua_settop(L, at.index - 1);
    return SALVO_OK;
}

static salvo_status compare(lua_State *L, salvo_world *world, uint32_t tick, uint32_t replayed) {
    const struct sync_test *test = world->sync_test;
    uint64_t hash = 0;
    TRY(take(L, world, REPLAYED, &hash));
    if (hash == test->ring[place_of(test, tick)].hash) return SALVO_OK;
    struct snapshot_at first = push_snapshot(L, world, slot_of(test, tick, END));
    struct text text;
    TRY(snapshot_diff(first, push_snapshot(L, world, REPLAYED), &text));
    return error_set(
        &world->engine->catalog.error, SALVO_ERROR_STATE,
        "sync test: at %.6g s, a replay of %u tick%s differs from the first run: %s. Does a script "
        "keep state in a file's locals?",
        world_time(world->sim), replayed, replayed == 1 ? "" : "s", text.characters);
}

static void make_ring(lua_State *L, salvo_world *world) {
    uint32_t places = world->sync_test_ticks + 1;
    script_world_push(L, world);
    struct sync_test *test =
        lua_newuserdatauv(L, sizeof *test + places * sizeof *test->ring, REPLAYED + 2 * (int)places);
    *test = (struct sync_test){.places = places};
    lua_setiuservalue(L, -2, WORLD_SYNC_TEST);
    world->sync_test = test;
}

/* Each tick is the last of some replay, so comparing only there still finds the first difference. */
static salvo_status replay(lua_State *L, void *context) {
    salvo_world *world = context;
    if (!world->sync_test) make_ring(L, world);
    struct sync_test *test = world->sync_test;
    /* Other scripts give other results, and an error is told of only once. */
    if (test->revision != world->engine->revision || test->failures != world->failures) test->count = 0;

    uint64_t hash = 0;
    TRY(take(L, world, slot_of(test, test->count, START), &hash));
    test->ring[place_of(test, test->count)].follows_input =
        test->count > 0 && hash != test->ring[place_of(test, test->count - 1)].hash;
    for (uint32_t tick = 0, start = 0; tick < test->count; tick++) {
        test->is_away = true;
        if (tick == start) TRY(go_to(L, world, slot_of(test, tick, START)));
        TRY(script_world_step_with(world, test->ring[place_of(test, tick)].dt, NULL));
        if (tick + 1 < test->count && !test->ring[place_of(test, tick + 1)].follows_input) continue;
        TRY(compare(L, world, tick, tick + 1 - start));
        start = tick + 1;
    }
    return SALVO_OK;
}

/* The replay's own end would do, but scripts and the host hold the first run's handles. */
static salvo_status come_back(lua_State *L, void *context) {
    salvo_world *world = context;
    return go_to(L, world, slot_of(world->sync_test, world->sync_test->count, START));
}

static salvo_status run_unseen(salvo_world *world, protected_body *body) {
    salvo_engine *engine = world->engine;
    bool was_rehearsing = engine->is_rehearsing;
    uint64_t steps = world->steps;
    engine->is_rehearsing = true;
    replay_suspend(world);
    salvo_status status = call_from_host(engine, BUDGET_NONE, body, world);
    replay_resume(world);
    engine->is_rehearsing = was_rehearsing;
    world->steps = steps;
    return status;
}

static salvo_status check_recorded_ticks(salvo_world *world) {
    salvo_status status = run_unseen(world, replay);
    struct sync_test *test = world->sync_test;
    if (test && test->is_away) {
        test->is_away = false;
        salvo_status returned = run_unseen(world, come_back);
        if (returned != SALVO_OK) status = returned;
    }
    if (test && status != SALVO_OK) test->count = 0;
    return status;
}

static salvo_status record_end(lua_State *L, void *context) {
    salvo_world *world = context;
    struct sync_test *test = world->sync_test;
    TRY(take(L, world, slot_of(test, test->count, END), &test->ring[place_of(test, test->count)].hash));
    if (test->count + 1 < test->places)
        test->count++;
    else
        test->first = place_of(test, 1);
    return SALVO_OK;
}

/* What the host does in after_step is input, like what it does between steps. */
static void record_and_tell_host(salvo_world *world) {
    world->sync_test->status = run_unseen(world, record_end);
    script_world_tell_host(world);
}

salvo_status sync_test_step(salvo_world *world, double dt) {
    TRY(script_world_check_step(world, dt));
    TRY(check_recorded_ticks(world));
    struct sync_test *test = world->sync_test;
    test->ring[place_of(test, test->count)].dt = dt;
    test->revision = world->engine->revision;
    test->failures = world->failures;
    test->status = SALVO_OK;
    salvo_status status = script_world_step_with(world, dt, record_and_tell_host);
    if (status == SALVO_OK && test->status != SALVO_OK)
        status = error_out_of_memory(&world->engine->catalog.error);
    if (status != SALVO_OK) test->count = 0;
    return status;
}

static salvo_status drop_ring(lua_State *L, void *context) {
    salvo_world *world = context;
    script_world_push(L, world);
    lua_pushnil(L);
    lua_setiuservalue(L, -2, WORLD_SYNC_TEST);
    world->sync_test = NULL;
    return SALVO_OK;
}

salvo_status sync_test_set(salvo_world *world, uint32_t ticks) {
    struct error *error = &world->engine->catalog.error;
    TRY(check_range(error, "the sync test's ticks", ticks, 0, MAX_SYNC_TEST_TICKS));
    TRY(script_world_check_changeable(world));
    if (world->is_stepping || world_is_busy(world->sim))
        return error_set(error, SALVO_ERROR_STATE, "the sync test can be switched only between steps");
    if (world->sync_test) TRY(check_recorded_ticks(world));
    TRY(call_from_host(world->engine, BUDGET_NONE, drop_ring, world));
    world->sync_test_ticks = ticks;
    return SALVO_OK;
}
