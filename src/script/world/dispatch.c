#include "script/world/dispatch.h"

#include "script/defs/movement.h"
#include "script/runtime/arguments.h"
#include "script/runtime/failure.h"
#include "script/world/callback.h"
#include "script/world/report.h"
#include "sim/projectile.h"

/* ---- Deliveries ---- */

struct wanted {
    salvo_world *world;
    salvo_id id;
    unsigned part;
};

static salvo_status make_handle(lua_State *L, void *context) {
    const struct wanted *wanted = context;
    handle_push(L, wanted->world, wanted->id);
    return SALVO_OK;
}

static salvo_status make_self(lua_State *L, void *context) {
    const struct wanted *wanted = context;
    handle_push_self(L, handle_push(L, wanted->world, wanted->id), -1, wanted->part);
    return SALVO_OK;
}

static bool prepared(const struct callback *callback, protected_body *body, void *context, int results) {
    salvo_engine *engine = callback->world->engine;
    /* Lua collects the whole heap before it gives up, which must not be repeated for every projectile. */
    if (callback->world->is_out_of_memory) return false;
    salvo_status status = call_protected(engine, body, context, results);
    if (status == SALVO_OK) return true;
    if (status == SALVO_ERROR_MEMORY && engine->sandbox && callback->world->is_stepping)
        callback->world->is_out_of_memory = sandbox_is_full(engine->sandbox);
    if (!budget_is_spent(engine)) report_failure(callback);
    return false;
}

bool delivery_open(struct delivery *delivery, salvo_world *world, salvo_id id, const char *name) {
    lua_State *L = world->engine->L;
    struct handle *handle = handle_find(world, id);
    if (!handle) {
        struct callback callback = {world, .part = NO_PART, .name = name};
        if (!prepared(&callback, make_handle, &(struct wanted){world, id, 0}, 0)) return false;
        handle = handle_find(world, id);
    }
    if (!handle || !handle->compiled || !lua_checkstack(L, CALL_STACK_SLOTS)) return false;
    *delivery = (struct delivery){L, handle, lua_gettop(L)};
    lua_pushcfunction(L, failure_capture);
    script_world_push_anchors(L, world);
    lua_rawgeti(L, -1, handle->reference);
    return true;
}

bool delivery_add(const struct delivery *delivery, const char *name, protected_body *push, void *context) {
    struct callback callback = {delivery->handle->world, delivery->handle, NO_PART, .name = name};
    return prepared(&callback, push, context, 1);
}

/* Calls the function on top of the stack. Nothing here allocates, once the part has its `self`. */
static inline bool call_part(const struct delivery *delivery, unsigned part, const char *name,
                             int argument_count, int results) {
    lua_State *L = delivery->L;
    struct handle *handle = delivery->handle;
    struct callback callback = {handle->world, handle, (int)part, .name = name, .budget = BUDGET_CALLBACK};
    int base = delivery->base;
    if (lua_getiuservalue(L, base + DELIVERY_HANDLE, HANDLE_FIRST_SELF + (int)part) == LUA_TNIL) {
        lua_pop(L, 1);
        if (!prepared(&callback, make_self, &(struct wanted){handle->world, handle->id, part}, 1))
            return false;
    }
    if (handle->is_scene)
        lua_rawgeti(L, base + DELIVERY_ANCHORS, handle->world->self);
    else
        lua_pushvalue(L, base + DELIVERY_HANDLE);
    for (int i = 0; i < argument_count; i++)
        lua_pushvalue(L, base + DELIVERY_ARGUMENTS + i);
    return callback_call(&callback, base + DELIVERY_HANDLER, argument_count + 2, results) == OUTCOME_RETURNED;
}

bool delivery_call_function(const struct delivery *delivery, unsigned part, const char *name,
                            int argument_count, int results) {
    return call_part(delivery, part, name, argument_count, results);
}

bool delivery_call(const struct delivery *delivery, unsigned part, enum message message, int argument_count,
                   int results) {
    const struct handle *handle = delivery->handle;
    if (!(handle->compiled->listeners[message] & ~handle_parts_off(handle) & part_bit(part))) return false;
    lua_rawgeti(delivery->L, LUA_REGISTRYINDEX, handle->compiled->table);
    lua_rawgeti(delivery->L, -1, compiled_def_entry(part, (int)message));
    return call_part(delivery, part, message_names[message], argument_count, results);
}

