#include "every_kind.h"

#include <stdlib.h>

void every_kind_start(struct host *host, const salvo_engine_def *def) {
    host_start(host, def, NULL);
    ASSERT_OK(host, salvo_world_destroy(host->world));
    ASSERT_OK(host, salvo_load(host->engine, EVERY_KIND_SCRIPT));
    ASSERT_OK(host, salvo_scene_start(host->engine, "everything", &host->world));
    host_run(host, 16, 1.0 / 16);
    ck_assert_msg(host->error_count == 0, "%s", host->log);
}

uint64_t state_hash_of(salvo_world *world) {
    salvo_snapshot *snapshot = NULL;
    uint64_t hash = 0;
    ck_assert_msg(salvo_world_snapshot(world, &snapshot) == SALVO_OK &&
                      salvo_snapshot_hash(snapshot, &hash) == SALVO_OK,
                  "%s", salvo_engine_error(salvo_world_engine(world)));
    salvo_snapshot_destroy(snapshot);
    return hash;
}

uint8_t *save_of(salvo_world *world, size_t *size) {
    const void *bytes = NULL;
    ck_assert_msg(salvo_world_save(world, NULL, &bytes, size) == SALVO_OK, "%s",
                  salvo_engine_error(salvo_world_engine(world)));
    uint8_t *copy = malloc(*size);
    ck_assert_ptr_nonnull(copy);
    return memcpy(copy, bytes, *size);
}
