/* Reloading one script of many with projectiles in flight, and polling when nothing has changed. */
#include "bench.h"
#include "measure.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct project {
    char folder[512];
    size_t file_count;
    int version;
    salvo_engine *engine;
    salvo_world *world;
};

static void script_path(const struct project *project, size_t index, char *path, size_t size) {
    snprintf(path, size, "%s/shot%zu.lua", project->folder, index);
}

static void write_script(const struct project *project, size_t index) {
    char path[600];
    script_path(project, index, path, sizeof path);
    FILE *file = fopen(path, "w");
    if (!file) fail("cannot write %s", path);
    fprintf(file,
            "local salvo = require 'salvo'\n"
            "local Charge = salvo.component 'Charge%zu' { damage = salvo.field { default = 10, min = 0 } }\n"
            "function Charge:onCollision(p, hit) if hit.target then hit.target:damage(self.damage) end end\n"
            "salvo.projectile 'shot%zu' { maxLifeTime = false, components = {\n"
            "  salvo.GravityMovement { gravity = %d }, salvo.TimedFuse { delay = 1e6 }, Charge {} } }\n",
            index, index, project->version % 10);
    fclose(file);
}

static struct tick poll_expecting(const struct project *project, size_t expected) {
    size_t changed;
    require_ok(project->engine, salvo_reload(project->engine, &changed));
    if (changed != expected) fail("a reload found %zu changed files instead of %zu", changed, expected);
    return (struct tick){.items = 1};
}

static struct tick poll_unchanged(void *state) {
    return poll_expecting(state, 0);
}

static struct tick save_and_reload(void *state) {
    struct project *project = state;
    project->version++;
    write_script(project, 0);
    return poll_expecting(project, 1);
}

/* Every projectile is of the prefab that is reloaded, which is the worst case. */
static void start_project(struct project *project, size_t projectile_count) {
    const char *temporary = getenv("TMPDIR");
    snprintf(project->folder, sizeof project->folder, "%s/salvo-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(project->folder)) fail("cannot make %s", project->folder);
    for (size_t index = 0; index < project->file_count; index++)
        write_script(project, index);
    /* A file that was written a moment ago is read at each poll, in case its time is too coarse to tell. */
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    salvo_engine *engine = project->engine = start_engine("");
    salvo_prefab prefab;
    require_ok(engine, salvo_load(engine, project->folder));
    require_ok(engine, salvo_world_create(engine, NULL, &project->world));
    require_ok(engine, salvo_prefab_find(engine, "shot0", &prefab));
    for (size_t i = 0; i < projectile_count; i++)
        require_ok(engine, salvo_launch(project->world, prefab, NULL, NULL));
    require_ok(engine, salvo_world_step(project->world, 1.0 / 60));
}

static void remove_project(const struct project *project) {
    salvo_engine_destroy(project->engine);
    for (size_t index = 0; index < project->file_count; index++) {
        char path[600];
        script_path(project, index, path, sizeof path);
        unlink(path);
    }
    rmdir(project->folder);
}

void bench_reload(const struct settings *settings, struct report *report) {
    struct project project = {.file_count = settings->quick ? 5 : 200};
    size_t projectile_count = settings->quick ? 100 : 100000;
    start_project(&project, projectile_count);
    printf("\nreload: %zu files, and %zu projectiles of the prefab that changes\n", project.file_count,
           projectile_count);
    struct method methods[] = {
        {.name = "poll", .state = &project, .tick = poll_unchanged, .ticks_per_round = 20},
        {.name = "reload", .state = &project, .tick = save_and_reload, .ticks_per_round = 3}};
    measure(methods, 2, settings->rounds);
    methods_print(methods, 2, "call");
    report->invalid |= salvo_world_projectile_count(project.world) != projectile_count;
    report_add(report, methods[0].median_tick, AT_MOST, 1, " ms", "reload: a poll with nothing changed");
    report_add(report, methods[1].median_tick, AT_MOST, 16, " ms", "reload: one file changed");
    methods_destroy(methods, 2);
    remove_project(&project);
}
