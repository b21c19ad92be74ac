#include "script/bind/parts.h"

#include "script/runtime/arguments.h"
#include "script/state/undo.h"
#include "script/world/dispatch.h"
#include "script/world/handle_state.h"
#include "sim/predict.h"

#include <string.h>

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
    for (unsigned part = 0; part <= handle->compiled->own_part && !handle->is_released; part++) {
        if (handle_parts_off(handle) & part_bit(part)) continue;
        compiled_def_push_values(L, handle->compiled, part);
        lua_pushvalue(L, 2);
        if (lua_rawget(L, -2) == LUA_TFUNCTION)
            delivery_call_function(&delivery, part, name, argument_count, 0);
        lua_settop(L, top);
    }
    delivery_close(&delivery);
}

/* Most of a weapon's messages have nobody to hear them. */
static bool is_heard(lua_State *L, const struct compiled_def *compiled) {
    int top = lua_gettop(L);
    bool found = false;
    lua_rawgeti(L, LUA_REGISTRYINDEX, compiled->table);
    for (unsigned part = 0; part <= compiled->own_part && !found; part++) {
        lua_rawgeti(L, top + 1, compiled_def_entry(part, PART_VALUES));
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
    bool may_hear = handle_is_dying_target(handle) || handle_may_change(L, handle, "send a message");
    if (!may_hear || !handle->compiled || !is_heard(L, handle->compiled)) return 0;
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

int handle_find_part(lua_State *L, const struct handle *handle, int index) {
    const struct compiled_def *compiled = handle->compiled;
    if (!compiled) return NO_PART;
    if (lua_type(L, index) == LUA_TSTRING) {
        for (unsigned part = 0; part < compiled->part_count; part++)
            if (part != compiled->own_part && strcmp(compiled->parts[part].name, lua_tostring(L, index)) == 0)
                return (int)part;
        return strcmp(compiled->prefab.name, lua_tostring(L, index)) == 0 ? (int)compiled->own_part : NO_PART;
    }
    int part = lua_istable(L, index) ? handle_part_of_self(L, handle, 1, index) : NO_PART;
    if (part != NO_PART) return part;
    engine_push_core(handle->world->engine, L, "findPart");
    lua_pushinteger(L, compiled->prefab.number);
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
        undoable_push_self(L, handle, (unsigned)part);
    return 1;
}

int tune_steering(lua_State *L) {
    struct projectile_handle *projectile = class_self(L, &projectile_class);
    unsigned part = (unsigned)lua_tointeger(L, 2) - 1;
    if (!handle_may_end(L, &projectile->handle)) return 0;
    bool is_undone =
        world_is_predicting(projectile->handle.world->sim) && !projectile_is_ghost(projectile->handle.id);
    if (!is_undone) steering_mark_tuned(L, projectile, part);
    return 0;
}
