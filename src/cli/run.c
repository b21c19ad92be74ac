/* `salvo run FILE` runs a script, and then steps the scene that it defined. */
#include "base/system.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/models.h"
#include "cli/options.h"
#include "cli/profile.h"
#include "cli/tally.h"
#include "cli/watch.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define DEFAULT_SECONDS 10.0
#define DEFAULT_RATE 60.0
#define MAX_SECONDS 1e9
#define MAX_THREADS 256
#define MAX_SYNC_TICKS 600
/* Less than this is left over only by rounding, as in 0.1 * 30, and is not worth a step. */
#define NEGLIGIBLE_STEPS 1e-6

struct run {
    const char *path;
    double seconds, rate; /* NaN if not given. */
    uint64_t seed, threads, sync_ticks;
    bool is_portable;
    bool json, string_ids, keys, watches, profiles, traces;

    salvo_engine *engine;
    salvo_world *scene_world;
    struct console console;
    struct tally tally;
    struct profile profile;
    struct watch watch;
    int trace_depth;
    bool failed;
};

static bool succeeded(struct run *run, salvo_status status) {
    if (status == SALVO_OK) return true;
    console_log(&run->console, SALVO_LOG_ERROR, salvo_engine_error(run->engine));
    run->failed = true;
    return false;
}

static void print_events(struct run *run, salvo_world *world) {
    size_t count = salvo_world_events(world).count;
    if (count == 0) return;
    console_clear_progress(&run->console);
    for (size_t index = 0; index < count; index++) {
        const char *json;
        if (succeeded(run, salvo_event_json(world, index, &json))) puts(json);
    }
    /* A reader sees each step as it ends, and an interrupt between steps cuts no line short. */
    fflush(stdout);
}

static void after_step(void *context, salvo_world *world) {
    struct run *run = context;
    tally_add_step(&run->tally, world);
    if (run->json) print_events(run, world);
    console_show_progress(&run->console, world,
                          world == run->scene_world && isfinite(run->seconds) ? run->seconds : 0);
}

static void trace(struct run *run, const salvo_callback_info *info) {
    run->trace_depth += info->has_returned ? -1 : 1;
    if (info->has_returned) return;
    FILE *stream = run->console.text;
    console_clear_progress(&run->console);
    fprintf(stream, "%10.6f %*s%s", salvo_world_time(info->world), 2 * run->trace_depth - 1, "", info->kind);
    if (info->definition) fprintf(stream, " %s", info->definition);
    if (info->object) fprintf(stream, " %" PRIu64, info->object);
    fprintf(stream, ": %s%s%s\n", info->component ? info->component : "", info->component ? ":" : "",
            info->callback);
}

/* A prediction's ghost would bury the trace in messages that no real projectile got. */
static void observe_callback(void *context, const salvo_callback_info *info) {
    struct run *run = context;
    if (run->traces && !info->predicting) trace(run, info);
    if (run->profiles) profile_observe(&run->profile, info, console_seconds(&run->console));
}

static bool take_seconds_from_scene(struct run *run, const char *scene) {
    salvo_value value;
    if (!succeeded(run, salvo_definition_get(run->engine, "scene", scene, "seconds", &value))) return false;
    if (value.type == SALVO_NIL) {
        run->seconds = DEFAULT_SECONDS;
    } else if (value.type == SALVO_NUMBER && value.as.number >= 0 && value.as.number <= MAX_SECONDS) {
        run->seconds = value.as.number;
    } else {
        fprintf(stderr, "%s: scene '%s': seconds must be a number from 0 to %.15g\n", run->path, scene,
                MAX_SECONDS);
        run->failed = true;
        return false;
    }
    return true;
}

/* The last step is cut short if the time is not a whole number of steps. */
static bool step_scene(struct run *run) {
    double steps = run->seconds * run->rate;
    for (uint64_t done = 0; steps - (double)done > NEGLIGIBLE_STEPS && !ferror(stdout); done++) {
        double left = steps - (double)done;
        double dt = (left < 1 - NEGLIGIBLE_STEPS ? left : 1) / run->rate;
        if (run->watches && !watch_wait_until(&run->watch, salvo_world_time(run->scene_world) + dt)) break;
        if (!succeeded(run, salvo_world_step(run->scene_world, dt))) return false;
    }
    return true;
}

static bool play_scene(struct run *run, const char *scene) {
    if (isnan(run->rate)) run->rate = DEFAULT_RATE;
    if (run->watches) run->watch = watch_scripts(run->engine, &run->console);
    if (run->watches && isnan(run->seconds)) run->seconds = INFINITY;
    if (isnan(run->seconds) && !take_seconds_from_scene(run, scene)) return false;
    return succeeded(run, salvo_scene_start(run->engine, scene, &run->scene_world)) && step_scene(run) &&
           succeeded(run, salvo_world_sync_test(run->scene_world, 0)) &&
           succeeded(run, salvo_scene_finish(run->scene_world));
}

