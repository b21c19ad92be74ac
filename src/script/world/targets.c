#include "script/world/targets.h"

#include "script/defs/shape_value.h"
#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "script/world/dispatch.h"
#include "script/world/handle_state.h"
#include "sim/body.h"

/* ---- Definitions ---- */

struct compiled_def *target_definition_find(lua_State *L, salvo_engine *engine, int index, bool is_required) {
    index = lua_absindex(L, index);
    engine_push_core(engine, L, "linkTarget");
    lua_pushvalue(L, index);
    lua_pushboolean(L, is_required);
    lua_call(L, 2, 1);
    struct compiled_def *compiled =
        lua_isnil(L, -1) ? NULL : compiled_def_at(engine, (uint32_t)lua_tointeger(L, -1));
    lua_pop(L, 1);
    return compiled;
}

static const char *text_field(lua_State *L, int values, const char *key) {
    lua_getfield(L, values, key);
    return optional_text(L, -1, key);
}

static bool flag_field(lua_State *L, int values, const char *key) {
    lua_getfield(L, values, key);
    return lua_toboolean(L, -1);
}

void target_definition_fill(lua_State *L, salvo_world *world, const struct compiled_def *compiled,
                            salvo_body_def *def) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    compiled_def_push_values(L, compiled, compiled->own_part);
    int values = lua_gettop(L);
    if (!def->shape && lua_getfield(L, values, "shape") != LUA_TNIL) def->shape = read_shape(L, -1, "shape");
    if (!def->layer) def->layer = text_field(L, values, "layer");
    if (!def->material) def->material = text_field(L, values, "material");
    if (!def->ragdoll) def->ragdoll = text_field(L, values, "ragdoll");
    if (!def->team && lua_getfield(L, values, "team") != LUA_TNIL) def->team = optional_team(L, world, -1);
    if (def->health == 0 && lua_getfield(L, values, "health") != LUA_TNIL)
        def->health = read_number(L, -1, "health");
    def->is_unseekable |= !flag_field(L, values, "seekable");
    def->gives_no_cover |= !flag_field(L, values, "givesCover");
    def->survives_death |= flag_field(L, values, "survivesDeath");
    if (!def->has_center && lua_getfield(L, values, "center") != LUA_TNIL) {
        def->center = check_vector(L, -1, "center");
        def->has_center = true;
    }
}

/* ---- Damage multipliers ---- */

struct multiplier_list {
    struct kind_factor *items;
    size_t count;
};

/* What the list points to is left on the stack. */
static struct multiplier_list read_multipliers(lua_State *L, salvo_engine *engine, int index) {
    struct multiplier_list list = {0};
    if (lua_isnil(L, index)) return list;
    index = lua_absindex(L, index);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    engine_push_core(engine, L, "checkMultipliers");
    lua_pushvalue(L, index);
    lua_call(L, 1, 1);
    int table = lua_gettop(L);
    size_t room = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        room++;
    list.items = lua_newuserdatauv(L, room * sizeof *list.items, 0);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        list.items[list.count++] = (struct kind_factor){lua_tostring(L, -2), lua_tonumber(L, -1)};
    return list;
}

salvo_status target_assign_multipliers(lua_State *L, const struct handle *target, int index) {
    struct multiplier_list list = read_multipliers(L, target->world->engine, index);
    script_world_need_changeable(L, target->world);
    return target_set_multipliers(target->world->sim, target->id, list.items, list.count);
}

void target_push_multipliers(lua_State *L, const struct handle *target) {
    engine_push_core(target->world->engine, L, "copy");
    lua_newtable(L);
    struct kind_factor entry;
    for (uint32_t cursor = 0;
         !target->is_released && target_next_multiplier(target->world->sim, target->id, &cursor, &entry);) {
        lua_pushnumber(L, entry.factor);
        lua_setfield(L, -2, entry.kind);
    }
    lua_pushliteral(L, "damageMultipliers");
    lua_call(L, 2, 1);
}

static struct multiplier_list first_multipliers(lua_State *L, salvo_engine *engine,
                                                const struct compiled_def *compiled, int given) {
    if (given && !lua_isnil(L, given)) return read_multipliers(L, engine, given);
    if (!compiled) return (struct multiplier_list){0};
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    compiled_def_push_values(L, compiled, compiled->own_part);
    lua_getfield(L, -1, "damageMultipliers");
    return read_multipliers(L, engine, -1);
}

