#include "script/state/handle_load.h"

#include "script/state/handle_archive.h"
#include "script/state/record.h"
#include "script/world/dispatch.h"
#include "script/world/handle_state.h"
#include "script/world/timer_handle.h"
#include "sim/body.h"
#include "sim/projectile.h"
#include "sim/store/shot_weapons.h"
#include "sim/timer.h"
#include "sim/zone.h"

#include <stdlib.h>
#include <string.h>

static enum id_kind id_kind_of(const struct class *class) {
    if (class == &object_class) return ID_SCRIPTED;
    if (class == &timer_class) return ID_TIMER;
    return class == &projectile_class ? ID_PROJECTILE : ID_BODY;
}

static uint64_t serial_of_object(salvo_id id) {
    return (uint64_t)(id_generation(id) - 1) * MAX_SLOTS + id_slot(id);
}

static bool matches_live_object(const salvo_world *world, const struct class *class, salvo_id id,
                                const struct compiled_def *compiled) {
    salvo_body_info info;
    if (handle_find(world, id)) return false;
    if (class == &object_class) return id_slot(id) < MAX_SLOTS && serial_of_object(id) < world->objects_made;
    if (class == &timer_class) return timer_is_pending(world->sim, id);
    if (class == &projectile_class)
        return compiled && projectile_is_alive(world->sim, id) &&
               projectile_prefab(world->sim, id) == compiled->prefab.number;
    return body_read(world->sim, id, &info) == SALVO_OK && info.is_target == (class == &target_class) &&
           (zone_read(world->sim, id) != NULL) == (class == &zone_class);
}

static bool suits_class(const struct class *class, const struct compiled_def *compiled) {
    if (!compiled) return true;
    if (class == &object_class) return !compiled->prefab.definition;
    return strcmp(compiled->kind, class->name) == 0;
}

void push_saved_handle(lua_State *L, struct references *references, salvo_world *world) {
    struct archive *archive = references->archive;
    const struct class *class =
        handle_classes[archive_integer(archive, "a class", 0, handle_class_number(&zone_class))];
    salvo_id id = archive_integer(archive, "id", 0, UINT64_MAX);
    bool is_dead = archive_flag(archive, "dead", false);
    const struct prefab *prefab = reference_prefab(references, "definition", NULL);
    struct compiled_def *compiled = prefab ? compiled_def_at(world->engine, prefab->number) : NULL;
    bool fits =
        id ? id_kind(id) == id_kind_of(class) && (is_dead || matches_live_object(world, class, id, compiled))
           : is_dead;
    if (!archive_require(archive, fits && suits_class(class, compiled), "a handle has no object")) return;

    struct handle *handle = handle_prepare(L, world, class, handle_class_size(class), compiled);
    handle_adopt(L, handle, is_dead ? 0 : id);
    handle->id = id;
    handle->is_inert = id == 0;
    archive_handle(references, handle);
    if (!is_dead) world_watch_object(world->sim, id);
    if (class == &projectile_class && !is_dead)
        projectile_read(world->sim, id, &((struct projectile_handle *)handle)->last);
}

static bool is_of_class(lua_State *L, const salvo_world *world, const struct class *class) {
    const struct handle *handle = any_handle_test(L, -1, world);
    return handle && (class ? handle->class == class : handle->class != &timer_class);
}

static bool handle_takes(lua_State *L, const struct handle *handle, lua_Integer slot) {
    const salvo_world *world = handle->world;
    bool is_object = handle->class == &object_class;
    if (slot < HANDLE_DATA ||
        slot >= HANDLE_FIRST_SELF + (handle->compiled ? handle->compiled->part_count : 0) ||
        !handle_slot_is_state(handle, (int)slot))
        return false;
    if (slot >= HANDLE_FIRST_SELF) return lua_istable(L, -1);
    if (handle->class == &timer_class) {
        if (slot == HANDLE_OWNER) return is_of_class(L, world, NULL) || gc_resource_test(L, -1, &world_class);
        return lua_istable(L, -1) ||
               (slot == HANDLE_METHOD ? lua_type(L, -1) == LUA_TSTRING : lua_isuserdata(L, -1));
    }
    if (slot == HANDLE_DATA) return true;
    if (handle->class == &target_class) return slot == HANDLE_STATUSES && lua_istable(L, -1);
    if (!is_object && handle->class != &projectile_class) return false;
    if (slot == HANDLE_OWNER) return is_of_class(L, world, NULL);
    return is_object ? lua_istable(L, -1) : is_of_class(L, world, &object_class);
}

bool store_saved_slot(lua_State *L, const salvo_world *world, int index, lua_Integer slot) {
    const struct handle *handle = any_handle_test(L, index, world);
    bool fits = handle ? handle_takes(L, handle, slot)
                       : class_test(L, index, &hit_class) &&
                             (slot == KEEPS_BODY
                                  ? is_of_class(L, world, NULL)
                                  : slot == KEEPS_PROJECTILE && is_of_class(L, world, &projectile_class));
    return fits && lua_setiuservalue(L, index, (int)slot);
}

/* ---- Finishing. The handle is on top of the stack. ---- */

