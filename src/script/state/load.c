#include "script/state/load.h"

#include "script/state/graph_read.h"
#include "script/state/handle_load.h"
#include "script/state/protected.h"
#include "script/state/save.h"
#include "script/state/save_header.h"
#include "script/state/state_hash.h"
#include "script/world/events.h"
#include "script/world/refresh.h"
#include "script/world/targets.h"

enum {
    OPTIONS = 1,
    TRACKER,
    ON_ERROR
};

struct loading {
    salvo_engine *engine;
    const struct load_def *def;
    struct digest digest;
    ARRAY(uint8_t) changes; /* An enum change for each of the references' prefabs. */
    salvo_world *world;
    struct overwritten overwritten;
};

/* Makes a compiled def for each that the save describes, with the parts that it had. */
static salvo_status read_definitions(lua_State *L, struct loading *job) {
    struct references *references = &job->digest.references;
    const salvo_allocator *allocator = &job->engine->def.allocator;
    int top = lua_gettop(L);
    graph_read(L, references, NULL, &job->overwritten);
    TRY(references->archive->status);
    int list = lua_gettop(L);
    for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_settop(L, list)) {
        engine_push_core(job->engine, L, "linkSavedLayout");
        lua_insert(L, -2);
        lua_call(L, 1, 3);
        enum change change = lua_toboolean(L, -2)   ? CHANGE_BY_RELOAD
                             : lua_toboolean(L, -1) ? CHANGE_UNTOLD
                                                    : CHANGE_NONE;
        if (!array_push(allocator, &references->prefabs, (uint32_t)lua_tointeger(L, -3)) ||
            !array_push(allocator, &job->changes, (uint8_t)change))
            return error_out_of_memory(&job->engine->catalog.error);
    }
    lua_settop(L, top);
    worlds_catch_up(job->engine);
    return SALVO_OK;
}

static void take_scene_callbacks(lua_State *L, const struct compiled_def *scene) {
    static const char *const names[] = {[TRACKER] = "tracker", [ON_ERROR] = "onError"};
    compiled_def_push_values(L, scene, scene->own_part);
    bool has_options = lua_getfield(L, -1, "world") == LUA_TTABLE;
    for (int index = TRACKER; has_options && index <= ON_ERROR; index++) {
        if (lua_getfield(L, -1, names[index]) == LUA_TFUNCTION && lua_isnil(L, index)) lua_copy(L, -1, index);
        lua_pop(L, 1);
    }
    lua_pop(L, 2);
}

/* Pushes it. */
static salvo_status make_world(lua_State *L, struct loading *job) {
    struct archive *archive = &job->digest.archive;
    salvo_world_def settings = world_default_def();
    uint64_t needs = archive_integer(archive, "needs", 0, NEEDS_SWEEP | NEEDS_TRACKER);
    archive_settings(archive, &settings);
    TRY(read_definitions(L, job));
    const struct prefab *scene = reference_prefab(&job->digest.references, "the scene", NULL);
    TRY(archive->status);
    if (scene) take_scene_callbacks(L, compiled_def_at(job->engine, scene->number));

    settings.sweep = job->def->host.sweep;
    settings.track = job->def->host.track;
    settings.context = job->def->host.context;
    const char *lacking = needs & NEEDS_SWEEP && !settings.sweep ? "the host's `sweep`"
                          : needs & NEEDS_TRACKER && !settings.track && lua_isnil(L, TRACKER) ? "a `tracker`"
                                                                                              : NULL;
    if (lacking)
        return error_set(archive->error, SALVO_ERROR_ARGUMENT,
                         "the saved world had %s, which a save cannot hold; give it to the load", lacking);
    TRY(script_world_new(L, job->engine, &settings, !lua_isnil(L, TRACKER), &job->world));
    /* The collector must not take it before a failed load has closed it. */
    lua_pushvalue(L, -1);
    engine_set_kept(job->engine, L, KEPT_RESULT);
    job->world->has_error_handler = !lua_isnil(L, ON_ERROR);
    handle_keep(L, WORLD_TRACKER, TRACKER);
    handle_keep(L, WORLD_ON_ERROR, ON_ERROR);
    return SALVO_OK;
}

/* The list of payloads is on top of the stack. */
static void anchor_payloads(lua_State *L, struct archive *archive, salvo_world *world) {
    size_t reported = world_events(world->sim).count;
    salvo_event *event;
    script_world_push_anchors(L, world);
    for (size_t i = 0; archive_is_ok(archive) && (event = world_kept_event(world->sim, i)) != NULL; i++) {
        if (!event->payload || event->payload >= PAYLOAD_OF_SHOT) continue;
        if (!archive_require(archive, lua_rawgeti(L, -2, (lua_Integer)i + 1) == LUA_TTABLE,
                             "an event lacks its fields"))
            return;
        int reference = luaL_ref(L, -2);
        event->payload = (uint32_t)reference;
        struct retained *retained = i < reported ? &world->last_step : &world->recent;
        archive_require_memory(archive, array_push(archive->allocator, &retained->payloads, reference));
    }
}

