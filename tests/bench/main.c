#include "bench.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct benchmark {
    const char *name;
    benchmark_function *run;
} benchmarks[] = {
    {"arena", bench_arena},     {"walled", bench_walled},   {"indoor", bench_indoor},
    {"sniper", bench_sniper},   {"million", bench_million}, {"memory", bench_memory},
    {"mesh", bench_mesh_build}, {"rays", bench_rays},       {"survivors", bench_survivors},
    {"swarm", bench_swarm},     {"aim", bench_aim},         {"scripted", bench_scripted},
    {"reload", bench_reload},   {"start", bench_start},     {"weapons", bench_weapons},
    {"growth", bench_growth},   {"match", bench_match},     {"rollback", bench_rollback},
    {"history", bench_history}, {"zones", bench_zones},     {"upgrades", bench_upgrades},
    {"churn", bench_churn},     {"hitscan", bench_hitscan}, {"hell", bench_hell},
    {"homing", bench_homing},
};

#define BENCHMARK_COUNT (sizeof benchmarks / sizeof benchmarks[0])
#define MAX_ROUNDS 10000

static int print_usage(FILE *stream, int status) {
    fputs("Usage: bench [OPTION...] [NAME...]\n"
          "  --level FILE   an OBJ for indoor [$SALVO_DATA/meshes/dungeon.obj, or generated rooms]\n"
          "  --plot FILE    instead, draw cost against the number of projectiles as an SVG\n"
          "  --release FILE the shared library of 0.1.0, which start is measured against\n"
          "  --rounds N     interleaved rounds, up to 10000 [9]\n"
          "  --salvo-only   leave the peers out, for profiling\n"
          "  --quick        a small run that checks the benchmark and times nothing of use\n"
          "Names [all]:",
          stream);
    for (size_t index = 0; index < BENCHMARK_COUNT; index++)
        fprintf(stream, " %s", benchmarks[index].name);
    fputc('\n', stream);
    return status;
}

static bool choose(bool *chosen, const char *name) {
    for (size_t index = 0; index < BENCHMARK_COUNT; index++)
        if (strcmp(benchmarks[index].name, name) == 0) return chosen[index] = true;
    return false;
}

static bool read_rounds(const char *text, size_t *rounds) {
    char *end;
    *rounds = strtoul(text, &end, 10);
    return !*end && *rounds >= 1 && *rounds <= MAX_ROUNDS;
}

/* `arguments` ends with NULL. */
static bool read_arguments(char **arguments, struct settings *settings, bool *chosen) {
    for (; *arguments; arguments++) {
        bool valid = true;
        if (strcmp(*arguments, "--salvo-only") == 0)
            settings->salvo_only = true;
        else if (strcmp(*arguments, "--quick") == 0)
            settings->quick = true;
        else if (strcmp(*arguments, "--level") == 0 && arguments[1])
            settings->level_path = *++arguments;
        else if (strcmp(*arguments, "--plot") == 0 && arguments[1])
            settings->plot_path = *++arguments;
        else if (strcmp(*arguments, "--release") == 0 && arguments[1])
            settings->release_path = *++arguments;
        else if (strcmp(*arguments, "--rounds") == 0 && arguments[1])
            valid = read_rounds(*++arguments, &settings->rounds);
        else
            valid = choose(chosen, *arguments);
        if (!valid) {
            fprintf(stderr, "bench: unexpected '%s'\n", *arguments);
            return false;
        }
    }
    return true;
}

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "--help") == 0) return print_usage(stdout, EXIT_SUCCESS);
    struct settings settings = {.rounds = 9};
    char dungeon_path[4096], terrain_path[4096];
    const char *data = getenv("SALVO_DATA");
    if (data && *data) {
        snprintf(dungeon_path, sizeof dungeon_path, "%s/meshes/dungeon.obj", data);
        snprintf(terrain_path, sizeof terrain_path, "%s/meshes/undulating.obj", data);
        settings.level_path = dungeon_path;
        settings.terrain_path = terrain_path;
    }
    bool chosen[BENCHMARK_COUNT] = {false}, any_chosen = false;
    if (!read_arguments(arguments + 1, &settings, chosen)) return print_usage(stderr, 2);
    for (size_t index = 0; index < BENCHMARK_COUNT; index++)
        any_chosen |= chosen[index];

    setvbuf(stdout, NULL, _IOLBF, 0);
    salvo_engine *engine = start_engine("");
    printf("Salvo %s on the %s path. Medians of %zu interleaved rounds.\n", salvo_version(),
           salvo_engine_vector_path(engine), settings.rounds);
    salvo_engine_destroy(engine);

    if (settings.plot_path) {
        bench_curve(&settings);
        return EXIT_SUCCESS;
    }
    struct report report = {0};
    for (size_t index = 0; index < BENCHMARK_COUNT; index++)
        if (chosen[index] || !any_chosen) benchmarks[index].run(&settings, &report);
    if (!settings.quick) report_print(&report);
    return report.invalid ? EXIT_FAILURE : EXIT_SUCCESS;
}
