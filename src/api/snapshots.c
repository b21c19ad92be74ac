/* Snapshots and saves. */
#include "api/api.h"
#include "script/state/load.h"
#include "script/state/restore.h"
#include "script/state/save.h"
#include "script/state/state_diff.h"
#include "script/state/state_hash.h"

struct job {
    salvo_world *world;
    salvo_snapshot *snapshot, *other;
    uint64_t *hash;
    const char **text;
};

/* Returns its index. */
static int push_snapshot(lua_State *L, const salvo_snapshot *snapshot) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, snapshot->pin);
    return lua_gettop(L);
}

static salvo_engine *engine_of_snapshot(const salvo_snapshot *snapshot) {
    return snapshot ? snapshot->resource.engine : NULL;
}

static salvo_status check_owner(salvo_world *world, const salvo_snapshot *snapshot) {
    if (snapshot->world == world) return SALVO_OK;
    return error_set(&world->engine->catalog.error, SALVO_ERROR_ARGUMENT, "the snapshot is of another world");
}

static salvo_status take(lua_State *L, void *context) {
    struct job *job = context;
    if (job->snapshot) return snapshot_take(L, job->world, job->snapshot, push_snapshot(L, job->snapshot));
    salvo_snapshot *snapshot = snapshot_new(L, job->world);
    TRY(snapshot_take(L, job->world, snapshot, -1));
    snapshot->pin = luaL_ref(L, LUA_REGISTRYINDEX);
    job->snapshot = snapshot;
    return SALVO_OK;
}

salvo_status salvo_world_snapshot(salvo_world *world, salvo_snapshot **snapshot) {
    WORLD_ENTRY(world, salvo_world_snapshot(world, snapshot));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, (void *)snapshot, "snapshot"));
    if (*snapshot) TRY(check_owner(world, *snapshot));
    struct job job = {world, .snapshot = *snapshot};
    TRY(call_from_host(world->engine, BUDGET_NONE, take, &job));
    *snapshot = job.snapshot;
    return SALVO_OK;
}

static salvo_status restore(lua_State *L, void *context) {
    const struct job *job = context;
    return snapshot_restore(L, job->world, job->snapshot, push_snapshot(L, job->snapshot));
}

salvo_status salvo_world_restore(salvo_world *world, salvo_snapshot *snapshot) {
    WORLD_ENTRY(world, salvo_world_restore(world, snapshot));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, snapshot, "snapshot"));
    TRY(check_owner(world, snapshot));
    return call_from_host(world->engine, BUDGET_NONE, restore, &(struct job){world, .snapshot = snapshot});
}

void salvo_snapshot_destroy(salvo_snapshot *snapshot) {
    salvo_engine *engine = engine_of_snapshot(snapshot);
    if (!engine || !lua_checkstack(engine->L, 8)) return;
    struct host_entry entry;
    host_entry_begin(&entry, engine);
    lua_State *L = engine->L;
    snapshot_empty(L, snapshot, push_snapshot(L, snapshot));
    /* What a value with a finalizer holds outlasts a collection, and so puts off the next. */
    for (int field = 1; field <= SNAPSHOT_FIELD_COUNT; field++) {
        lua_pushnil(L);
        lua_setiuservalue(L, -2, field);
    }
    lua_pop(L, 1);
    luaL_unref(L, LUA_REGISTRYINDEX, snapshot->pin);
    host_entry_end(&entry);
}

size_t salvo_snapshot_size(const salvo_snapshot *snapshot) {
    return snapshot ? snapshot->bytes : 0;
}

static salvo_status hash_snapshot(lua_State *L, void *context) {
    const struct job *job = context;
    return snapshot_hash(L, job->snapshot, push_snapshot(L, job->snapshot), job->hash);
}

salvo_status salvo_snapshot_hash(salvo_snapshot *snapshot, uint64_t *hash) {
    salvo_engine *engine = engine_of_snapshot(snapshot);
    HOST_ENTRY(engine, salvo_snapshot_hash(snapshot, hash));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, hash, "hash"));
    return call_from_host(engine, BUDGET_NONE, hash_snapshot,
                          &(struct job){.snapshot = snapshot, .hash = hash});
}

