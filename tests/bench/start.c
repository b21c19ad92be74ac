/* Making an engine, beside the same in the last release's shared library. */
#include "bench.h"
#include "measure.h"
#include "report.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

struct library {
    salvo_status (*create)(const salvo_engine_def *def, salvo_engine **engine);
    salvo_status (*destroy)(salvo_engine *engine);
    salvo_engine *engine;
};

static struct tick make_engine(void *state) {
    struct library *library = state;
    if (library->create(NULL, &library->engine) != SALVO_OK) fail("an engine could not be made");
    return (struct tick){.items = 1};
}

static void drop_engine(void *state) {
    const struct library *library = state;
    library->destroy(library->engine);
}

static void find_function(void *handle, const char *name, void *function) {
    void *address = handle ? dlsym(handle, name) : NULL;
    if (!address) fail("%s", dlerror());
    memcpy(function, (const void *)&address, sizeof address);
}

void bench_start(const struct settings *settings, struct report *report) {
    struct library today = {salvo_engine_create, salvo_engine_destroy, NULL}, release = {0};
    if (settings->release_path) {
        void *handle = dlopen(settings->release_path, RTLD_NOW | RTLD_LOCAL);
        find_function(handle, "salvo_engine_create", (void *)&release.create);
        find_function(handle, "salvo_engine_destroy", (void *)&release.destroy);
    }
    size_t ticks = settings->quick ? 1 : 10, count = settings->release_path ? 2 : 1;
    struct method methods[] = {
        {"today", &today, make_engine, .after = drop_engine, .ticks_per_round = ticks},
        {"the release", &release, make_engine, .after = drop_engine, .ticks_per_round = ticks}};
    printf("\nstart: making an engine\n");
    measure(methods, count, settings->rounds);
    methods_print(methods, count, "engine");
    if (settings->release_path)
        report_add(report, cost_ratio(methods, &methods[1]), AT_MOST, 1.0 / 3, "x", "start: against 0.1.0");
    methods_destroy(methods, count);
}
