#include "script/world/refresh.h"

#include "script/world/dispatch.h"
#include "script/world/handle_state.h"
#include "script/world/kernel_columns.h"
#include "script/world/objects.h"
#include "script/world/targets.h"
#include "script/world/zones.h"
#include "sim/projectile.h"

bool worlds_are_busy(const salvo_engine *engine) {
    for (size_t i = 0; i < engine->worlds.count; i++) {
        const salvo_world *world = engine->worlds.items[i];
        if (world->is_stepping || world_is_busy(world->sim)) return true;
    }
    return false;
}

static salvo_status link_changed(lua_State *L, void *context) {
    engine_push_core(context, L, "linkChanged");
    lua_call(L, 0, 0);
    return SALVO_OK;
}

/* Lua code can collect worlds and make new ones, so they are visited by number, each held on the stack. */
static void visit_worlds(salvo_engine *engine, void (*visit)(salvo_world *world)) {
    lua_State *L = engine->L;
    lua_Integer last = 0, newest = engine->worlds_made;
    if (!lua_checkstack(L, CALL_STACK_SLOTS)) return;
    for (size_t i = 0; i < engine->worlds.count; i++) {
        salvo_world *world = engine->worlds.items[i];
        if (world->number <= last || world->number > newest || !script_world_is_open(L, world)) continue;
        last = world->number;
        script_world_push(L, world);
        visit(world);
        if (i >= engine->worlds.count || engine->worlds.items[i] != world) i = (size_t)-1;
        lua_pop(L, 1);
    }
}

struct projectiles {
    salvo_world *world;
    bool (*is_wanted)(const salvo_world *world, salvo_id projectile);
    void (*visit)(salvo_world *world, salvo_id projectile);
};

static void visit_projectiles(const struct projectiles *job) {
    salvo_world *world = job->world;
    id_list ids = {0};
    if (projectile_list(world->sim, &ids) == SALVO_OK) {
        size_t kept = 0;
        for (size_t i = 0; i < ids.count; i++)
            if (job->is_wanted(world, ids.items[i])) ids.items[kept++] = ids.items[i];
        ids.count = kept;
        if (sort_by_launch(world, &ids))
            for (size_t i = 0; i < ids.count; i++)
                if (projectile_is_alive(world->sim, ids.items[i])) job->visit(world, ids.items[i]);
    }
    array_free(&world->engine->def.allocator, &ids);
}

static bool was_tuned(const salvo_world *world, salvo_id projectile) {
    const struct projectile_handle *handle = (const struct projectile_handle *)handle_find(world, projectile);
    return handle && handle->tuned && handle->handle.compiled->prefab.changed;
}

static bool was_rearranged(const salvo_world *world, salvo_id projectile) {
    const struct handle *handle = handle_find(world, projectile);
    return handle && handle->compiled->rearranged;
}

static void refresh_world(salvo_world *world) {
    part_set rearranged = 0;
    for (uint32_t number = 0; number < world->engine->catalog.prefabs.count; number++)
        rearranged |= compiled_def_at(world->engine, number)->rearranged;
    if (rearranged) visit_projectiles(&(struct projectiles){world, was_rearranged, kernels_rearrange});
    world_refresh_prefabs(world->sim);
    zones_refresh(world);
    world->objects_changed = true;
    targets_forget_updating(world);
    if (world->has_tuned_steering)
        visit_projectiles(&(struct projectiles){world, was_tuned, dispatch_retune});
}

void worlds_catch_up(salvo_engine *engine) {
    bool is_behind = engine->linked_revision != engine->revision;
    if ((!is_behind && !engine->has_changed_compiled_defs) || engine->is_reloading || worlds_are_busy(engine))
        return;
    if (is_behind) {
        uint64_t revision = engine->revision;
        bool owns_budget = budget_open(engine, BUDGET_LOAD);
        if (call_protected(engine, link_changed, engine, 0) == SALVO_OK) engine->linked_revision = revision;
        if (owns_budget) budget_close(engine);
    }
    if (!engine->has_changed_compiled_defs) return;
    engine->has_changed_compiled_defs = false;
    engine->relinks_applied = engine->relinks;
    visit_worlds(engine, refresh_world);
    for (uint32_t number = 0; number < engine->catalog.prefabs.count; number++) {
        compiled_def_at(engine, number)->prefab.changed = false;
        compiled_def_at(engine, number)->rearranged = 0;
    }
}

bool world_has_missed_reload(const salvo_world *world, uint32_t number) {
    for (size_t i = 0; i < world->missed_reloads.count; i++)
        if (world->missed_reloads.items[i] == number) return true;
    return false;
}

static bool was_reloaded(const salvo_world *world, const struct compiled_def *compiled) {
    return (world->hears_reload && compiled->changed_at == world->engine->reloads) ||
           world_has_missed_reload(world, compiled->prefab.number);
}

static bool awaits_reload(const salvo_world *world, const struct compiled_def *compiled) {
    return compiled->listeners[MESSAGE_RELOAD] && was_reloaded(world, compiled);
}

static bool projectile_awaits_reload(const salvo_world *world, salvo_id projectile) {
    return awaits_reload(world, compiled_def_at(world->engine, projectile_prefab(world->sim, projectile)));
}

void world_tell_missed_reloads(salvo_world *world) {
    const salvo_engine *engine = world->engine;
    bool has_listeners = false;
    for (uint32_t number = 0; number < engine->catalog.prefabs.count; number++)
        has_listeners |= awaits_reload(world, compiled_def_at(engine, number));
    if (has_listeners)
        visit_projectiles(&(struct projectiles){world, projectile_awaits_reload, dispatch_reload});
    if (has_listeners) targets_announce_reload(world);
    objects_announce_reload(world, was_reloaded);
    world->missed_reloads.count = 0;
}

static void announce_reload(salvo_world *world) {
    world->hears_reload = true;
    world_tell_missed_reloads(world);
    world->hears_reload = false;
}

void world_catch_up_alone(salvo_world *world,
                          enum change (*change_of)(const struct compiled_def *compiled, const void *context),
                          const void *context) {
    salvo_engine *engine = world->engine;
    bool has_changes = false;
    for (uint32_t number = 0; number < engine->catalog.prefabs.count; number++) {
        struct compiled_def *compiled = compiled_def_at(engine, number);
        enum change change = change_of(compiled, context);
        if (change >= CHANGE_BY_RELOAD && !world_has_missed_reload(world, number))
            world->missed_reloads.items[world->missed_reloads.count++] = number;
        /* One that is marked already is about to reach every world. */
        if (change == CHANGE_NONE || change == CHANGE_UNTOLD || compiled->prefab.changed) continue;
        has_changes = compiled->prefab.changed = compiled->is_changed_for_one_world = true;
        compiled->rearranged = compiled->has_columns;
    }
    if (has_changes) refresh_world(world);
    for (uint32_t number = 0; number < engine->catalog.prefabs.count; number++) {
        struct compiled_def *compiled = compiled_def_at(engine, number);
        if (!compiled->is_changed_for_one_world) continue;
        compiled->prefab.changed = compiled->is_changed_for_one_world = false;
        compiled->rearranged = 0;
    }
    for (size_t i = 0; i < world->objects.count; i++) {
        struct handle *handle = world->objects.items[i];
        if (handle && handle->compiled && change_of(handle->compiled, context) != CHANGE_NONE)
            object_call_state(handle, "onLoad", NULL);
    }
}

void worlds_finish_reload(salvo_engine *engine) {
    engine->reloads++;
    worlds_catch_up(engine);
    visit_worlds(engine, announce_reload);
}
