#include "script/world/handle.h"

#include "script/runtime/arguments.h"
#include "script/world/handle_state.h"
#include "script/world/unmet_shots.h"
#include "sim/body.h"
#include "sim/predict.h"
#include "sim/projectile.h"
#include "sim/store/shot_weapons.h"
#include "sim/zone.h"

enum {
    FIRST_BUCKET_COUNT = 64
};

/* ---- The table of handles ---- */

static struct handle **bucket_of(const salvo_world *world, salvo_id id) {
    return &world->buckets[handle_bucket(world, id)];
}

static void insert(salvo_world *world, struct handle *handle) {
    struct handle **bucket = bucket_of(world, handle->id);
    handle->next_in_bucket = *bucket;
    *bucket = handle;
}

static bool grow_buckets(salvo_world *world) {
    const salvo_allocator *allocator = &world->engine->def.allocator;
    struct handle **old = world->buckets;
    size_t old_count = world->bucket_count, count = old_count ? old_count * 2 : FIRST_BUCKET_COUNT;
    struct handle **buckets = memory_new(allocator, count, sizeof *buckets);
    if (!buckets) return false;
    world->buckets = buckets;
    world->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (struct handle *handle = old[i], *next; handle; handle = next) {
            next = handle->next_in_bucket;
            insert(world, handle);
        }
    }
    memory_free(allocator, (void *)old, old_count, sizeof *old);
    return true;
}

void *handle_prepare(lua_State *L, salvo_world *world, const struct class *class, size_t size,
                     struct compiled_def *compiled) {
    luaL_checkstack(L, 8, NULL);
    if (world->handle_count >= world->bucket_count && !grow_buckets(world)) script_error(L, "out of memory");
    struct handle *handle =
        class_new(L, class, size, HANDLE_EXTRA + (compiled ? (int)compiled->part_count : 0));
    handle->world = world;
    handle->compiled = compiled;
    handle->is_released = true;
    script_world_push_anchors(L, world);
    lua_rawgeti(L, -1, world->self);
    lua_setiuservalue(L, -3, HANDLE_WORLD);
    lua_pushvalue(L, -2);
    handle->reference = luaL_ref(L, -2);
    lua_pop(L, 1);
    return handle;
}

void handle_anchor(lua_State *L, struct handle *handle) {
    salvo_world *world = handle->world;
    if (world->handle_count >= world->bucket_count && !grow_buckets(world)) script_error(L, "out of memory");
    script_world_push_anchors(L, world);
    lua_pushvalue(L, -2);
    handle->reference = luaL_ref(L, -2);
    lua_pop(L, 1);
}

void handle_insert(struct handle *handle) {
    insert(handle->world, handle);
    handle->world->handle_count++;
}

bool handle_names_live_object(const struct handle *handle) {
    return body_is_alive(handle->world->sim, handle->id) ||
           projectile_is_alive(handle->world->sim, handle->id);
}

void handle_adopt(lua_State *L, struct handle *handle, salvo_id id) {
    salvo_world *world = handle->world;
    handle->id = id;
    handle->is_released = handle->is_inert = id == 0;
    if (id) {
        handle_insert(handle);
        return;
    }
    script_world_push_anchors(L, world);
    luaL_unref(L, -1, handle->reference);
    lua_pop(L, 1);
}

void handle_unanchor(lua_State *L, int anchors, struct handle *handle) {
    struct handle **link = bucket_of(handle->world, handle->id);
    while (*link != handle)
        link = &(*link)->next_in_bucket;
    *link = handle->next_in_bucket;
    handle->world->handle_count--;
    luaL_unref(L, lua_absindex(L, anchors), handle->reference);
}

void handle_remember(lua_State *L, struct handle *handle) {
    if (!handle->id) return;
    script_world_push_field(L, handle->world, WORLD_DEPARTED);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, (lua_Integer)handle->id);
    lua_pop(L, 1);
}

/* ---- Last values ---- */

void handle_take_last_values(struct handle *handle) {
    const struct world *sim = handle->world->sim;
    if (id_kind(handle->id) == ID_BODY) {
        struct body_handle *body = (struct body_handle *)handle;
        body_read(sim, handle->id, &body->last);
    } else if (handle->class == &projectile_class) {
        struct projectile_handle *projectile = (struct projectile_handle *)handle;
        salvo_body_info target;
        projectile_read(sim, handle->id, &projectile->last);
        bool has_health =
            handle->compiled->prefab.target_shape && body_read(sim, handle->id, &target) == SALVO_OK;
        projectile->health = has_health ? target.health : INFINITY;
    }
    handle->is_released = true;
}

void handle_retain_for_events(struct handle *handle) {
    handle->is_released = true;
    handle->next_gone = handle->world->recent.handles;
    handle->world->recent.handles = handle;
}

/* A handle normally stays until its events have been read. Timers and predicted projectiles are in no event,
 * and solveAim predicts many without a step between them, so theirs go at once. */
