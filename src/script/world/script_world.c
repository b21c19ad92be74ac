#include "script/world/script_world.h"

#include "base/random.h"
#include "script/runtime/arguments.h"
#include "script/world/dispatch.h"
#include "script/world/hooks.h"
#include "script/world/refresh.h"
#include "script/world/report.h"
#include "script/world/runaway.h"
#include "script/world/script_keys.h"
#include "script/world/targets.h"
#include "script/world/unmet_shots.h"
#include "sim/predict.h"
#include "sim/store/check.h"

#define MAX_STEP_SECONDS 3600

const struct class world_class = {"world", gc_proxy_metamethods};

/* ---- Anchors ---- */

void script_world_push_anchored(lua_State *L, const salvo_world *world, int reference) {
    script_world_push_anchors(L, world);
    lua_rawgeti(L, -1, reference);
    lua_replace(L, -2);
}

void script_world_push(lua_State *L, const salvo_world *world) {
    script_world_push_anchored(L, world, world->self);
}

int script_world_push_field(lua_State *L, const salvo_world *world, enum world_field field) {
    script_world_push(L, world);
    int type = lua_getiuservalue(L, -1, (int)field);
    lua_replace(L, -2);
    return type;
}

static void pin(lua_State *L, salvo_world *world) {
    script_world_push_anchors(L, world);
    lua_rawseti(L, LUA_REGISTRYINDEX, world->pin);
    world->pins++;
}

static void unpin(lua_State *L, salvo_world *world) {
    if (--world->pins > 0) return;
    lua_pushboolean(L, false);
    lua_rawseti(L, LUA_REGISTRYINDEX, world->pin);
}

void script_world_hold(lua_State *L, salvo_world *world) {
    if (!world->is_held_by_host) pin(L, world);
    world->is_held_by_host = true;
}

bool script_world_is_open(lua_State *L, const salvo_world *world) {
    if (!world->sim || world->pins > 0) return world->sim != NULL;
    script_world_push_anchors(L, world);
    bool is_open = lua_istable(L, -1);
    lua_pop(L, 1);
    return is_open;
}

salvo_status script_world_check_changeable(const salvo_world *world) {
    if (!world->engine->is_reloading) return SALVO_OK;
    return error_set(&world->engine->catalog.error, SALVO_ERROR_STATE,
                     "a world cannot be changed while scripts are reloading; do it in a scene or a callback");
}

/* What the simulation did before this budget first used the world is no script's doing. */
void script_world_charge_work(salvo_world *world) {
    salvo_engine *engine = world->engine;
    if (!engine->has_budget) return;
    uint64_t work = world_take_work(world->sim);
    if (world->charged_budget == engine->budgets_opened) engine_spend_on_request(engine, work);
    world->charged_budget = engine->budgets_opened;
}

void script_world_need_open(lua_State *L, salvo_world *world) {
    if (!script_world_is_open(L, world)) script_error(L, "the world has been destroyed");
    script_world_charge_work(world);
}

void script_world_need_changeable(lua_State *L, salvo_world *world) {
    script_world_need_open(L, world);
    script_check(L, world->engine, script_world_check_changeable(world));
}

/* ---- Life ---- */

static void make_anchors(lua_State *L, salvo_world *world) {
    int userdata = lua_gettop(L);
    push_weak_table(L, "v");
    lua_setiuservalue(L, userdata, WORLD_DEPARTED);
    lua_newtable(L);
    lua_setiuservalue(L, userdata, WORLD_INTEGER_TEAMS);
    engine_push_kept(world->engine, L, KEPT_ANCHORS);
    lua_newtable(L);
    lua_pushvalue(L, userdata);
    world->self = luaL_ref(L, -2);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, userdata, WORLD_ANCHORS);
    lua_rawseti(L, -2, world->number);
    lua_pushboolean(L, false);
    world->pin = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_settop(L, userdata);
}

static void forget_world(salvo_engine *engine, const salvo_world *world) {
    size_t kept = 0;
    for (size_t i = 0; i < engine->worlds.count; i++)
        if (engine->worlds.items[i] != world) engine->worlds.items[kept++] = engine->worlds.items[i];
    engine->worlds.count = kept;
}