static void run_script(struct run *run, const char *const *arguments, size_t argument_count) {
    if (!succeeded(run, salvo_run_file(run->engine, run->path, arguments, argument_count))) return;
    const char *scene = salvo_main_scene(run->engine);
    if (scene && !play_scene(run, scene)) return;
    if (!scene && !(isnan(run->seconds) && isnan(run->rate)))
        console_log(&run->console, SALVO_LOG_WARNING,
                    "the file defines no scene, so --seconds and --rate have no effect");
    if (!scene && run->watches)
        console_log(&run->console, SALVO_LOG_WARNING,
                    "the file defines no scene, so there is nothing to watch");
    console_clear_progress(&run->console);
    tally_print(&run->tally, run->engine, console_seconds(&run->console), run->console.text);
}

static enum exit_status run_in_new_engine(struct run *run, const struct operands *operands) {
    run->console = console_open(run->json ? stderr : stdout);
    salvo_engine_def def = salvo_engine_def_default();
    def.seed = run->seed;
    def.force_portable = run->is_portable;
    def.json_string_ids = run->string_ids;
    def.json_keys = run->keys;
    def.thread_count = (uint32_t)run->threads;
    def.sync_test_ticks = (uint32_t)run->sync_ticks;
    def.import_mesh = models_import;
    def.log = console_log;
    def.log_context = &run->console;
    def.after_step = after_step;
    def.after_step_context = run;
    def.observe_callback = run->profiles || run->traces ? observe_callback : NULL;
    def.observe_callback_context = run;
    salvo_status status = salvo_engine_create(&def, &run->engine);
    if (status != SALVO_OK) {
        fprintf(stderr, "salvo: cannot start the engine: %s\n", salvo_status_text(status));
        return STATUS_FAILURE;
    }
    run_script(run, (const char *const *)operands->rest, operands->rest_count);
    if (run->profiles) profile_finish(&run->profile, run->console.text);
    bool failed = run->failed || run->watch.is_broken || salvo_engine_unhandled_errors(run->engine) > 0;
    salvo_engine_destroy(run->engine);
    return failed ? STATUS_FAILURE : STATUS_SUCCESS;
}

/* Naming a file that is not there is wrong usage, unlike a script that fails to open one. */
static enum exit_status check_operands(const struct operands *operands) {
    if (operands->count == 0) return usage_error(&run_command, "which Lua file should it run?");
    if (operands->count > 1)
        return usage_error(&run_command, "unexpected '%s'; the script's own arguments go after '--'",
                           operands->items[1]);
    const char *path = operands->items[0];
    struct file_facts file;
    int reason = system_check_readable(path);
    if (!reason) reason = system_path_facts(path, &file);
    if (reason) return usage_error(&run_command, "cannot read '%s': %s", path, strerror(reason));
    if (file.is_folder) return usage_error(&run_command, "'%s' is a folder, not a Lua file", path);
    return STATUS_SUCCESS;
}

static enum exit_status run_main(int count, char **arguments) {
    struct run run = {.seconds = NAN, .rate = NAN, .threads = 1};
    const struct option options[] = {
        {"--seconds", "S", "Step the scene for this long. [its `seconds`, or 10]", .number = &run.seconds,
         .maximum = MAX_SECONDS},
        {"--rate", "HZ", "Steps a second. [60]", .number = &run.rate, .minimum = 0.001, .maximum = 1e6},
        {"--seed", "N", "The seed of worlds that name none, and of math.random. [0]", .integer = &run.seed},
        {"--json", NULL, "Write events to stdout as JSON lines, and the rest to stderr.", .flag = &run.json},
        {"--string-ids", NULL, "With --json, write ids as strings, which no reader rounds.",
         .flag = &run.string_ids},
        {"--keys", NULL, "With --json, write each event's key, which a replay keeps.", .flag = &run.keys},
        {"--watch", NULL, "Play in real time until interrupted, and reload scripts as they are saved.",
         .flag = &run.watches},
        {"--profile", NULL, "End with the Lua time and calls of each definition and callback.",
         .flag = &run.profiles},
        {"--trace", NULL, "Show each message that a script gets.", .flag = &run.traces},
        {"--sync-test", "N", "Roll back N ticks on every tick, and stop at the first difference.",
         .integer = &run.sync_ticks},
        {"--threads", "N", "Share large steps between this many threads. [1]", .integer = &run.threads},
        {"--portable", NULL, "Leave AVX2 unused. The results are the same.", .flag = &run.is_portable},
        {0},
    };
    struct operands operands;
    enum exit_status status;
    if (!options_parse(&run_command, options, count, arguments, &operands, &status)) return status;
    status = check_operands(&operands);
    if (status != STATUS_SUCCESS) return status;
    if (run.threads < 1 || run.threads > MAX_THREADS)
        return usage_error(&run_command, "--threads must be from 1 to %d", MAX_THREADS);
    if (run.sync_ticks > MAX_SYNC_TICKS)
        return usage_error(&run_command, "--sync-test must be at most %d", MAX_SYNC_TICKS);
    if (run.string_ids && !run.json) return usage_error(&run_command, "--string-ids needs --json");
    if (run.keys && !run.json) return usage_error(&run_command, "--keys needs --json");
    run.path = operands.items[0];
    return run_in_new_engine(&run, &operands);
}

const struct command run_command = {
    .name = "run",
    .operands = "FILE [-- ARGUMENT...]",
    .summary = "Run a Lua file, then step the scene that it defines.",
    .run = run_main,
};
