#include "script/world/handle_state.h"

#include "script/runtime/arguments.h"
#include "script/runtime/call.h"
#include "script/runtime/vector.h"
#include "script/world/timer_handle.h"
#include "sim/body.h"
#include "sim/kernel.h"
#include "sim/projectile.h"

#include <stdlib.h>

void handle_switch_off(struct handle *handle, int part) {
    handle->switched_off = handle_parts_off(handle) | part_bit((unsigned)part);
    handle->switched_off_at = handle->world->engine->reloads;
    if (!handle->is_released && handle->compiled &&
        handle->compiled->listeners[MESSAGE_VELOCITY] & part_bit((unsigned)part))
        projectile_bar_kernels(handle->world->sim, handle->id);
}

bool handle_drop_state(struct handle *handle, int part) {
    lua_State *L = handle->world->engine->L;
    if (handle->is_released || !lua_checkstack(L, 6)) return false;
    script_world_push_anchored(L, handle->world, handle->reference);
    bool has_self = lua_getiuservalue(L, -1, HANDLE_FIRST_SELF + part) == LUA_TTABLE;
    if (has_self) {
        /* Timers may hold the table itself, so it is emptied. Numbers and the like cost nothing, and stay. */
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (lua_type(L, -1) < LUA_TSTRING && lua_type(L, -2) == LUA_TSTRING) continue;
            lua_pushvalue(L, -2);
            lua_pushnil(L);
            lua_rawset(L, -5);
        }
    }
    lua_pop(L, 2);
    return has_self;
}

bool handle_is_alive(const struct handle *handle) {
    if (handle->is_released) return false;
    if (id_kind(handle->id) == ID_BODY) return body_is_alive(handle->world->sim, handle->id);
    return handle->class != &projectile_class || projectile_is_alive(handle->world->sim, handle->id);
}

bool handle_is_dying_target(const struct handle *handle) {
    return handle->class == &target_class && handle->compiled && !handle->is_released &&
           !handle_is_alive(handle);
}

salvo_projectile_info projectile_handle_read(const struct handle *handle) {
    salvo_projectile_info info = ((const struct projectile_handle *)handle)->last;
    if (!handle->is_released) projectile_read(handle->world->sim, handle->id, &info);
    return info;
}

void projectile_stamp_event(const struct handle *projectile, salvo_event *event) {
    salvo_projectile_info info = projectile_handle_read(projectile);
    event->projectile = projectile->id;
    event->prefab = info.prefab;
    event->projectile_user_id = info.user_id;
    event->source = info.owner;
}

void push_aim(lua_State *L, salvo_world *world, const salvo_projectile_info *info) {
    if (!info->aim && info->has_aim_point)
        push_vector(L, info->aim_point);
    else
        handle_push(L, world, info->aim);
}

int handle_part_of_self(lua_State *L, const struct handle *handle, int handle_index, int self_index) {
    for (unsigned part = 0; handle->compiled && part < handle->compiled->part_count; part++) {
        lua_getiuservalue(L, handle_index, HANDLE_FIRST_SELF + (int)part);
        bool is_it = lua_rawequal(L, -1, self_index);
        lua_pop(L, 1);
        if (is_it) return (int)part;
    }
    return NO_PART;
}

const char *handle_kind_name(const struct handle *handle) {
    return handle->class == &object_class ? ((const struct object_handle *)handle)->kind
                                          : handle->class->name;
}

const char *handle_team(const struct handle *handle) {
    if (handle->class == &object_class) return ((const struct object_handle *)handle)->team;
    if (handle->class == &projectile_class) return projectile_handle_read(handle).team;
    return handle->is_released ? ((const struct body_handle *)handle)->last.team
                               : body_team(handle->world->sim, handle->id);
}

const char *handle_side(lua_State *L, int index) {
    const struct handle *handle = lua_touserdata(L, index);
    const char *team = handle_team(handle);
    if (team || handle->class != &object_class) return team;
    if (lua_getiuservalue(L, index, HANDLE_OWNER) != LUA_TNIL) team = handle_team(lua_touserdata(L, -1));
    lua_pop(L, 1);
    return team;
}