/* ---- Adding ---- */

static bool updates(const struct handle *handle) {
    return handle->compiled && handle->compiled->listeners[MESSAGE_UPDATE];
}

static int remember(lua_State *L) {
    handle_remember(L, lua_touserdata(L, 1));
    return 0;
}

salvo_status body_handle_add_with(lua_State *L, salvo_world *world, const salvo_body_def *def, bool is_target,
                                  struct compiled_def *compiled, int multipliers) {
    struct multiplier_list list = first_multipliers(L, world->engine, compiled, multipliers);
    id_list *updating = &world->updating_targets;
    struct body_handle *body =
        handle_prepare(L, world, is_target ? &target_class : &collider_class, sizeof *body, compiled);
    salvo_id id = 0;
    salvo_status status =
        !updates(&body->handle) || array_reserve(&world->engine->def.allocator, updating, updating->count + 1)
            ? body_add(world->sim, def, is_target, &id)
            : error_out_of_memory(&world->engine->catalog.error);
    handle_adopt(L, &body->handle, id);
    body->last = (salvo_body_info){.position = def->position,
                                   .velocity = def->velocity,
                                   .center = def->position,
                                   .rotation = def->rotation,
                                   .health = INFINITY,
                                   .user_id = def->user_id,
                                   .is_target = is_target};
    if (!id) return status;
    body->layer = body_layer(world->sim, id);
    world_watch_object(world->sim, id);
    if (updates(&body->handle)) updating->items[updating->count++] = id;
    /* Its caller never learns the id of a body whose adding failed, so none may be left behind. */
    lua_pushcfunction(L, remember);
    lua_pushvalue(L, -2);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK) {
        lua_pop(L, 1);
        status = error_out_of_memory(&world->engine->catalog.error);
    } else if (list.count > 0) {
        status = target_set_multipliers(world->sim, id, list.items, list.count);
    }
    if (status != SALVO_OK) body_remove(world->sim, id);
    return status;
}

void body_handle_start(lua_State *L) {
    struct handle *handle = lua_touserdata(L, -1);
    salvo_world *world = handle->world;
    if (!handle->id || !handle->compiled || !handle->compiled->listeners[MESSAGE_ADD]) return;
    lua_State *previous = engine_switch_thread(world->engine, L);
    defer_begin(world->sim);
    dispatch_message(world, handle->id, MESSAGE_ADD);
    defer_end(world->sim);
    engine_switch_thread(world->engine, previous);
}

/* ---- Steps and reloads ---- */

/* In the order in which they were added. False if memory runs out. */
static bool list_targets(salvo_world *world, bool (*is_wanted)(const struct handle *handle), id_list *ids) {
    ids->count = 0;
    if (body_list(world->sim, ids) != SALVO_OK) return false;
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++) {
        const struct handle *handle = handle_find(world, ids->items[i]);
        if (handle && is_wanted(handle)) ids->items[kept++] = ids->items[i];
    }
    ids->count = kept;
    return sort_by_launch(world, ids);
}

bool targets_list_updating(salvo_world *world) {
    world->must_list_targets = !list_targets(world, updates, &world->updating_targets);
    return !world->must_list_targets;
}

/* Those that these updates add get their first in the next step. */
void targets_update(salvo_world *world, double dt) {
    id_list *updating = &world->updating_targets;
    size_t due = updating->count, kept = 0;
    for (size_t i = 0; i < updating->count; i++) {
        salvo_id id = updating->items[i];
        if (!body_is_alive(world->sim, id)) continue;
        updating->items[kept++] = id;
        if (i < due && !target_is_dead(world->sim, id)) dispatch_number(world, id, MESSAGE_UPDATE, dt);
    }
    updating->count = kept;
}

static bool awaits_reload(const struct handle *handle) {
    const struct compiled_def *compiled = handle->compiled;
    return compiled && compiled->changed_at == handle->world->engine->reloads &&
           compiled->listeners[MESSAGE_RELOAD];
}

void targets_announce_reload(salvo_world *world) {
    id_list ids = {0};
    if (list_targets(world, awaits_reload, &ids))
        for (size_t i = 0; i < ids.count; i++)
            if (body_is_alive(world->sim, ids.items[i])) dispatch_reload(world, ids.items[i]);
    array_free(&world->engine->def.allocator, &ids);
}
