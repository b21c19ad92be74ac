#include "script/dispatch.h"

#include "script/report.h"
#include "sim/predict.h"
#include "sim/projectile.h"

#include <string.h>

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
    if (call_protected(engine, body, context, results) == SALVO_OK) return true;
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
    if (!handle || !handle->layout || !lua_checkstack(L, CALL_STACK_SLOTS)) return false;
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

bool delivery_call(const struct delivery *delivery, unsigned part, enum message message, int argument_count,
                   int results) {
    const struct handle *handle = delivery->handle;
    if (!(handle->layout->listeners[message] & ~handle_parts_off(handle) & part_bit(part))) return false;
    lua_rawgeti(delivery->L, LUA_REGISTRYINDEX, handle->layout->table);
    lua_rawgeti(delivery->L, -1, layout_entry(part, (int)message));
    return call_part(delivery, part, message_names[message], argument_count, results);
}

void delivery_send(const struct delivery *delivery, enum message message, int argument_count) {
    const struct handle *handle = delivery->handle;
    for (part_set parts = handle->layout->listeners[message]; parts && !handle->is_released;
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

/* ---- Messages from scripts ---- */

static struct handle *self_with_parts(lua_State *L) {
    struct handle *handle = handle_test(L, 1);
    if (!handle) class_refuse_self(L, "projectile or weapon");
    return handle;
}

/* The name is at index 2, and the arguments follow it. */
static void send_by_name(lua_State *L, struct handle *handle, const char *name, int argument_count) {
    struct delivery delivery;
    if (!delivery_open(&delivery, handle->world, handle->id, name)) return;
    for (int i = 0; i < argument_count; i++)
        lua_pushvalue(L, 3 + i);
    int top = lua_gettop(L);
    for (unsigned part = 0; part <= handle->layout->own_part && !handle->is_released; part++) {
        if (handle_parts_off(handle) & part_bit(part)) continue;
        layout_push_values(L, handle->layout, part);
        lua_pushvalue(L, 2);
        if (lua_rawget(L, -2) == LUA_TFUNCTION) call_part(&delivery, part, name, argument_count, 0);
        lua_settop(L, top);
    }
    delivery_close(&delivery);
}

/* Most of a weapon's messages have nobody to hear them. */
static bool is_heard(lua_State *L, const struct layout *layout) {
    int top = lua_gettop(L);
    bool found = false;
    lua_rawgeti(L, LUA_REGISTRYINDEX, layout->table);
    for (unsigned part = 0; part <= layout->own_part && !found; part++) {
        lua_rawgeti(L, top + 1, layout_entry(part, PART_VALUES));
        lua_pushvalue(L, 2);
        found = lua_rawget(L, -2) == LUA_TFUNCTION;
        lua_pop(L, 2);
    }
    lua_settop(L, top);
    return found;
}

int handle_send_message(lua_State *L) {
    struct handle *handle = self_with_parts(L);
    const char *name = read_text(L, 2, "the message's name");
    if (!handle_may_change(L, handle, "send a message") || !handle->layout || !is_heard(L, handle->layout))
        return 0;
    struct world *sim = handle->world->sim;
    bool is_ghost = id_kind(handle->id) == ID_PROJECTILE && projectile_is_ghost(handle->id);
    if (world_is_predicting(sim) && !is_ghost) return 0;
    int argument_count = lua_gettop(L) - 2;
    luaL_checkstack(L, 2 * argument_count + CALL_STACK_SLOTS, "too many arguments");

    lua_State *previous = engine_switch_thread(handle->world->engine, L);
    defer_begin(sim);
    send_by_name(L, handle, name, argument_count);
    defer_end(sim);
    engine_switch_thread(handle->world->engine, previous);
    return 0;
}

int handle_part_of_self(lua_State *L, const struct handle *handle, int handle_index, int self_index) {
    for (unsigned part = 0; handle->layout && part < handle->layout->part_count; part++) {
        lua_getiuservalue(L, handle_index, HANDLE_FIRST_SELF + (int)part);
        bool is_it = lua_rawequal(L, -1, self_index);
        lua_pop(L, 1);
        if (is_it) return (int)part;
    }
    return NO_PART;
}

int handle_find_part(lua_State *L, const struct handle *handle, int index) {
    const struct layout *layout = handle->layout;
    if (!layout) return NO_PART;
    if (lua_type(L, index) == LUA_TSTRING) {
        for (unsigned part = 0; part < layout->part_count; part++)
            if (part != layout->own_part && strcmp(layout->parts[part].name, lua_tostring(L, index)) == 0)
                return (int)part;
        return strcmp(layout->prefab.name, lua_tostring(L, index)) == 0 ? (int)layout->own_part : NO_PART;
    }
    int part = lua_istable(L, index) ? handle_part_of_self(L, handle, 1, index) : NO_PART;
    if (part != NO_PART) return part;
    engine_push_core(handle->world->engine, L, "findPart");
    lua_pushinteger(L, layout->number);
    lua_pushvalue(L, index);
    lua_call(L, 2, 1);
    part = (int)lua_tointeger(L, -1) - 1;
    lua_pop(L, 1);
    return part;
}

int handle_get_component(lua_State *L) {
    struct handle *handle = self_with_parts(L);
    lua_settop(L, 2);
    int part = handle_find_part(L, handle, 2);
    if (part == NO_PART)
        lua_pushnil(L);
    else
        handle_push_self(L, handle, 1, (unsigned)part);
    return 1;
}

/* ---- Steerings that run in C ---- */

static salvo_status send_tuning(lua_State *L, void *context) {
    const struct wanted *wanted = context;
    salvo_world *world = wanted->world;
    struct handle *handle = handle_push(L, world, wanted->id);
    handle_push_self(L, handle, -1, wanted->part);
    const struct steering *shared =
        &handle->layout->prefab.steerings[handle->layout->parts[wanted->part].steering];
    struct steering tuned = steering_read(L, world->engine, -1);
    tuned.activation_delay = shared->activation_delay;
    tuned.listens = shared->listens;
    script_check(L, world->engine, projectile_tune_steering(world->sim, wanted->id, &tuned));
    return SALVO_OK;
}

static int active_tuned_part(const struct projectile_handle *projectile) {
    const struct handle *handle = &projectile->handle;
    unsigned steering = projectile_steering(handle->world->sim, handle->id);
    if (steering == NO_STEERING) return NO_PART;
    unsigned part = handle->layout->steering_parts[steering];
    return projectile->tuned & handle->layout->movements & part_bit(part) ? (int)part : NO_PART;
}

void dispatch_retune(salvo_world *world, salvo_id id) {
    struct projectile_handle *projectile = (struct projectile_handle *)handle_find(world, id);
    int part = projectile && projectile->tuned ? active_tuned_part(projectile) : NO_PART;
    if (part == NO_PART) return;
    struct callback callback = {world, &projectile->handle, part, .name = message_names[MESSAGE_ACTIVATE]};
    prepared(&callback, send_tuning, &(struct wanted){world, id, (unsigned)part}, 0);
}

int tune_steering(lua_State *L) {
    struct projectile_handle *projectile = class_self(L, &projectile_class);
    struct handle *handle = &projectile->handle;
    unsigned part = (unsigned)lua_tointeger(L, 2) - 1;
    if (!handle_may_end(L, handle)) return 0;
    projectile->tuned |= part_bit(part);
    handle->world->has_tuned_steering = true;
    if (active_tuned_part(projectile) == (int)part)
        send_tuning(L, &(struct wanted){handle->world, handle->id, part});
    return 0;
}