static salvo_status compare(lua_State *L, void *context) {
    const struct job *job = context;
    salvo_engine *engine = engine_of_snapshot(job->snapshot);
    lua_State *other = engine_of_snapshot(job->other)->L;
    struct text text;
    struct snapshot_at first = {L, job->snapshot, push_snapshot(L, job->snapshot)};
    bool is_shared = engine == engine_of_snapshot(job->other);
    TRY(snapshot_diff(
        first,
        (struct snapshot_at){other, job->other, is_shared ? push_snapshot(L, job->other) : lua_gettop(other)},
        &text));
    if (text.length == 0) return SALVO_OK;
    *job->text = lua_pushstring(L, text.characters);
    engine_set_kept(engine, L, KEPT_RESULT);
    return SALVO_OK;
}

salvo_status salvo_snapshot_diff(salvo_snapshot *first, salvo_snapshot *second, const char **text) {
    salvo_engine *engine = engine_of_snapshot(first);
    HOST_ENTRY(engine, salvo_snapshot_diff(first, second, text));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, second, "second"));
    TRY(api_check_pointer(engine, (void *)text, "text"));
    *text = NULL;
    lua_State *other = engine_of_snapshot(second)->L;
    if (!lua_checkstack(other, 8)) return error_out_of_memory(&engine->catalog.error);
    push_snapshot(other, second);
    salvo_status status = call_from_host(engine, BUDGET_NONE, compare,
                                         &(struct job){.snapshot = first, .other = second, .text = text});
    lua_pop(other, 1);
    return status;
}

/* ---- Saves ---- */

void salvo_save_def_init(salvo_save_def *def, size_t size) {
    api_write_def(def, size, &(salvo_save_def){.size = sizeof *def}, sizeof *def);
}

void salvo_load_def_init(salvo_load_def *def, size_t size) {
    api_write_def(def, size, &(salvo_load_def){.size = sizeof *def}, sizeof *def);
}

static salvo_status check_shapes(salvo_engine *engine, struct known_shapes known) {
    if (known.count > 0) TRY(api_check_pointer(engine, (const void *)known.items, "shapes"));
    for (size_t i = 0; i < known.count; i++)
        TRY(api_check_pointer(engine, known.items[i], "each of shapes"));
    return SALVO_OK;
}

struct transfer {
    salvo_engine *engine;
    salvo_world *world;
    struct load_def def;
};

static salvo_status save(lua_State *L, void *context) {
    const struct transfer *transfer = context;
    return world_save(L, transfer->world, transfer->def.known);
}

salvo_status salvo_world_save(salvo_world *world, const salvo_save_def *def, const void **bytes,
                              size_t *size) {
    WORLD_ENTRY(world, salvo_world_save(world, def, bytes, size));
    TRY(api_check_world(world));
    salvo_engine *engine = world->engine;
    salvo_save_def whole = {.size = sizeof whole};
    TRY(api_read_def(&engine->catalog.error, def, &whole, sizeof whole));
    TRY(api_check_pointer(engine, (void *)bytes, "bytes"));
    TRY(api_check_pointer(engine, size, "size"));
    struct transfer transfer = {engine, world, {.known = {whole.shapes, whole.shape_count}}};
    TRY(check_shapes(engine, transfer.def.known));
    TRY(call_from_host(engine, BUDGET_NONE, save, &transfer));
    *bytes = engine->saved.items;
    *size = engine->saved.count;
    return SALVO_OK;
}

static salvo_status load(lua_State *L, void *context) {
    struct transfer *transfer = context;
    lua_pushnil(L);
    TRY(world_load(L, transfer->engine, &transfer->def, lua_gettop(L), &transfer->world));
    script_world_hold(L, transfer->world);
    return SALVO_OK;
}

salvo_status salvo_world_load(salvo_engine *engine, const void *bytes, size_t size, const salvo_load_def *def,
                              salvo_world **world) {
    HOST_ENTRY(engine, salvo_world_load(engine, bytes, size, def, world));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, (void *)world, "world"));
    *world = NULL;
    salvo_load_def whole = {.size = sizeof whole};
    TRY(api_read_def(&engine->catalog.error, def, &whole, sizeof whole));
    if (size > 0) TRY(api_check_pointer(engine, bytes, "bytes"));
    struct transfer transfer = {engine,
                                NULL,
                                {bytes,
                                 size,
                                 {whole.shapes, whole.shape_count},
                                 {.sweep = whole.sweep, .track = whole.track, .context = whole.context}}};
    TRY(check_shapes(engine, transfer.def.known));
    TRY(call_from_host(engine, BUDGET_NONE, load, &transfer));
    *world = transfer.world;
    return SALVO_OK;
}