salvo_id handle_owner(lua_State *L, int index) {
    const struct handle *handle = lua_touserdata(L, index);
    if (handle->class == &projectile_class) return projectile_handle_read(handle).owner;
    if (handle->class != &object_class) return 0;
    lua_getiuservalue(L, index, HANDLE_OWNER);
    salvo_id owner = handle_id(lua_touserdata(L, -1));
    lua_pop(L, 1);
    return owner;
}

struct handle *handle_test(lua_State *L, int index) {
    void *object;
    const struct class *class = class_claimed(L, index, &object);
    bool is_handle = class == &projectile_class || class == &target_class || class == &collider_class ||
                     class == &object_class || class == &zone_class;
    return is_handle ? object : NULL;
}

struct handle *optional_handle(lua_State *L, const salvo_world *world, int index, const char *name) {
    if (lua_isnoneornil(L, index)) return NULL;
    struct handle *handle = handle_test(L, index);
    if (!handle) script_type_error(L, index, name, "a target, collider, projectile or weapon");
    if (handle->world != world) script_error(L, "%s belongs to another world", name);
    return handle;
}

bool handle_may_end(lua_State *L, const struct handle *handle) {
    if (!handle_is_alive(handle)) return false;
    script_world_need_changeable(L, handle->world);
    return true;
}

bool handle_may_change(lua_State *L, const struct handle *handle, const char *what) {
    if (handle_may_end(L, handle)) return true;
    if (handle->is_inert) return false;
    script_error(L, "cannot %s: this %s is no longer alive; check its `alive` first", what,
                 handle_kind_name(handle));
}

bool handle_may_assign(lua_State *L, const struct handle *handle) {
    return handle_may_end(L, handle) ||
           handle_may_change(L, handle, lua_pushfstring(L, "set its %s", lua_tostring(L, 2)));
}

static struct handle *metamethod_self(lua_State *L) {
    struct handle *handle = handle_test(L, 1);
    return handle ? handle : class_self(L, &timer_class);
}

static lua_Integer shown_id(const struct handle *handle) {
    return (lua_Integer)(handle->class == &timer_class ? ((const struct timer_handle *)handle)->serial
                                                       : handle->id);
}

static int handle_order(lua_State *L) {
    lua_pushinteger(L, shown_id(metamethod_self(L)));
    return 1;
}

static int handle_to_string(lua_State *L) {
    const struct handle *handle = metamethod_self(L);
    if (handle->compiled)
        lua_pushfstring(L, "%s '%s' %I", handle_kind_name(handle), handle->compiled->prefab.name,
                        (lua_Integer)handle->id);
    else
        lua_pushfstring(L, "%s %I", handle_kind_name(handle), shown_id(handle));
    return 1;
}

static const luaL_Reg handle_metamethods[] = {
    {SANDBOX_ORDER_FIELD, handle_order}, {"__tostring", handle_to_string}, {NULL, NULL}};

const struct class projectile_class = {"projectile", handle_metamethods};
const struct class collider_class = {"collider", handle_metamethods};
const struct class target_class = {"target", handle_metamethods};
const struct class object_class = {"scripted object", handle_metamethods};
const struct class zone_class = {"zone", handle_metamethods};
const struct class timer_class = {"timer", handle_metamethods};

struct launch_order {
    uint64_t serial;
    salvo_id id;
};

static int compare_launches(const void *first, const void *second) {
    const struct launch_order *a = first, *b = second;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

bool sort_by_launch(salvo_world *world, id_list *ids) {
    size_t count = ids->count;
    if (count < 2) return true;
    struct launch_order *order = memory_new(&world->engine->def.allocator, count, sizeof *order);
    if (!order) return false;
    for (size_t i = 0; i < count; i++) {
        salvo_id id = ids->items[i];
        order[i] = (struct launch_order){
            id_kind(id) == ID_BODY ? body_serial(world->sim, id) : projectile_serial(world->sim, id), id};
    }
    qsort(order, count, sizeof *order, compare_launches);
    for (size_t i = 0; i < count; i++)
        ids->items[i] = order[i].id;
    memory_free(&world->engine->def.allocator, order, count, sizeof *order);
    return true;
}
