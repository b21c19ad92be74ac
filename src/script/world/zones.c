#include "script/world/zones.h"

#include "script/defs/shape_value.h"
#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "script/world/callback.h"
#include "script/world/dispatch.h"
#include "script/world/handle_state.h"
#include "sim/body.h"
#include "sim/zone.h"

const char *const zone_affects_names[] = {"enemies", "friends", "all", NULL};

/* ---- Definitions ---- */

struct compiled_def *zone_definition_find(lua_State *L, salvo_engine *engine, int index) {
    index = lua_absindex(L, index);
    engine_push_core(engine, L, "linkZone");
    lua_pushvalue(L, index);
    lua_call(L, 1, 1);
    struct compiled_def *compiled = compiled_def_at(engine, (uint32_t)lua_tointeger(L, -1));
    lua_pop(L, 1);
    return compiled;
}

static double number_field(lua_State *L, int values, const char *key, double fallback) {
    return lua_getfield(L, values, key) == LUA_TNUMBER ? lua_tonumber(L, -1) : fallback;
}

/* These two leave what they read on the stack. */
static void fill_effects(lua_State *L, const struct compiled_def *compiled, unsigned own,
                         struct zone_effects *effects) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    compiled_def_push_values(L, compiled, compiled->own_part);
    int values = lua_gettop(L);
    lua_getfield(L, values, "acceleration");
    if (!(own & ZONE_ACCELERATION))
        effects->acceleration = optional_vector(L, -1, "acceleration", vec_zero());
    if (!(own & ZONE_PULL)) effects->pull = number_field(L, values, "pull", 0);
    if (!(own & ZONE_TIME_SCALE)) effects->time_scale = number_field(L, values, "timeScale", 1);
}

static void fill_def(lua_State *L, salvo_world *world, const struct compiled_def *compiled, unsigned given,
                     salvo_zone_def *def) {
    struct zone_effects effects = {def->acceleration, def->pull, def->time_scale};
    int values = lua_gettop(L) + 1;
    fill_effects(L, compiled, given, &effects);
    def->acceleration = effects.acceleration;
    def->pull = effects.pull;
    def->time_scale = effects.time_scale;
    if (!def->shape && lua_getfield(L, values, "shape") != LUA_TNIL) def->shape = read_shape(L, -1, "shape");
    if (!def->team && lua_getfield(L, values, "team") != LUA_TNIL) def->team = optional_team(L, world, -1);
    if (!(given & ZONE_MAX_LIFE_TIME)) def->max_life_time = number_field(L, values, "maxLifeTime", 0);
    if (!(given & ZONE_AFFECTS) && lua_getfield(L, values, "affects") != LUA_TNIL)
        def->affects = (salvo_zone_affects)read_choice(L, -1, "affects", zone_affects_names);
    if (!(given & ZONE_MASK) && lua_getfield(L, values, "mask") != LUA_TNIL)
        def->mask = optional_mask(L, -1, "mask");
}

/* ---- Adding ---- */

static int remember(lua_State *L) {
    handle_remember(L, lua_touserdata(L, 1));
    return 0;
}

salvo_status zone_handle_add(lua_State *L, salvo_world *world, salvo_zone_def def, unsigned given,
                             struct compiled_def *compiled) {
    if (!(given & ZONE_MASK)) def.mask = UINT64_MAX;
    if (compiled) fill_def(L, world, compiled, given, &def);
    id_list *updating = &world->updating_targets;
    bool updates = compiled && compiled->listeners[MESSAGE_UPDATE];
    struct body_handle *body = handle_prepare(L, world, &zone_class, sizeof *body, compiled);
    salvo_id id = 0;
    salvo_status status =
        !updates || array_reserve(&world->engine->def.allocator, updating, updating->count + 1)
            ? zone_add(world->sim, &def, given & (ZONE_ACCELERATION | ZONE_PULL | ZONE_TIME_SCALE), &id)
            : error_out_of_memory(&world->engine->catalog.error);
    handle_adopt(L, &body->handle, id);
    body->last = (salvo_body_info){
        .position = def.position, .velocity = def.velocity, .rotation = def.rotation, .user_id = def.user_id};
    if (!id) return status;
    world_watch_object(world->sim, id);
    if (updates) updating->items[updating->count++] = id;
    /* Its caller never learns the id of a zone whose adding failed, so none may be left behind. */
    lua_pushcfunction(L, remember);
    lua_pushvalue(L, -2);
    if (lua_pcall(L, 1, 0, 0) == LUA_OK) return SALVO_OK;
    lua_pop(L, 1);
    body_remove(world->sim, id);
    return error_out_of_memory(&world->engine->catalog.error);
}

/* ---- Messages ---- */

struct visit {
    struct handle *zone;
    salvo_id other;
    enum message message;
};

static salvo_status push_other(lua_State *L, void *context) {
    const struct visit *visit = context;
    handle_push(L, visit->zone->world, visit->other);
    return SALVO_OK;
}

static salvo_status call_given_function(lua_State *L, void *context) {
    const struct visit *visit = context;
    script_world_push_anchored(L, visit->zone->world, visit->zone->reference);
    lua_getiuservalue(L, -1, HANDLE_CALLBACKS);
    lua_getfield(L, -1, message_names[visit->message]);
    lua_remove(L, -2);
    lua_insert(L, -2);
    push_other(L, context);
    callback_invoke(L, visit->zone->world->engine, 2);
    return SALVO_OK;
}

void zone_tell(salvo_world *world, salvo_id zone, enum message message, salvo_id other) {
    struct body_handle *body = (void *)handle_find(world, zone);
    if (!body) return;
    struct visit visit = {&body->handle, other, message};
    struct delivery delivery;
    if (body->handle.compiled && body->handle.compiled->listeners[message] &&
        delivery_open(&delivery, world, zone, message_names[message])) {
        if (delivery_add(&delivery, message_names[message], push_other, &visit))
            delivery_send(&delivery, message, 1);
        delivery_close(&delivery);
    }
    if (!(body->callbacks & message_bit(message))) return;
    struct callback callback = {world, &body->handle, NO_PART, .name = message_names[message],
                                .budget = BUDGET_CALLBACK};
    callback_run(&callback, call_given_function, &visit);
}

/* ---- Reloads ---- */

static salvo_status refresh_zone(lua_State *L, void *context) {
    const struct handle *handle = context;
    struct zone zone = *zone_read(handle->world->sim, handle->id);
    fill_effects(L, handle->compiled, zone.own_effects, &zone.effects);
    return zone_set_effects(handle->world->sim, handle->id, zone.effects, zone.own_effects);
}

void zones_refresh(salvo_world *world) {
    id_list zones = {0};
    (void)zone_list(world->sim, &zones);
    for (size_t i = 0; i < zones.count; i++) {
        struct handle *handle = handle_find(world, zones.items[i]);
        if (handle && handle->compiled && handle->compiled->prefab.changed)
            call_protected(world->engine, refresh_zone, handle, 0);
    }
    array_free(&world->engine->def.allocator, &zones);
}