static void close_world(salvo_world *world, bool has_handles) {
    if (!world->sim) return;
    salvo_engine *engine = world->engine;
    const salvo_allocator *allocator = &engine->def.allocator;
    struct host_entry entry;
    host_entry_begin(&entry, engine); /* The host's collector may be the caller. */
    if (has_handles) handles_take_last_values(world);
    handles_close(world);
    world_destroy(world->sim);
    world->sim = NULL;
    report_free(world, true);
    replay_free(world);
    array_free(allocator, &world->recent.payloads);
    array_free(allocator, &world->last_step.payloads);
    array_free(allocator, &world->recent.shots);
    array_free(allocator, &world->last_step.shots);
    array_free(allocator, &world->tallies);
    array_free(allocator, &world->runaways);
    array_free(allocator, &world->objects);
    array_free(allocator, &world->ticking);
    array_free(allocator, &world->missed_reloads);
    array_free(allocator, &world->updating_targets);
    array_free(allocator, &world->found);
    array_free(allocator, &world->hits);
    array_free(allocator, &world->hitboxes);
    array_free(allocator, &world->predicted_points);
    forget_world(engine, world);
    world->pins = 0;
    if (lua_checkstack(engine->L, 2)) luaL_unref(engine->L, LUA_REGISTRYINDEX, world->pin);
    host_entry_end(&entry);
}

void script_world_close(salvo_world *world) {
    close_world(world, true);
}

static void release_world(struct gc_resource *resource, bool by_finalizer) {
    salvo_world *world = (salvo_world *)resource;
    lua_State *L = resource->engine->L;
    close_world(world, by_finalizer || (lua_checkstack(L, 3) && script_world_is_open(L, world)));
}

salvo_status script_world_new(lua_State *L, salvo_engine *engine, const salvo_world_def *def,
                              bool has_tracker, salvo_world **result) {
    salvo_world *world = gc_proxy_new(L, &world_class, WORLD_FIELD_COUNT, sizeof *world, release_world);
    world->engine = engine;
    world->number = ++engine->worlds_made;
    world->sync_test_ticks = engine->def.sync_test_ticks;
    TRY(script_world_check_changeable(world));
    make_anchors(L, world);
    struct hooks hooks = script_hooks(world, has_tracker);
    salvo_world_def wrapped = host_wrap_world_def(engine, def, &world->host_callbacks);
    salvo_status status = array_reserve(&engine->def.allocator, &engine->worlds, engine->worlds.count + 1)
                              ? world_create(&engine->catalog, &wrapped, &hooks, &world->sim)
                              : error_out_of_memory(&engine->catalog.error);
    if (status != SALVO_OK) {
        world->sim = NULL;
        luaL_unref(L, LUA_REGISTRYINDEX, world->pin);
        return status;
    }
    *result = engine->worlds.items[engine->worlds.count++] = world;
    return SALVO_OK;
}

/* ---- The step ---- */

/* A host reads a step's events until the next step ends, so what the step before last mentioned can go now.
 */
static void release_old_retained(lua_State *L, salvo_world *world) {
    struct retained old = world->last_step;
    if (old.handles || old.payloads.count > 0) {
        script_world_push_anchors(L, world);
        for (struct handle *handle = old.handles, *next; handle; handle = next) {
            next = handle->next_gone;
            handle_unanchor(L, -1, handle);
        }
        while (old.payloads.count > 0)
            luaL_unref(L, -1, old.payloads.items[--old.payloads.count]);
        lua_pop(L, 1);
        old.handles = NULL;
    }
    old.shots.count = 0;
    world->last_step = world->recent;
    world->recent = old;
}

static salvo_status run_postponed(lua_State *L, void *context) {
    engine_push_core(context, L, "runPostponed");
    lua_call(L, 0, 0);
    return SALVO_OK;
}

static void apply_pending_changes(salvo_engine *engine) {
    if (engine->has_postponed && !worlds_are_busy(engine)) {
        engine->has_postponed = false;
        if (call_protected(engine, run_postponed, engine, 0) != SALVO_OK)
            engine_log(engine, SALVO_LOG_ERROR, engine->failure.message);
    }
    worlds_catch_up(engine);
}

void script_world_tell_host(salvo_world *world) {
    const salvo_engine_def *def = &world->engine->def;
    if (def->after_step) def->after_step(def->after_step_context, world);
}

static salvo_status take_step(salvo_world *world, double dt, void (*finish)(salvo_world *world)) {
    salvo_engine *engine = world->engine;
    apply_pending_changes(engine);
    if (world->must_list_targets && !targets_list_updating(world))
        return error_out_of_memory(&engine->catalog.error);
    world->is_stepping = true;
    if (world->missed_reloads.count > 0) world_tell_missed_reloads(world);
    if (world->scene) dispatch_number(world, world->scene->id, MESSAGE_UPDATE, dt);
    salvo_status status = world_step(world->sim, dt);
    world->steps++;
    if (world->replay.is_open) replay_note_step(world);
    world->is_out_of_memory = false;
    release_old_retained(engine->L, world);
    if (world->reports.count > 0) {
        report_tell_scripts(world);
        report_free(world, false);
    }
    world->has_stepped = true;
    if (finish) finish(world);
    world->is_stepping = world->has_stepped = false;
    apply_pending_changes(engine);
    return status == SALVO_ERROR_MEMORY ? error_out_of_memory(&engine->catalog.error) : status;
}

