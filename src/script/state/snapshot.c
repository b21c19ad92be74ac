#include "script/state/snapshot.h"

#include "script/runtime/arguments.h"
#include "script/world/refresh.h"
#include "script/world/unmet_shots.h"
#include "sim/projectile.h"
#include "sim/saving.h"

const struct class snapshot_class = {"snapshot", gc_proxy_metamethods};

static void free_parts(salvo_snapshot *snapshot) {
    const salvo_allocator *allocator = &snapshot->resource.engine->def.allocator;
    replay_drop_mark(&snapshot->mark);
    world_destroy(snapshot->sim);
    record_free(allocator, &snapshot->record);
    array_free(allocator, &snapshot->fields.recent.payloads);
    array_free(allocator, &snapshot->fields.last_step.payloads);
    array_free(allocator, &snapshot->fields.objects);
    array_free(allocator, &snapshot->fields.missed_reloads);
    snapshot->sim = NULL;
    snapshot->record = (struct record){0};
    snapshot->is_whole = false;
    snapshot->bytes = 0;
}

static void release_snapshot(struct gc_resource *resource, bool by_finalizer) {
    (void)by_finalizer;
    free_parts((salvo_snapshot *)resource);
}

salvo_snapshot *snapshot_new(lua_State *L, salvo_world *world) {
    salvo_snapshot *snapshot =
        gc_proxy_new(L, &snapshot_class, SNAPSHOT_FIELD_COUNT, sizeof *snapshot, release_snapshot);
    snapshot->world = world;
    script_world_push(L, world);
    lua_setiuservalue(L, -2, SNAPSHOT_WORLD);
    for (int list = SNAPSHOT_OBJECTS; list <= SNAPSHOT_OTHERS; list++) {
        lua_newtable(L);
        lua_setiuservalue(L, -2, list);
    }
    return snapshot;
}

struct recording snapshot_open(lua_State *L, salvo_snapshot *snapshot, int index) {
    index = lua_absindex(L, index);
    lua_getiuservalue(L, index, SNAPSHOT_OBJECTS);
    lua_getiuservalue(L, index, SNAPSHOT_OTHERS);
    return (struct recording){L, &snapshot->record, lua_gettop(L) - 1, lua_gettop(L), snapshot->world};
}

void snapshot_empty(lua_State *L, salvo_snapshot *snapshot, int index) {
    struct recording recording = snapshot_open(L, snapshot, index);
    record_clear(&recording);
    lua_pop(L, 2);
    free_parts(snapshot);
}

salvo_status snapshot_check_whole(const salvo_snapshot *snapshot) {
    if (snapshot->is_whole) return SALVO_OK;
    return error_set(&snapshot->resource.engine->catalog.error, SALVO_ERROR_STATE,
                     "the snapshot is empty, because taking it failed");
}

salvo_status script_world_check_between_steps(const salvo_world *world, const char *verb) {
    TRY(script_world_check_changeable(world));
    if ((!world->is_stepping || world->has_stepped) && !world_is_busy(world->sim)) return SALVO_OK;
    return error_set(&world->engine->catalog.error, SALVO_ERROR_STATE,
                     "a world can be %s only between steps, not from inside one of its callbacks", verb);
}

/* A dead owner's handle lasts only while something holds it, which a projectile does through a handle of its
 * own. A pattern or the host can launch another for that owner at any later time. */
static salvo_status meet_orphans(lua_State *L, salvo_world *world) {
    if (!world->has_lost_body) return SALVO_OK;
    world->found.count = 0;
    TRY(world_list_orphans(world->sim, &world->found));
    for (size_t i = 0; i < world->found.count; i++) {
        handle_push(L, world, world->found.items[i]);
        lua_pop(L, 1);
    }
    return SALVO_OK;
}

static bool keep_fields(const salvo_world *world, struct world_fields *fields) {
    const salvo_allocator *allocator = &world->engine->def.allocator;
    fields->recent.handles = world->recent.handles;
    fields->last_step.handles = world->last_step.handles;
    fields->objects_made = world->objects_made;
    fields->timers_made = world->timers_made;
    return array_copy(allocator, &fields->recent.payloads, &world->recent.payloads) &&
           array_copy(allocator, &fields->last_step.payloads, &world->last_step.payloads) &&
           array_copy(allocator, &fields->objects, &world->objects) &&
           array_copy(allocator, &fields->missed_reloads, &world->missed_reloads);
}

salvo_status snapshot_take(lua_State *L, salvo_world *world, salvo_snapshot *snapshot, int index) {
    salvo_engine *engine = world->engine;
    TRY(script_world_check_between_steps(world, "snapshotted or saved"));
    if (snapshot->world != world)
        return error_set(&engine->catalog.error, SALVO_ERROR_ARGUMENT,
                         "the snapshot to reuse is of another world");
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    index = lua_absindex(L, index);
    snapshot->is_whole = snapshot->has_hash = false;
    worlds_catch_up(engine);
    tallies_meet(L, world);
    TRY(meet_orphans(L, world));
    unmet_shots_meet_spent(L, world);

    /* The anchors lead to every handle and payload. Restoring them as any other table keeps each reference
     * valid. */
    int top = lua_gettop(L);
    struct recording recording = snapshot_open(L, snapshot, index);
    record_restart(&snapshot->record);
    script_world_push_anchors(L, world);
    record_add(&recording, -1);
    script_world_push_field(L, world, WORLD_INTEGER_TEAMS);
    record_add(&recording, -1);
    script_world_push_field(L, world, WORLD_DATA);
    record_add(&recording, -1);
    lua_setiuservalue(L, index, SNAPSHOT_DATA);
    record_drop_stale(&recording);
    lua_settop(L, top);

    if (!snapshot->sim) TRY(world_create(&engine->catalog, world_settings(world->sim), NULL, &snapshot->sim));
    if (!keep_fields(world, &snapshot->fields) || !world_copy_prepare(snapshot->sim, world->sim))
        return error_out_of_memory(&engine->catalog.error);
    const struct record *record = &snapshot->record;
    size_t lua_value_bytes = 2 * sizeof(lua_Number);
    snapshot->bytes = world_copy(snapshot->sim, world->sim) +
                      record->copies.count * sizeof *record->copies.items +
                      record->objects.count * (sizeof *record->objects.items + lua_value_bytes) +
                      record->values.count * lua_value_bytes;
    snapshot->relinks = engine->relinks_applied;
    snapshot->reloads = engine->reloads;
    snapshot->is_whole = true;
    replay_note_snapshot(world, &snapshot->mark);
    engine_spend_on_request(engine, snapshot->bytes / BYTES_PER_COPY_INSTRUCTION + 4 * record->values.count);
    return SALVO_OK;
}

static salvo_status take_first_argument(lua_State *L, void *world) {
    return snapshot_take(L, world, gc_resource_test(L, 1, &snapshot_class), 1);
}

salvo_status snapshot_take_protected(lua_State *L, salvo_world *world, int index) {
    return call_with_value(world->engine, L, index, take_first_argument, world);
}