void handle_release(struct handle *handle) {
    lua_State *L = handle->world->engine->L;
    handle_take_last_values(handle);
    handle->world->has_lost_body |= id_kind(handle->id) == ID_BODY;
    bool is_ghost = id_kind(handle->id) == ID_PROJECTILE && projectile_is_ghost(handle->id);
    if ((is_ghost || handle->class == &timer_class) && lua_checkstack(L, 4)) {
        script_world_push_anchors(L, handle->world);
        handle_unanchor(L, -1, handle);
        lua_pop(L, 1);
    } else {
        handle_retain_for_events(handle);
    }
}

void handles_take_last_values(salvo_world *world) {
    for (size_t i = 0; i < world->bucket_count; i++)
        for (struct handle *handle = world->buckets[i]; handle; handle = handle->next_in_bucket)
            if (!handle->is_released) handle_take_last_values(handle);
}

void handles_close(salvo_world *world) {
    memory_free(&world->engine->def.allocator, (void *)world->buckets, world->bucket_count,
                sizeof *world->buckets);
    world->buckets = NULL;
    world->bucket_count = 0;
}

/* ---- Handles for ids ---- */

static struct handle *push_known(lua_State *L, salvo_world *world, salvo_id id) {
    luaL_checkstack(L, 8, NULL);
    struct handle *handle = handle_find(world, id);
    if (handle) {
        script_world_push_anchored(L, world, handle->reference);
        return handle;
    }
    if (id_kind(id) == ID_PROJECTILE) return NULL;
    script_world_push_field(L, world, WORLD_DEPARTED);
    lua_rawgeti(L, -1, (lua_Integer)id);
    handle = lua_touserdata(L, -1);
    lua_replace(L, -2);
    if (!handle) lua_pop(L, 1);
    return handle;
}

static struct handle *push_new_body(lua_State *L, salvo_world *world, salvo_id id, salvo_body_info info) {
    bool is_alive = body_is_alive(world->sim, id);
    if (is_alive) body_read(world->sim, id, &info);
    const struct class *class = zone_read(world->sim, id) ? &zone_class
                                : info.is_target          ? &target_class
                                                          : &collider_class;
    struct body_handle *body = handle_prepare(L, world, class, sizeof *body, NULL);
    body->last = info;
    body->layer = is_alive ? body_layer(world->sim, id) : NULL;
    handle_adopt(L, &body->handle, id);
    if (is_alive)
        world_watch_object(world->sim, id);
    else
        handle_retain_for_events(&body->handle);
    handle_remember(L, &body->handle);
    return &body->handle;
}

static struct projectile_handle *push_dead_projectile(lua_State *L, salvo_world *world, salvo_id id) {
    struct projectile_handle *projectile =
        handle_prepare(L, world, &projectile_class, sizeof *projectile, NULL);
    projectile->is_from_events = true;
    projectile->health = projectile->last.max_life_time = INFINITY;
    projectile->last.rotation = quat_identity();
    projectile->last.damage_scale = 1;
    handle_adopt(L, &projectile->handle, id);
    handle_retain_for_events(&projectile->handle);
    return projectile;
}

/* A projectile's handle refers to its owner's and its weapon's from the start. Otherwise what `p.owner` shows
 * of a dead owner would depend on whether the collector had taken that handle yet. */
void handle_keep_owner(lua_State *L, struct handle *projectile) {
    salvo_projectile_info *info = &((struct projectile_handle *)projectile)->last;
    projectile_read(projectile->world->sim, projectile->id, info);
    handle_push(L, projectile->world, shot_weapon(projectile->world->sim, projectile->id));
    lua_setiuservalue(L, -2, HANDLE_WEAPON);
    if (id_kind(info->owner) != ID_BODY) return;
    handle_push(L, projectile->world, info->owner);
    lua_setiuservalue(L, -2, HANDLE_OWNER);
}

static struct handle *push_new_projectile(lua_State *L, salvo_world *world, salvo_id id) {
    if (!projectile_is_alive(world->sim, id)) {
        unmet_shots_meet_spent(L, world);
        struct handle *spent = push_known(L, world, id);
        return spent ? spent : &push_dead_projectile(L, world, id)->handle;
    }
    struct compiled_def *compiled = compiled_def_at(world->engine, projectile_prefab(world->sim, id));
    struct projectile_handle *projectile =
        handle_prepare(L, world, &projectile_class, sizeof *projectile, compiled);
    projectile->generation = projectile_generation(world->sim, id);
    handle_adopt(L, &projectile->handle, id);
    world_watch_object(world->sim, id);
    struct tally tally = tally_take(world, id);
    handle_keep_owner(L, &projectile->handle);
    tally_write(L, &projectile->handle, tally);
    return &projectile->handle;
}

