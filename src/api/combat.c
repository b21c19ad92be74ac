/* The rules of combat. */
#include "api/api.h"
#include "script/runtime/call.h"
#include "script/world/handle.h"
#include "sim/body.h"
#include "sim/reflect.h"

salvo_status salvo_target_set_damage_multiplier(salvo_world *world, salvo_id target, const char *kind,
                                                double multiplier) {
    WORLD_ENTRY(world, salvo_target_set_damage_multiplier(world, target, kind, multiplier));
    TRY(api_check_change(world));
    return target_set_multiplier(world->sim, target, (struct kind_factor){kind, multiplier});
}

salvo_status salvo_projectile_reflect(salvo_world *world, salvo_id projectile, const salvo_reflect_def *def) {
    WORLD_ENTRY(world, salvo_projectile_reflect(world, projectile, def));
    TRY(api_check_change(world));
    salvo_reflect_def whole = salvo_reflect_def_default();
    TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
    return projectile_reflect(world->sim, projectile, &whole);
}

/* ---- Statuses ---- */

struct status_call {
    salvo_world *world;
    salvo_id target;
    const char *method, *name;
    const salvo_apply_def *def; /* May be NULL. */
    uint32_t result;
};

static void set_handle(lua_State *L, salvo_world *world, const char *key, salvo_id id) {
    handle_push(L, world, id);
    lua_setfield(L, -2, key);
}

static void push_apply_options(lua_State *L, salvo_world *world, const salvo_apply_def *def) {
    lua_createtable(L, 0, 5);
    set_handle(L, world, "source", def->source);
    set_handle(L, world, "weapon", def->weapon);
    set_handle(L, world, "projectile", def->projectile);
    lua_pushinteger(L, def->stacks ? def->stacks : 1);
    lua_setfield(L, -2, "stacks");
    if (def->duration == 0) return;
    lua_pushnumber(L, def->duration);
    lua_setfield(L, -2, "duration");
}

static salvo_status call_method(lua_State *L, void *context) {
    struct status_call *call = context;
    handle_push(L, call->world, call->target);
    lua_getfield(L, -1, call->method);
    lua_insert(L, -2);
    lua_pushstring(L, call->name);
    if (call->def) push_apply_options(L, call->world, call->def);
    lua_call(L, call->def ? 3 : 2, 1);
    call->result = (uint32_t)lua_tointeger(L, -1);
    return SALVO_OK;
}

static salvo_status call_target(struct status_call *call) {
    salvo_engine *engine = call->world->engine;
    if (id_kind(call->target) != ID_BODY || !body_is_alive(call->world->sim, call->target))
        return error_set(&engine->catalog.error, SALVO_ERROR_STALE_ID, "that is not the id of a live target");
    salvo_status status = call_from_host(engine, BUDGET_CALLBACK, call_method, call);
    /* An error in the status's own functions is an event. So one that comes back here is about an argument.
     */
    return status == SALVO_ERROR_SCRIPT ? SALVO_ERROR_ARGUMENT : status;
}

salvo_status salvo_target_apply(salvo_world *world, salvo_id target, const char *name,
                                const salvo_apply_def *def) {
    WORLD_ENTRY(world, salvo_target_apply(world, target, name, def));
    TRY(api_check_change(world));
    TRY(api_check_pointer(world->engine, name, "name"));
    salvo_apply_def whole = salvo_apply_def_default();
    TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
    return call_target(&(struct status_call){world, target, "apply", name, &whole, 0});
}

salvo_status salvo_target_stacks(salvo_world *world, salvo_id target, const char *name, uint32_t *stacks) {
    WORLD_ENTRY(world, salvo_target_stacks(world, target, name, stacks));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, name, "name"));
    TRY(api_check_pointer(world->engine, stacks, "stacks"));
    struct status_call call = {world, target, "stacks", name, NULL, 0};
    TRY(call_target(&call));
    *stacks = call.result;
    return SALVO_OK;
}

salvo_status salvo_target_clear_status(salvo_world *world, salvo_id target, const char *name) {
    WORLD_ENTRY(world, salvo_target_clear_status(world, target, name));
    TRY(api_check_change(world));
    return call_target(&(struct status_call){world, target, "clearStatus", name, NULL, 0});
}
