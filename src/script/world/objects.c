#include "script/world/objects.h"

#include "script/world/callback.h"
#include "script/world/dispatch.h"
#include "script/world/handle_state.h"
#include "sim/body.h"
#include "sim/character.h"

struct state_call {
    const struct handle *handle;
    const char *name;
    const double *dt;
};

static salvo_status call_state_method(lua_State *L, void *context) {
    const struct state_call *call = context;
    script_world_push_anchored(L, call->handle->world, call->handle->reference);
    lua_getiuservalue(L, 1, HANDLE_STATE);
    if (lua_getfield(L, 2, call->name) == LUA_TNIL) return SALVO_OK;
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 1);
    if (call->dt) lua_pushnumber(L, *call->dt);
    callback_invoke(L, call->handle->world->engine, call->dt ? 3 : 2);
    return SALVO_OK;
}

void object_call_state(struct handle *handle, const char *name, const double *dt) {
    struct callback callback = {handle->world, handle, NO_PART, .name = name, .budget = BUDGET_CALLBACK};
    if (handle->is_released || handle->is_scene) return;
    defer_begin(handle->world->sim);
    if (callback_run(&callback, call_state_method, &(struct state_call){handle, name, dt}) ==
            OUTCOME_FAILED &&
        dt)
        ((struct object_handle *)handle)->wants_steps = false;
    defer_end(handle->world->sim);
}

void objects_tell_owner_down(salvo_world *world, salvo_id owner) {
    lua_State *L = world->engine->L;
    if (!lua_checkstack(L, 4)) return;
    for (size_t i = 0; i < world->objects.count; i++) {
        struct handle *object = world->objects.items[i];
        if (!object) continue;
        script_world_push_anchored(L, world, object->reference);
        bool is_owned = handle_owner(L, lua_gettop(L)) == owner;
        lua_pop(L, 1);
        if (is_owned) object_call_state(object, "onOwnerDown", NULL);
    }
}

void objects_remove_owner(salvo_world *world, salvo_id body) {
    bool may_own = handle_find(world, body) != NULL;
    defer_begin(world->sim);
    body_remove(world->sim, body);
    if (may_own) objects_tell_owner_down(world, body);
    defer_end(world->sim);
}

/* A death is told when the outermost call ends, which is too late if that call also revives the target. */
salvo_status objects_revive_owner(salvo_world *world, salvo_id target, double health) {
    if (target_is_dead(world->sim, target) && handle_find(world, target))
        objects_tell_owner_down(world, target);
    return target_revive(world->sim, target, health);
}

static bool wants_update(const struct handle *handle) {
    return !handle->is_scene && handle->compiled && handle->compiled->listeners[MESSAGE_UPDATE];
}

/* `ticking` was given room for every object when that was made. */
static void list_ticking(salvo_world *world) {
    size_t kept = 0;
    world->ticking.count = 0;
    world->objects_changed = false;
    for (size_t i = 0; i < world->objects.count; i++) {
        struct object_handle *object = (struct object_handle *)world->objects.items[i];
        if (!object) continue;
        object->position = kept;
        world->objects.items[kept++] = &object->handle;
        if (object->wants_steps || wants_update(&object->handle))
            world->ticking.items[world->ticking.count++] = &object->handle;
    }
    world->objects.count = kept;
}

void objects_start_step(salvo_world *world, double dt) {
    if (world->objects_changed) list_ticking(world);
    for (size_t i = 0; i < world->ticking.count; i++)
        if (((struct object_handle *)world->ticking.items[i])->wants_steps)
            object_call_state(world->ticking.items[i], "onStepStart", &dt);
}

void objects_end_step(salvo_world *world, double dt) {
    if (world->objects_changed) list_ticking(world);
    for (size_t i = 0; i < world->ticking.count; i++) {
        struct handle *handle = world->ticking.items[i];
        if (((struct object_handle *)handle)->wants_steps) object_call_state(handle, "onStepEnd", &dt);
        if (!handle->is_released && wants_update(handle))
            dispatch_number(world, handle->id, MESSAGE_UPDATE, dt);
    }
}

void objects_announce_reload(salvo_world *world, bool (*was_reloaded)(const salvo_world *world,
                                                                      const struct compiled_def *compiled)) {
    for (size_t i = 0; i < world->objects.count; i++) {
        struct handle *handle = world->objects.items[i];
        if (!handle || !handle->compiled || !was_reloaded(world, handle->compiled)) continue;
        object_call_state(handle, message_names[MESSAGE_RELOAD], NULL);
        if (!handle->is_released) dispatch_reload(world, handle->id);
    }
}
