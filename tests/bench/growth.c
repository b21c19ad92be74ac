/* Each case of growth.lua at a size and at ten times that, which should cost about ten times as much. */
#include "bench.h"
#include "report.h"

#include <stdio.h>
#include <time.h>

#define SCRIPT "tests/bench/growth.lua"
/* A tree is a level deeper, and the larger size has outgrown a cache. A square law gives 100. */
#define MOST_GROWTH 20

struct run {
    char name[64];
    double size, started, milliseconds;
};

static double cpu_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static const char *start(void *context, const salvo_value *arguments, size_t count, salvo_value *result) {
    struct run *run = context;
    (void)result;
    if (count != 2) return "start takes a name and a size";
    snprintf(run->name, sizeof run->name, "%s", arguments[0].as.string);
    run->size = arguments[1].as.number;
    run->started = cpu_milliseconds();
    return NULL;
}

static const char *stop(void *context, const salvo_value *arguments, size_t count, salvo_value *result) {
    struct run *run = context;
    (void)arguments, (void)count, (void)result;
    run->milliseconds = cpu_milliseconds() - run->started;
    return NULL;
}

/* Past the last case, the size is 0. */
static struct run run_case(int number, int percent) {
    char texts[2][16];
    snprintf(texts[0], sizeof texts[0], "%d", number);
    snprintf(texts[1], sizeof texts[1], "%d", percent);
    struct run run = {.size = 0};
    salvo_engine *engine = start_engine("");
    require_ok(engine, salvo_register_function(engine, "start", start, &run));
    require_ok(engine, salvo_register_function(engine, "stop", stop, &run));
    require_ok(engine, salvo_run_file(engine, SCRIPT, (const char *const[]){texts[0], texts[1]}, 2));
    salvo_engine_destroy(engine);
    return run;
}

void bench_growth(const struct settings *settings, struct report *report) {
    int percent = settings->quick ? 10 : 100;
    printf("\ngrowth: the best of three runs at each size\n");
    for (int number = 1;; number++) {
        struct run best[2];
        for (int round = 0; round < (settings->quick ? 2 : 6); round++) {
            struct run run = run_case(number, round % 2 ? 10 * percent : percent);
            if (run.size == 0) return;
            if (round < 2 || run.milliseconds < best[round % 2].milliseconds) best[round % 2] = run;
        }
        printf("  %-40s %6.0f: %8.2f ms  %7.0f: %8.2f ms\n", best[0].name, best[0].size, best[0].milliseconds,
               best[1].size, best[1].milliseconds);
        report_add(report, best[1].milliseconds / best[0].milliseconds, AT_MOST, MOST_GROWTH, "x",
                   "growth: %s", best[0].name);
    }
}
