#include "script/state/restore.h"

#include "script/runtime/arguments.h"
#include "script/runtime/call.h"
#include "script/world/handle_state.h"
#include "script/world/objects.h"
#include "script/world/refresh.h"
#include "script/world/tallies.h"
#include "script/world/targets.h"
#include "script/world/timer_handle.h"
#include "sim/body.h"
#include "sim/projectile.h"
#include "sim/saving.h"
#include "sim/zone.h"

#include <string.h>

/* ---- Handles that were made after the snapshot, for objects that were there already ---- */

static bool fits_object_in(const struct world *sim, const struct handle *handle) {
    salvo_body_info info;
    if (handle->class == &projectile_class)
        return handle->compiled && projectile_is_alive(sim, handle->id) &&
               projectile_prefab(sim, handle->id) == handle->compiled->prefab.number;
    return id_kind(handle->id) == ID_BODY && !handle->compiled && body_is_alive(sim, handle->id) &&
           body_read(sim, handle->id, &info) == SALVO_OK &&
           info.is_target == (handle->class == &target_class) &&
           (zone_read(sim, handle->id) != NULL) == (handle->class == &zone_class);
}

static bool is_latecomer(const salvo_snapshot *snapshot, const struct handle *handle) {
    return !record_find(&snapshot->record, handle) && fits_object_in(snapshot->sim, handle);
}

/* Pushes a list of them, so that whoever holds one finds it alive after the restore. */
static void push_latecomers(lua_State *L, const salvo_snapshot *snapshot) {
    const salvo_world *world = snapshot->world;
    lua_Integer count = 0;
    lua_newtable(L);
    for (size_t i = 0; i < world->bucket_count; i++) {
        for (const struct handle *handle = world->buckets[i]; handle; handle = handle->next_in_bucket) {
            if (handle->class != &projectile_class || !is_latecomer(snapshot, handle)) continue;
            script_world_push_anchored(L, world, handle->reference);
            lua_rawseti(L, -2, ++count);
        }
    }
    script_world_push_field(L, world, WORLD_DEPARTED);
    for (lua_pushnil(L); lua_next(L, -2);) {
        if (is_latecomer(snapshot, lua_touserdata(L, -1)))
            lua_rawseti(L, -4, ++count);
        else
            lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

/* The handle is on top of the stack. Its object had no Lua state then, so it starts blank. */
static void revive(lua_State *L, struct handle *handle) {
    salvo_world *world = handle->world;
    if (handle_find(world, handle->id)) return;
    handle_anchor(L, handle);
    for (int slot = HANDLE_WORLD + 1; lua_pushnil(L), lua_setiuservalue(L, -2, slot); slot++)
        continue;
    handle->switched_off = 0;
    handle_adopt(L, handle, handle->id);
    world_watch_object(world->sim, handle->id);
    if (handle->class == &projectile_class) {
        ((struct projectile_handle *)handle)->tuned = 0;
        handle_keep_owner(L, handle);
    } else {
        ((struct body_handle *)handle)->callbacks = 0;
        handle_remember(L, handle);
    }
}

static int revive_all(lua_State *L) {
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) != LUA_TNIL; i++, lua_settop(L, 1))
        revive(L, lua_touserdata(L, -1));
    return 0;
}

/* ---- Making room ---- */

/* Ids are handed out again after a restore, so the handles of the abandoned future must not be found by
 * theirs. */
static void push_departed(const struct recording *recording) {
    lua_State *L = recording->L;
    const struct record *record = recording->record;
    push_weak_table(L, "v");
    for (size_t i = 0; i < record->objects.count; i++) {
        if (record->objects.items[i].kind != RECORDED_HANDLE) continue;
        const struct handle *handle = record_handle(record, &record->objects.items[i]);
        bool is_remembered = id_kind(handle->id) == ID_BODY || id_kind(handle->id) == ID_SCRIPTED;
        if (!is_remembered) continue;
        /* A script may hold a dead handle from an abandoned future, whose id is now another's. */
        bool is_taken = lua_rawgeti(L, -1, (lua_Integer)handle->id) != LUA_TNIL;
        lua_pop(L, 1);
        if (is_taken && handle->is_released) continue;
        lua_rawgeti(L, recording->objects, (lua_Integer)i + 1);
        lua_rawseti(L, -2, (lua_Integer)handle->id);
    }
}

static bool reserve_fields(salvo_world *world, const struct world_fields *fields) {
    const salvo_allocator *allocator = &world->engine->def.allocator;
    return array_reserve(allocator, &world->recent.payloads, fields->recent.payloads.count) &&
           array_reserve(allocator, &world->last_step.payloads, fields->last_step.payloads.count) &&
           array_reserve(allocator, &world->objects, fields->objects.count) &&
           array_reserve(allocator, &world->missed_reloads,
                         fields->missed_reloads.count + world->engine->catalog.prefabs.count);
}

