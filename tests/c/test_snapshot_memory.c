/* Memory runs out at each allocation in turn of a snapshot, restore, hash, diff, save and load. The call must
 * succeed or say so, the world must be wholly as it was or wholly restored, and nothing may leak. The process
 * forks at the allocation. Without SALVO_FULL, a long call has only a sample of its allocations tried. */
#include "bare_world.h"
#include "every_kind.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    salvo_allocator host;
    bool is_armed, is_trial;
    size_t allocations, refusals_left, trials, failures;
} memory;

/* Lua collects and tries again when it is refused, so a trial refuses once, twice or until the call ends. */
static void fork_trials(void) {
    static const size_t refusals[] = {1, 2, SIZE_MAX};
    size_t number = ++memory.allocations;
    for (size_t kind = 0; kind < 3 && !memory.is_trial; kind++) {
        if (!runs_in_full() && (number % 3 != kind || (number > 24 && number % 16 != 0))) continue;
        pid_t child = fork();
        int status = 1;
        memory.is_trial = child == 0;
        memory.refusals_left = child == 0 ? refusals[kind] : 0;
        memory.trials++;
        if (child != 0) memory.failures += child < 0 || waitpid(child, &status, 0) < 0 || status != 0;
    }
}

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    if (new_size > old_size && memory.is_armed) {
        if (!memory.is_trial) fork_trials();
        if (memory.refusals_left > 0 && memory.refusals_left--) return NULL;
    }
    return memory.host.resize(memory.host.context, block, old_size, new_size);
}

static struct {
    struct host host;
    salvo_snapshot *early, *late, *made;
    uint64_t early_hash, late_hash, next_hash; /* At 1 s, at 3 s, and a step after 1 s. */
    uint8_t *save;                             /* Of 1 s. */
    size_t size;
} game;

/* Check's own assertions cannot report from a forked trial. */
static void require(bool holds, const char *what) {
    if (holds) return;
    (void)fprintf(stderr, "allocation %zu: %s: %s\n", memory.allocations, what,
                  salvo_engine_error(game.host.engine));
    _exit(EXIT_FAILURE);
}

static uint64_t hash_of(salvo_snapshot *snapshot) {
    uint64_t hash = 0;
    require(salvo_snapshot_hash(snapshot, &hash) == SALVO_OK, "hashing afterwards");
    return hash;
}

static uint64_t present_hash(salvo_world *world) {
    salvo_snapshot *snapshot = NULL;
    require(salvo_world_snapshot(world, &snapshot) == SALVO_OK, "a snapshot afterwards");
    return hash_of(snapshot);
}

static void require_early(salvo_world *world) {
    require(present_hash(world) == game.early_hash, "it is the earlier world");
    require(salvo_world_step(world, 1) == SALVO_OK && present_hash(world) == game.next_hash, "it goes on");
}

/* Ends the refusals. If the call failed, the world must not have changed. */
static bool succeeded(salvo_status status) {
    memory.is_armed = false;
    require(status == SALVO_OK || (memory.is_trial && status == SALVO_ERROR_MEMORY), "the status");
    require(status == SALVO_OK || present_hash(game.host.world) == game.late_hash, "the world is untouched");
    return status == SALVO_OK;
}

static void take(void) {
    bool is_new = !game.made;
    if (!succeeded(salvo_world_snapshot(game.host.world, &game.made))) {
        require(is_new ? !game.made : salvo_world_restore(game.host.world, game.made) == SALVO_ERROR_STATE,
                "no half is left");
        require(salvo_world_snapshot(game.host.world, &game.made) == SALVO_OK, "a second try");
    }
    require(hash_of(game.made) == game.late_hash, "the snapshot is whole");
}

static void retake(void) {
    game.made = game.early;
    take();
}

static void restore(void) {
    if (!succeeded(salvo_world_restore(game.host.world, game.early)))
        require(salvo_world_restore(game.host.world, game.early) == SALVO_OK, "a second try");
    require_early(game.host.world);
}

static void hash(void) {
    uint64_t value = 0;
    require(!succeeded(salvo_snapshot_hash(game.early, &value)) || value == game.early_hash, "the hash");
    require(hash_of(game.early) == game.early_hash, "a second hash");
}

static void diff(void) {
    const char *text = NULL;
    require(!succeeded(salvo_snapshot_diff(game.early, game.late, &text)) ||
                (text && strstr(text, "data.score")),
            "the text");
}

static void save(void) {
    const void *bytes = NULL;
    size_t size = 0;
    salvo_world *world = NULL;
    if (!succeeded(salvo_world_save(game.host.world, NULL, &bytes, &size))) return;
    require(salvo_world_load(game.host.engine, bytes, size, NULL, &world) == SALVO_OK &&
                present_hash(world) == game.late_hash,
            "the save is whole");
}

static void load(void) {
    salvo_world *world = NULL;
    if (!succeeded(salvo_world_load(game.host.engine, game.save, game.size, NULL, &world)))
        require(!world && salvo_world_load(game.host.engine, game.save, game.size, NULL, &world) == SALVO_OK,
                "a second try");
    require_early(world);
}

static void (*const calls[])(void) = {take, retake, restore, hash, diff, save, load};

static void set_up(bool differs_only_in_data) {
    struct host *host = &game.host;
    salvo_engine_def def = host_def(host);
    memory.host = def.allocator;
    def.allocator.resize = resize;
    every_kind_start(host, &def);
    game.save = save_of(host->world, &game.size);
    game.early_hash = state_hash_of(host->world);
    ASSERT_OK(host, salvo_world_snapshot(host->world, &game.early));
    host_run(host, 1, 1);
    game.next_hash = state_hash_of(host->world);
    /* More than the snapshot has room for. */
    for (int dart = 0; dart < 300; dart++)
        host_launch(host, "dart");
    host_run(host, 1, 1);
    if (differs_only_in_data) ASSERT_OK(host, salvo_world_restore(host->world, game.early));
    ASSERT_OK(host,
              salvo_object_set(host->world, 0, "data.score", (salvo_value){SALVO_NUMBER, .as.number = 1}));
    game.late_hash = state_hash_of(host->world);
    ASSERT_OK(host, salvo_world_snapshot(host->world, &game.late));
}

START_TEST(any_allocation_may_fail) {
    set_up(calls[_i] == diff);
    memory.is_armed = true;
    calls[_i]();
    free(game.save);
    require(game.host.error_count == 0, game.host.log);
    require(salvo_engine_destroy(game.host.engine) == SALVO_OK, "destroying the engine");
    game.host.engine = NULL;
    require(game.host.bytes == 0, "a leak");
    if (memory.is_trial) _exit(EXIT_SUCCESS);
    if (runs_in_full())
        printf("call %d: %zu trials over %zu allocations\n", _i, memory.trials, memory.allocations);
    ck_assert_uint_gt(memory.trials, 0);
    ck_assert_uint_eq(memory.failures, 0);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("snapshots without memory");
    TCase *tests = tcase_create("each in turn");
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, sizeof calls / sizeof *calls);
    suite_add_tcase(suite, tests);
    return suite;
}