salvo_status script_world_check_step(const salvo_world *world, double dt) {
    struct error *error = &world->engine->catalog.error;
    TRY(script_world_check_changeable(world));
    if (world->is_stepping || world_is_busy(world->sim))
        return error_set(error, SALVO_ERROR_STATE,
                         "step cannot be called from inside the world's own step or "
                         "one of its callbacks");
    return check_range(error, "dt", dt, 0, MAX_STEP_SECONDS);
}

salvo_status script_world_step(salvo_world *world, double dt) {
    return script_world_step_with(world, dt, script_world_tell_host);
}

salvo_status script_world_step_with(salvo_world *world, double dt, void (*finish)(salvo_world *world)) {
    salvo_engine *engine = world->engine;
    TRY(script_world_check_step(world, dt));
    if (!lua_checkstack(engine->L, CALL_STACK_SLOTS)) return error_out_of_memory(&engine->catalog.error);
    engine_enter(engine);
    pin(engine->L, world);
    salvo_status status = take_step(world, dt, finish);
    unpin(engine->L, world);
    engine_leave(engine);
    return status;
}

/* ---- Small services ---- */

uint64_t script_world_random(salvo_world *world, struct handle *subject) {
    if (subject && id_kind(subject->id) == ID_SCRIPTED && !subject->is_scene) {
        uint64_t *state = &((struct object_handle *)subject)->random_state;
        if (!world->sim || !world_is_predicting(world->sim)) return random_next(state);
    }
    bool has_stream = subject && !subject->is_released && id_kind(subject->id) != ID_SCRIPTED;
    return world_random(world->sim, has_stream ? subject->id : 0);
}

void script_world_emit(lua_State *L, salvo_world *world, salvo_event *event) {
    const salvo_allocator *allocator = &world->engine->def.allocator;
    engine_charge(world->engine, L, sizeof *event / 8);
    event->key = script_keys_take(L, world, event);
    script_world_push_anchors(L, world);
    lua_insert(L, -2);
    int payload = luaL_ref(L, -2);
    event->payload = (uint32_t)payload;
    bool has_room = array_reserve(allocator, &world->recent.payloads, world->recent.payloads.count + 1);
    if (has_room && world_emit(world->sim, event))
        world->recent.payloads.items[world->recent.payloads.count++] = payload;
    else
        luaL_unref(L, -1, payload);
    lua_pop(L, 1);
    if (!has_room) script_error(L, "out of memory");
}

const char *optional_team(lua_State *L, salvo_world *world, int index) {
    if (lua_isnoneornil(L, index)) return NULL;
    index = lua_absindex(L, index);
    if (!lua_isstring(L, index)) script_type_error(L, index, "team", "a string or a whole number");
    script_world_push_field(L, world, WORLD_INTEGER_TEAMS);
    if (lua_type(L, index) == LUA_TNUMBER) {
        lua_Integer number = read_integer(L, index, "team", LUA_MININTEGER, LUA_MAXINTEGER);
        lua_pushfstring(L, "%I", number);
        lua_copy(L, -1, index);
        lua_pushinteger(L, number);
    } else {
        lua_pushvalue(L, index);
        lua_pushnil(L);
    }
    lua_rawset(L, -3);
    lua_pop(L, 1);
    return read_text(L, index, "team");
}

void push_team(lua_State *L, const salvo_world *world, const char *team) {
    lua_pushstring(L, team);
    if (!team || !script_world_is_open(L, world)) return;
    script_world_push_field(L, world, WORLD_INTEGER_TEAMS);
    lua_pushvalue(L, -2);
    if (lua_rawget(L, -2) != LUA_TNIL) lua_copy(L, -1, -3);
    lua_pop(L, 2);
}

salvo_world *open_world_self(lua_State *L) {
    salvo_world *world = gc_resource_self(L, &world_class);
    script_world_need_open(L, world);
    return world;
}

salvo_world *changeable_world_self(lua_State *L) {
    salvo_world *world = gc_resource_self(L, &world_class);
    script_world_need_changeable(L, world);
    return world;
}
