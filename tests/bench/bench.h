/* What every benchmark shares. To add one, define its function in its own file and list it in main.c. */
#ifndef SALVO_BENCH_BENCH_H
#define SALVO_BENCH_BENCH_H

#include "salvo.h"

struct settings {
    const char *level_path;   /* An OBJ for the indoor scene, or NULL. */
    const char *terrain_path; /* An OBJ for the match scene, or NULL. */
    const char *plot_path;    /* Where to draw cost against count, or NULL. */
    const char *release_path; /* The shared library of 0.1.0, or NULL. */
    size_t rounds;
    bool salvo_only; /* Leaves the peers out, for a profiler. */
    bool quick;      /* Too small to time: it shows that the benchmark works. */
};

struct report;

typedef void benchmark_function(const struct settings *settings, struct report *report);

benchmark_function bench_arena, bench_walled, bench_indoor, bench_sniper;
benchmark_function bench_weapons, bench_match, bench_rollback, bench_history;
benchmark_function bench_million, bench_memory;
benchmark_function bench_reload, bench_start;
benchmark_function bench_swarm, bench_aim;
benchmark_function bench_mesh_build, bench_rays, bench_survivors;
benchmark_function bench_scripted, bench_hell, bench_homing;
benchmark_function bench_zones;
benchmark_function bench_growth;
benchmark_function bench_upgrades;
benchmark_function bench_churn, bench_hitscan;

void bench_curve(const struct settings *settings);

/* A benchmark has no use for a failure, so each of these ends the program on one. */
void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
void require_ok(const salvo_engine *engine, salvo_status status);
/* Zeroed. */
void *allocate(size_t count, size_t size);
/* An engine with `source` loaded, in which a script error is fatal. */
salvo_engine *start_engine(const char *source);
salvo_engine *start_engine_from(salvo_engine_def def, const char *source);

#endif
