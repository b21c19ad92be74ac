#include "script/state/save.h"

#include "script/state/graph_write.h"
#include "script/state/protected.h"
#include "script/state/save_header.h"
#include "script/state/state_hash.h"
#include "script/world/handle_state.h"
#include "script/world/refresh.h"

#include <string.h>

struct saving {
    salvo_snapshot *snapshot;
    struct digest digest;
    struct graph values, definitions;
};

static void mark_handles_definitions(const struct graph *graph, bool *is_used) {
    const struct catalog *catalog = &graph->recording.world->engine->catalog;
    for (const struct node *node = graph->nodes.items; node < graph->nodes.items + graph->nodes.count;
         node++) {
        const struct handle *handle = node->kind == NODE_HANDLE ? node->address : NULL;
        if (handle && handle->compiled) is_used[handle->compiled->prefab.number] = true;
        salvo_prefab last = handle && handle->class == &projectile_class
                                ? ((const struct projectile_handle *)handle)->last.prefab
                                : 0;
        if (last) is_used[catalog_find_definition(catalog, last)] = true;
    }
}

/* Pushes a list that describes each compiled def in use. */
static salvo_status push_definitions(lua_State *L, struct saving *job) {
    salvo_world *world = job->snapshot->world;
    struct catalog *catalog = &world->engine->catalog;
    size_t count = catalog->prefabs.count;
    bool *is_used = memset(lua_newuserdatauv(L, count, 0), 0, count);
    world_mark_prefabs(job->snapshot->sim, is_used);
    mark_handles_definitions(&job->values, is_used);
    lua_newtable(L);
    for (uint32_t number = 0; number < count; number++) {
        if (!is_used[number]) continue;
        if (!array_push(&catalog->allocator, &job->digest.references.prefabs, number))
            return error_out_of_memory(&catalog->error);
        engine_push_core(world->engine, L, "describeLayout");
        lua_pushinteger(L, number);
        lua_pushboolean(L, world_has_missed_reload(world, number));
        lua_call(L, 2, 1);
        lua_rawseti(L, -2, (lua_Integer)job->digest.references.prefabs.count);
    }
    return SALVO_OK;
}

static salvo_status write_save(lua_State *L, void *context) {
    struct saving *job = context;
    salvo_snapshot *snapshot = job->snapshot;
    salvo_world *world = snapshot->world;
    struct archive *archive = &job->digest.archive;
    struct references *references = &job->digest.references;
    TRY(snapshot_take(L, world, snapshot, 1));
    job->values.is_for_saving = true;
    graph_of_snapshot(&job->values, L, snapshot, 1);
    TRY(push_definitions(L, job));
    graph_of_table(&job->definitions, L);

    if (!array_reserve(archive->allocator, &archive->written, SAVE_HEADER_SIZE))
        return error_out_of_memory(archive->error);
    archive->written.count = SAVE_HEADER_SIZE;
    salvo_world_def settings = *world_settings(world->sim);
    bool has_tracker = settings.track || script_world_push_field(L, world, WORLD_TRACKER) != LUA_TNIL;
    archive_integer(archive, "needs", (settings.sweep ? NEEDS_SWEEP : 0) | (has_tracker ? NEEDS_TRACKER : 0),
                    UINT8_MAX);
    archive_settings(archive, &settings);
    graph_write(&job->definitions, references);
    reference_prefab(references, "the scene", world->scene ? &world->scene->compiled->prefab : NULL);
    archive_world(references, snapshot->sim);
    archive_integer(archive, "objects", world->objects_made, UINT64_MAX);
    archive_integer(archive, "timers", world->timers_made, UINT64_MAX);
    graph_write(&job->values, references);
    TRY(archive->status);
    if (archive->written.count > world->engine->def.max_file_bytes)
        return error_set(archive->error, SALVO_ERROR_LIMIT,
                         "the save has %zu bytes, which is more than max_file_bytes lets a load read",
                         archive->written.count);
    save_header_write(archive->written.items, archive->written.count);
    return SALVO_OK;
}

salvo_status world_save(lua_State *L, salvo_world *world, struct known_shapes known) {
    salvo_engine *engine = world->engine;
    struct saving job = {.snapshot = snapshot_new(L, world)};
    digest_open(&job.digest, engine, ARCHIVE_WRITE);
    job.digest.references.known = known;
    salvo_status status = call_with_value(engine, L, -1, write_save, &job);
    if (status == SALVO_OK) {
        array_free(&engine->def.allocator, &engine->saved);
        memcpy(&engine->saved, &job.digest.archive.written, sizeof engine->saved);
        memset(&job.digest.archive.written, 0, sizeof job.digest.archive.written);
        engine_spend_on_request(engine, engine->saved.count);
    }
    graph_free(&job.values);
    graph_free(&job.definitions);
    digest_close(&job.digest);
    snapshot_empty(L, job.snapshot, -1);
    lua_pop(L, 1);
    return status;
}
