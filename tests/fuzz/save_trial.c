#include "save_trial.h"

#include "script/state/save_header.h"
#include "script/world/script_world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void insist(const struct save_trial *trial, bool condition, const char *what) {
    if (condition) return;
    (void)fprintf(stderr, "It is not true that %s. The last error: %s\n", what,
                  salvo_engine_error(trial->engine));
    abort();
}

static void *count_and_resize(void *context, void *block, size_t old_size, size_t new_size) {
    struct save_trial *trial = context;
    trial->bytes_held += new_size - old_size;
    if (trial->bytes_held > trial->most_held) trial->most_held = trial->bytes_held;
    return trial->resize(block, old_size, new_size);
}

static void ignore_text(void *context, salvo_log_level level, const char *text) {
    (void)context, (void)level, (void)text;
}

void save_trial_start(struct save_trial *trial) {
    salvo_engine_def def = salvo_engine_def_default();
    def.allocator = (salvo_allocator){count_and_resize, trial};
    def.log = ignore_text;
    def.callback_budget = 50000;
    def.load_budget = 5000000;
    def.max_script_bytes = SAVE_TRIAL_LIMIT;
    insist(trial,
           salvo_engine_create(&def, &trial->engine) == SALVO_OK &&
               salvo_load(trial->engine, SAVE_TRIAL_SCRIPT) == SALVO_OK,
           "the game loads, from the top of the repository");
}

const uint8_t *save_trial_sample(struct save_trial *trial, int ticks, size_t *size) {
    salvo_world *world = NULL;
    const void *bytes = NULL;
    insist(trial, salvo_scene_start(trial->engine, "everything", &world) == SALVO_OK, "the scene starts");
    for (; ticks > 0; ticks--)
        insist(trial, salvo_world_step(world, 1.0 / 16) == SALVO_OK, "the scene steps");
    insist(trial,
           salvo_world_save(world, NULL, &bytes, size) == SALVO_OK && salvo_world_destroy(world) == SALVO_OK,
           "the scene saves");
    return bytes;
}

static void look_at(salvo_world *world) {
    const salvo_projectile_arrays *arrays = NULL;
    const char *json = NULL;
    for (size_t i = 0; i < salvo_world_events(world).count && i < 16; i++)
        (void)salvo_event_json(world, i, &json);
    (void)salvo_world_projectiles(world, &arrays);
    (void)salvo_world_hash(world);
}

/* Damaged script state may make any of these calls fail, but none may crash. */
static void play(const struct save_trial *trial, salvo_world *world) {
    salvo_snapshot *before = NULL, *after = NULL;
    const void *bytes = NULL;
    const char *text = NULL;
    size_t size = 0;
    look_at(world);
    bool has_snapshot = salvo_world_snapshot(world, &before) == SALVO_OK;
    /* The save's own limit is all that ends a loop of timers. */
    int steps = world_settings(world->sim)->max_event_chain <= 1000 ? 3 : 0;
    for (int step = 0; step < steps; step++) {
        (void)salvo_world_step(world, step == 0 ? 1.0 / 60 : 0.75);
        look_at(world);
    }
    (void)salvo_world_save(world, NULL, &bytes, &size);
    if (has_snapshot && salvo_world_restore(world, before) == SALVO_OK &&
        salvo_world_snapshot(world, &after) == SALVO_OK)
        (void)salvo_snapshot_diff(before, after, &text);
    salvo_snapshot_destroy(before);
    salvo_snapshot_destroy(after);
    insist(trial, salvo_world_destroy(world) == SALVO_OK, "a loaded world can be destroyed");
}

bool save_trial_run(struct save_trial *trial, const uint8_t *bytes, size_t size) {
    uint8_t *repaired = malloc(size + (size == 0));
    if (!repaired) abort();
    memcpy(repaired, bytes, size);
    if (size >= SAVE_HEADER_SIZE) save_header_write(repaired, size);
    salvo_world *world = NULL;
    size_t before = trial->most_held = trial->bytes_held;
    salvo_status status = salvo_world_load(trial->engine, repaired, size, NULL, &world);
    free(repaired);
    insist(trial, trial->most_held - before <= 4 * (size_t)SAVE_TRIAL_LIMIT, "a load stays within its limit");
    insist(trial, (status == SALVO_OK) == (world != NULL), "a load gives a world or fails");
    insist(trial, world || salvo_engine_error(trial->engine)[0], "a refusal has a reason");
    if (world) play(trial, world);
    return status == SALVO_OK;
}

void save_trial_finish(struct save_trial *trial) {
    insist(trial, salvo_engine_destroy(trial->engine) == SALVO_OK, "the engine can be destroyed");
    trial->engine = NULL;
    insist(trial, trial->bytes_held == 0, "everything is freed");
}