struct handle *handle_push_body(lua_State *L, salvo_world *world, salvo_id id, bool is_target,
                                uint64_t user_id) {
    if (id && !script_world_is_open(L, world)) id = 0;
    struct handle *handle = id ? push_known(L, world, id) : NULL;
    if (handle) return handle;
    if (id_kind(id) == ID_PROJECTILE) return push_new_projectile(L, world, id);
    if (id_kind(id) == ID_BODY) {
        salvo_body_info info = {
            .rotation = quat_identity(), .health = INFINITY, .user_id = user_id, .is_target = is_target};
        return push_new_body(L, world, id, info);
    }
    lua_pushnil(L);
    return NULL;
}

struct handle *handle_push(lua_State *L, salvo_world *world, salvo_id id) {
    return handle_push_body(L, world, id, true, 0);
}

bool handle_push_if_alive(lua_State *L, salvo_world *world, salvo_id id) {
    const struct handle *known = id_kind(id) == ID_SCRIPTED ? handle_find(world, id) : NULL;
    bool is_alive =
        known ? !known->is_released : body_is_alive(world->sim, id) || projectile_is_alive(world->sim, id);
    return is_alive && handle_push(L, world, id);
}

struct handle *handle_push_from_event(lua_State *L, salvo_world *world, const salvo_event *event) {
    struct handle *handle = handle_push(L, world, event->projectile);
    struct projectile_handle *projectile = (struct projectile_handle *)handle;
    if (!handle || handle->class != &projectile_class || !projectile->is_from_events) return handle;
    if (event->prefab) projectile->last.prefab = event->prefab;
    if (event->projectile_user_id) projectile->last.user_id = event->projectile_user_id;
    if (event->type > SALVO_EVENT_DESTROY) return handle;
    projectile->last.owner = event->source;
    projectile->last.position = event->position;
    projectile->last.velocity = event->vector;
    projectile->last.rotation = quat_look(vec_unit_or(event->vector, vec(0, 0, -1)), vec(0, 1, 0));
    return handle;
}

void handle_push_stand_in(lua_State *L, salvo_world *world, salvo_id id, const salvo_event *event,
                          bool is_target) {
    struct handle *handle;
    if (id_kind(id) == ID_PROJECTILE) {
        struct projectile_handle *p = handle_prepare(L, world, &projectile_class, sizeof *p, NULL);
        p->health = INFINITY;
        p->last = (salvo_projectile_info){
            .rotation = quat_identity(), .max_life_time = INFINITY, .damage_scale = 1};
        if (id == event->projectile) {
            p->last.prefab = event->prefab;
            p->last.user_id = event->projectile_user_id;
            p->last.position = event->position;
        }
        handle = &p->handle;
    } else if (id_kind(id) == ID_BODY) {
        struct body_handle *body =
            handle_prepare(L, world, is_target ? &target_class : &collider_class, sizeof *body, NULL);
        body->last = (salvo_body_info){.rotation = quat_identity(),
                                       .health = INFINITY,
                                       .user_id = id == event->body ? event->body_user_id : 0,
                                       .is_target = is_target};
        handle = &body->handle;
    } else {
        lua_pushnil(L);
        return;
    }
    handle_adopt(L, handle, 0);
    handle->id = id;
}

void handle_dress_self(lua_State *L, struct handle *handle, int index, unsigned part, bool is_from_save) {
    const struct compiled_def *compiled = handle->compiled;
    const char *dress = compiled->builtin_movements & part_bit(part) ? "dressSteeringSelf"
                        : compiled->has_columns & part_bit(part)     ? "dressKernelSelf"
                        : is_from_save                               ? "dressSelf"
                                                                     : NULL;
    if (!dress) {
        compiled_def_push_entry(L, compiled, compiled_def_entry(part, PART_METATABLE));
        lua_setmetatable(L, -2);
        return;
    }
    lua_pushnil(L);
    lua_setmetatable(L, -2);
    engine_push_core(handle->world->engine, L, dress);
    lua_pushvalue(L, -2);
    compiled_def_push_entry(L, compiled, compiled_def_entry(part, PART_METATABLE));
    lua_pushvalue(L, index);
    lua_pushinteger(L, part + 1);
    lua_call(L, 4, 0);
}

void handle_push_self(lua_State *L, struct handle *handle, int index, unsigned part) {
    index = lua_absindex(L, index);
    if (lua_getiuservalue(L, index, HANDLE_FIRST_SELF + (int)part) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newtable(L);
    handle_dress_self(L, handle, index, part, false);
    handle->last_self = lua_topointer(L, -1);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, index, HANDLE_FIRST_SELF + (int)part);
}

void handle_push_data(lua_State *L, int index) {
    if (lua_getiuservalue(L, index, HANDLE_DATA) != LUA_TNIL) return;
    lua_newtable(L);
    lua_copy(L, -1, -2);
    lua_setiuservalue(L, index, HANDLE_DATA);
}