/* ---- What cannot fail ---- */

static void end_later_handles(const salvo_snapshot *snapshot) {
    salvo_world *world = snapshot->world;
    for (size_t i = 0; i < world->bucket_count; i++) {
        for (struct handle *handle = world->buckets[i]; handle; handle = handle->next_in_bucket)
            if (!handle->is_released && !record_find(&snapshot->record, handle))
                handle_take_last_values(handle);
        world->buckets[i] = NULL;
    }
    world->handle_count = 0;
}

static void list_anchored_handles(lua_State *L, salvo_world *world) {
    script_world_push_anchors(L, world);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        struct handle *handle = any_handle_test(L, -1, world);
        /* One whose making ran out of memory is anchored, but has no id. */
        if (handle && handle->id) handle_insert(handle);
    }
    lua_pop(L, 1);
}

static void put_fields_back(salvo_world *world, const struct world_fields *fields) {
    const salvo_allocator *allocator = &world->engine->def.allocator;
    world->recent.handles = fields->recent.handles;
    world->last_step.handles = fields->last_step.handles;
    world->recent.shots.count = world->last_step.shots.count = 0;
    tallies_clear(world);
    world->objects_made = fields->objects_made;
    world->timers_made = fields->timers_made;
    (void)array_copy(allocator, &world->recent.payloads, &fields->recent.payloads);
    (void)array_copy(allocator, &world->last_step.payloads, &fields->last_step.payloads);
    (void)array_copy(allocator, &world->objects, &fields->objects);
    (void)array_copy(allocator, &world->missed_reloads, &fields->missed_reloads);
    world->objects_changed = true;
    targets_forget_updating(world);
}

/* ---- Reloads that came after the snapshot ---- */

static enum change change_since(const struct compiled_def *compiled, const void *context) {
    const salvo_snapshot *snapshot = context;
    if (compiled->relinked_at <= snapshot->relinks) return CHANGE_NONE;
    return compiled->changed_at > snapshot->reloads ? CHANGE_BY_RELOAD : CHANGE_BY_SCRIPT;
}

static salvo_status renew_methods(lua_State *L, void *context) {
    engine_push_core(context, L, "renewMethods");
    lua_call(L, 0, 0);
    return SALVO_OK;
}

salvo_status snapshot_restore(lua_State *L, salvo_world *world, salvo_snapshot *snapshot, int index) {
    salvo_engine *engine = world->engine;
    TRY(script_world_check_between_steps(world, "restored"));
    TRY(snapshot_check_whole(snapshot));
    if (snapshot->world != world)
        return error_set(&engine->catalog.error, SALVO_ERROR_ARGUMENT,
                         "the snapshot is of another world; a save can go from one to another");
    luaL_checkstack(L, 2 * CALL_STACK_SLOTS, NULL);
    index = lua_absindex(L, index);
    worlds_catch_up(engine);

    int top = lua_gettop(L);
    struct recording recording = snapshot_open(L, snapshot, index);
    lua_pushcfunction(L, revive_all);
    push_latecomers(L, snapshot);
    script_world_push(L, world);
    push_departed(&recording);
    if (!reserve_fields(world, &snapshot->fields) || !world_copy_prepare(world->sim, snapshot->sim) ||
        !record_prepare_restore(&recording)) {
        lua_settop(L, top);
        return error_out_of_memory(&engine->catalog.error);
    }

    end_later_handles(snapshot);
    world_copy(world->sim, snapshot->sim);
    record_restore(&recording);
    list_anchored_handles(L, world);
    put_fields_back(world, &snapshot->fields);
    replay_note_restore(world, &snapshot->mark);
    lua_setiuservalue(L, -2, WORLD_DEPARTED);
    lua_getiuservalue(L, index, SNAPSHOT_DATA);
    lua_setiuservalue(L, -2, WORLD_DATA);
    lua_pop(L, 1);

    /* The world is whole now. If memory runs out here, those handles stay dead, and their objects get new
     * ones. */
    (void)lua_pcall(L, 1, 0, 0);
    lua_settop(L, top);
    engine_spend_on_request(engine,
                            snapshot->bytes / BYTES_PER_COPY_INSTRUCTION + 4 * snapshot->record.values.count);
    if (engine->reloads != snapshot->reloads && call_protected(engine, renew_methods, engine, 0) != SALVO_OK)
        engine_log(engine, SALVO_LOG_ERROR, engine->failure.message);
    if (engine->relinks != snapshot->relinks) world_catch_up_alone(world, change_since, snapshot);
    return SALVO_OK;
}