void delivery_send(const struct delivery *delivery, enum message message, int argument_count) {
    const struct handle *handle = delivery->handle;
    for (part_set parts = handle->compiled->listeners[message]; parts && !handle->is_released;
         parts &= parts - 1) {
        delivery_call(delivery, first_part(parts), message, argument_count, 0);
        lua_settop(delivery->L, delivery->base + DELIVERY_HANDLE + argument_count);
    }
}

void dispatch_message(salvo_world *world, salvo_id id, enum message message) {
    struct delivery delivery;
    if (!delivery_open(&delivery, world, id, message_names[message])) return;
    delivery_send(&delivery, message, 0);
    delivery_close(&delivery);
}

void dispatch_number(salvo_world *world, salvo_id id, enum message message, double number) {
    struct delivery delivery;
    if (!delivery_open(&delivery, world, id, message_names[message])) return;
    lua_pushnumber(delivery.L, number);
    delivery_send(&delivery, message, 1);
    delivery_close(&delivery);
}

void dispatch_reload(salvo_world *world, salvo_id id) {
    defer_begin(world->sim);
    dispatch_message(world, id, MESSAGE_RELOAD);
    defer_end(world->sim);
}

/* ---- Steerings that run in C ---- */

static void tune(lua_State *L, const struct wanted *wanted, bool is_in_force) {
    salvo_world *world = wanted->world;
    struct handle *handle = handle_push(L, world, wanted->id);
    handle_push_self(L, handle, -1, wanted->part);
    const struct steering *shared =
        &handle->compiled->prefab.steerings[handle->compiled->parts[wanted->part].steering];
    struct steering tuned = steering_read(L, world->engine, -1);
    tuned.activation_delay = shared->activation_delay;
    tuned.listens = shared->listens;
    tuned.part = shared->part;
    tuned.layered = shared->layered;
    script_check(L, world->engine, projectile_tune_steering(world->sim, wanted->id, &tuned, is_in_force));
}

static salvo_status send_tuning(lua_State *L, void *context) {
    tune(L, context, false);
    return SALVO_OK;
}

/* Of the active steering and the layered ones. */
static part_set tuned_parts_in_use(const struct projectile_handle *projectile) {
    const struct handle *handle = &projectile->handle;
    unsigned steering = projectile_steering(handle->world->sim, handle->id);
    part_set parts = steering == NO_STEERING ? 0 : part_bit(handle->compiled->steering_parts[steering]);
    for (uint64_t layers = handle->compiled->prefab.layers; layers; layers &= layers - 1)
        parts |= part_bit(handle->compiled->steering_parts[first_part(layers)]);
    return projectile->tuned & handle->compiled->builtin_movements & parts;
}

void dispatch_retune(salvo_world *world, salvo_id id) {
    struct projectile_handle *projectile = (struct projectile_handle *)handle_find(world, id);
    part_set parts = projectile && projectile->tuned ? tuned_parts_in_use(projectile) : 0;
    for (; parts; parts &= parts - 1) {
        struct callback callback = {world, &projectile->handle, (int)first_part(parts),
                                    .name = message_names[MESSAGE_ACTIVATE]};
        prepared(&callback, send_tuning, &(struct wanted){world, id, first_part(parts)}, 0);
    }
}

void steering_mark_tuned(lua_State *L, struct projectile_handle *projectile, unsigned part) {
    struct handle *handle = &projectile->handle;
    projectile->tuned |= part_bit(part);
    handle->world->has_tuned_steering = true;
    if (tuned_parts_in_use(projectile) & part_bit(part))
        send_tuning(L, &(struct wanted){handle->world, handle->id, part});
}

void steering_adopt_tuning(lua_State *L, struct projectile_handle *projectile) {
    for (part_set parts = tuned_parts_in_use(projectile); parts; parts &= parts - 1)
        tune(L, &(struct wanted){projectile->handle.world, projectile->handle.id, first_part(parts)}, true);
}