static bool finish_timer(lua_State *L, struct timer_handle *timer) {
    int index = lua_gettop(L);
    bool is_whole = lua_getiuservalue(L, index, HANDLE_OWNER) != LUA_TNIL &&
                    lua_getiuservalue(L, index, HANDLE_RECEIVER) != LUA_TNIL &&
                    timer_handle_push_method(L, index) == LUA_TSTRING;
    if (!is_whole) return false;
    timer->owner = handle_test(L, index + 1);
    timer->method = lua_tostring(L, index + 3);
    return timer->part == NO_PART ||
           (timer->owner && timer->owner->compiled && timer->part < (int)timer->owner->compiled->part_count);
}

static bool finish_object(lua_State *L, struct archive *archive, struct handle *handle) {
    salvo_world *world = handle->world;
    if (lua_getiuservalue(L, -1, HANDLE_STATE) != LUA_TTABLE) return false;
    lua_pop(L, 1);
    if (handle->is_released) return !handle->is_scene;
    if (handle->is_scene && (world->scene || !handle->compiled)) return false;
    if (handle->is_scene) world->scene = handle;
    return archive_require_memory(
        archive, array_push(archive->allocator, &world->objects, handle) &&
                     array_reserve(archive->allocator, &world->ticking, world->objects.count));
}

/* A dead one stays where events and projectiles can find it by its id, for as long as a handle that has just
 * died does. */
static void file_handle(lua_State *L, struct handle *handle) {
    bool is_found_by_id = handle->id && handle->class != &timer_class;
    if (handle->is_released && is_found_by_id && !handle_find(handle->world, handle->id) &&
        !handle_names_live_object(handle)) {
        handle_anchor(L, handle);
        handle_insert(handle);
        handle_retain_for_events(handle);
    }
    if (is_found_by_id && handle->class != &projectile_class &&
        handle_find(handle->world, handle->id) == handle)
        handle_remember(L, handle);
}

/* The first format has a projectile's weapon only in its handle. */
static bool finish_projectile(lua_State *L, const struct handle *handle) {
    lua_getiuservalue(L, -1, HANDLE_WEAPON);
    salvo_id weapon = handle_id(lua_touserdata(L, -1));
    if (weapon && !shot_weapons_reserve(handle->world->sim)) return false;
    shot_set_weapon(handle->world->sim, handle->id, weapon);
    return true;
}

static void dress_selves(lua_State *L, struct handle *handle) {
    int index = lua_gettop(L);
    for (unsigned part = 0; handle->compiled && part < handle->compiled->part_count;
         part++, lua_settop(L, index))
        if (lua_getiuservalue(L, index, HANDLE_FIRST_SELF + (int)part) != LUA_TNIL)
            handle_dress_self(L, handle, index, part, true);
    if (handle->class != &projectile_class || handle->is_released ||
        !((struct projectile_handle *)handle)->tuned)
        return;
    handle->world->has_tuned_steering = true;
    steering_adopt_tuning(L, (struct projectile_handle *)handle);
}

static int by_serial(const void *left, const void *right) {
    uint64_t a = serial_of_object((*(struct handle *const *)left)->id),
             b = serial_of_object((*(struct handle *const *)right)->id);
    return (a > b) - (a < b);
}

static void tell_state_of_load(lua_State *L) {
    lua_getiuservalue(L, -1, HANDLE_STATE);
    if (lua_getfield(L, -1, "onLoad") != LUA_TFUNCTION) return;
    lua_insert(L, -2);
    lua_pushvalue(L, -3);
    lua_call(L, 2, 0);
}

void finish_saved_handles(lua_State *L, struct archive *archive, salvo_world *world, int values) {
    int top = lua_gettop(L);
    lua_getfield(L, values, "count");
    lua_Integer count = lua_tointeger(L, -1);
    /* No script runs until every handle has been checked. */
    for (int pass = 0; pass < 3; pass++) {
        for (lua_Integer i = 1; i <= count && archive_is_ok(archive); i++) {
            lua_settop(L, top);
            lua_rawgeti(L, values, i);
            struct handle *handle = any_handle_test(L, -1, world);
            if (!handle) continue;
            bool is_object = handle->class == &object_class,
                 is_live_timer = handle->class == &timer_class && !handle->is_released;
            if (pass == 0) file_handle(L, handle);
            if (pass == 0 && is_object)
                archive_require(archive, finish_object(L, archive, handle), "an object is malformed");
            if (pass == 0 && is_live_timer)
                archive_require(archive, finish_timer(L, (struct timer_handle *)handle),
                                "a timer is malformed");
            if (pass == 0 && handle->class == &projectile_class && !handle->is_released)
                archive_require_memory(archive, finish_projectile(L, handle));
            if (pass == 1) dress_selves(L, handle);
            if (pass == 2 && is_object) tell_state_of_load(L);
        }
        if (pass > 0) continue;
        if (world->objects.count > 1)
            qsort((void *)world->objects.items, world->objects.count, sizeof *world->objects.items,
                  by_serial);
        for (size_t i = 0; i < world->objects.count; i++)
            ((struct object_handle *)world->objects.items[i])->position = i;
        world->objects_changed = true;
    }
    lua_settop(L, top);
}