static void take_root(lua_State *L, struct archive *archive, salvo_world *world, int proxy) {
    int root = lua_gettop(L);
    lua_getfield(L, root, "data");
    lua_setiuservalue(L, proxy, WORLD_DATA);
    if (lua_getfield(L, root, "teams") == LUA_TTABLE) lua_setiuservalue(L, proxy, WORLD_INTEGER_TEAMS);
    if (archive_require(archive, lua_getfield(L, root, "events") == LUA_TTABLE, "it has no list of events"))
        anchor_payloads(L, archive, world);
    lua_settop(L, root);
}

static enum change change_since_save(const struct compiled_def *compiled, const void *context) {
    const struct loading *job = context;
    for (size_t i = 0; i < job->changes.count; i++)
        if (job->digest.references.prefabs.items[i] == compiled->prefab.number)
            return (enum change)job->changes.items[i];
    return CHANGE_NONE;
}

static salvo_status read_world(lua_State *L, void *context) {
    struct loading *job = context;
    engine_spend_on_request(job->engine, COST_OF_WORLD + job->def->size);
    struct archive *archive = &job->digest.archive;
    luaL_checkstack(L, 2 * CALL_STACK_SLOTS, NULL);
    for (int index = TRACKER; index <= ON_ERROR; index++) {
        if (lua_istable(L, OPTIONS))
            lua_rawgeti(L, OPTIONS, index - OPTIONS);
        else
            lua_pushnil(L);
    }
    TRY(make_world(L, job));
    salvo_world *world = job->world;
    int proxy = lua_gettop(L);
    archive_world(&job->digest.references, world->sim);
    world->objects_made = archive_integer(archive, "objects", 0, MOST_SERIALS);
    world->timers_made = archive_integer(archive, "timers", 0, MOST_SERIALS);
    TRY(archive->status);

    graph_read(L, &job->digest.references, world, &job->overwritten);
    if (archive_require(archive, archive->next == archive->end, "there is more after its end"))
        take_root(L, archive, world, proxy);
    TRY(archive->status);
    finish_saved_handles(L, archive, world, proxy + 1);
    targets_forget_updating(world);
    archive_require_memory(archive, array_reserve(archive->allocator, &world->missed_reloads,
                                                  job->engine->catalog.prefabs.count));
    TRY(archive->status);
    world->has_lost_body = true;
    world_catch_up_alone(world, change_since_save, job);
    lua_pushvalue(L, proxy);
    engine_set_kept(job->engine, L, KEPT_RESULT);
    return SALVO_OK;
}

salvo_status world_load(lua_State *L, salvo_engine *engine, const struct load_def *def, int options,
                        salvo_world **world) {
    struct error *error = &engine->catalog.error;
    *world = NULL;
    if (def->size > engine->def.max_file_bytes)
        return error_set(error, SALVO_ERROR_LIMIT,
                         "the save has %zu bytes, which is more than max_file_bytes", def->size);
    TRY(save_header_check(error, def->bytes, def->size));
    if (engine->is_reloading)
        return error_set(error, SALVO_ERROR_STATE, "a save cannot be loaded while scripts are reloading");
    if (!lua_checkstack(L, 4)) return error_out_of_memory(error);

    struct loading job = {engine, def, .world = NULL};
    digest_open(&job.digest, engine, ARCHIVE_READ);
    unsigned version = save_header_version(def->bytes);
    job.digest.archive.old_version = version < SAVE_VERSION ? version : 0;
    job.digest.archive.next = (const uint8_t *)def->bytes + SAVE_HEADER_SIZE;
    job.digest.archive.end = (const uint8_t *)def->bytes + def->size;
    job.digest.archive.memory_left = engine->def.max_script_bytes;
    job.digest.references.known = def->known;
    bool owns_budget = budget_open(engine, BUDGET_LOAD);
    salvo_status status = call_with_value(engine, L, options, read_world, &job);
    if (owns_budget) budget_close(engine);
    overwritten_close(L, &job.overwritten, status != SALVO_OK);
    if (status == SALVO_OK) {
        *world = job.world;
        engine_push_kept(engine, L, KEPT_RESULT);
    } else if (job.world) {
        script_world_close(job.world);
    }
    lua_pushboolean(L, false);
    engine_set_kept(engine, L, KEPT_RESULT);
    array_free(&engine->def.allocator, &job.changes);
    digest_close(&job.digest);
    return status;
}
