#include "host.h"

#include <stdio.h>
#include <stdlib.h>

static void *count_and_resize(void *context, void *block, size_t old_size, size_t new_size) {
    struct host *host = context;
    host->bytes += new_size - old_size;
    host->allocations += new_size > old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void keep_message(void *context, salvo_log_level level, const char *text) {
    struct host *host = context;
    host->error_count += level == SALVO_LOG_ERROR;
    (void)snprintf(host->log, sizeof host->log, "%s", text);
}

salvo_engine_def host_def(struct host *host) {
    salvo_engine_def def = salvo_engine_def_default();
    def.allocator = (salvo_allocator){count_and_resize, host};
    def.log = keep_message;
    def.log_context = host;
    return def;
}

void host_start(struct host *host, const salvo_engine_def *def, const char *source) {
    salvo_engine_def plain = host_def(host);
    ck_assert_int_eq(salvo_engine_create(def ? def : &plain, &host->engine), SALVO_OK);
    if (source) ASSERT_OK(host, salvo_load_string(host->engine, source, "game.lua"));
    ASSERT_OK(host, salvo_world_create(host->engine, NULL, &host->world));
}

void host_stop(struct host *host) {
    ck_assert_int_eq(salvo_engine_destroy(host->engine), SALVO_OK);
    ck_assert_uint_eq(host->bytes, 0);
}

salvo_id host_launch(struct host *host, const char *prefab) {
    salvo_prefab number = 0;
    salvo_id id = 0;
    salvo_launch_def def = salvo_launch_def_default();
    def.direction = (salvo_vec3){1, 0, 0};
    ASSERT_OK(host, salvo_prefab_find(host->engine, prefab, &number));
    ASSERT_OK(host, salvo_launch(host->world, number, &def, &id));
    return id;
}

void host_run(struct host *host, int steps, double dt) {
    for (int step = 0; step < steps; step++)
        ASSERT_OK(host, salvo_world_step(host->world, dt));
}

salvo_value host_get(struct host *host, salvo_id object, const char *path) {
    salvo_value value = {0};
    ASSERT_OK(host, salvo_object_get(host->world, object, path, &value));
    return value;
}
