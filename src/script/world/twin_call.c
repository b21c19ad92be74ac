#include "script/world/twin_call.h"

#include "script/world/callback.h"
#include "script/world/handle_state.h"
#include "script/world/hit_value.h"
#include "script/world/tallies.h"
#include "sim/projectile.h"

#include <string.h>

int twin_push(const struct twin_call *call, const char *key) {
    return lua_getfield(call->L, lua_isnil(call->L, TWIN_SELF) ? TWIN_VALUES : TWIN_SELF, key);
}

double twin_number(const struct twin_call *call, const char *key, double if_nil) {
    double number = twin_push(call, key) == LUA_TNIL ? if_nil : lua_tonumber(call->L, -1);
    lua_pop(call->L, 1);
    return number;
}

bool twin_flag(const struct twin_call *call, const char *key) {
    twin_push(call, key);
    bool flag = lua_toboolean(call->L, -1);
    lua_pop(call->L, 1);
    return flag;
}

struct twin_value twin_own_field(const struct twin_call *call, int field) {
    const struct part *part = &call->compiled->parts[call->part];
    if (!call->has_self) {
        uint32_t count = tally_read(call->world, call->id, call->part, part->twin->fields[field]);
        return count ? (struct twin_value){count, .is_true = true} : part->twin_values[field];
    }
    lua_State *L = call->L;
    int type = twin_push(call, part->twin->fields[field]);
    /* The text lasts as long as `self` has it. */
    struct twin_value value = {lua_tonumber(L, -1), type == LUA_TSTRING ? lua_tostring(L, -1) : NULL,
                               lua_toboolean(L, -1)};
    lua_pop(L, 1);
    return value;
}

void twin_need_self(struct twin_call *call) {
    lua_State *L = call->L;
    if (!lua_isnil(L, TWIN_SELF)) return;
    struct handle *handle = handle_push(L, call->world, call->id);
    lua_replace(L, TWIN_HANDLE);
    call->world->engine->running->subject = handle;
    handle_push_self(L, handle, TWIN_HANDLE, call->part);
    lua_replace(L, TWIN_SELF);
    call->has_self = true;
}

void twin_set(struct twin_call *call, const char *key) {
    twin_need_self(call);
    lua_pushstring(call->L, key);
    lua_insert(call->L, -2);
    lua_rawset(call->L, TWIN_SELF);
}

void twin_set_flag(struct twin_call *call, const char *key, bool value) {
    lua_pushboolean(call->L, value);
    twin_set(call, key);
}

bool twin_count(struct twin_call *call, int field) {
    const struct part *part = &call->compiled->parts[call->part];
    const char *key = part->twin->fields[field];
    if (!call->L)
        return !part->twin_values[field].is_true && !projectile_is_ghost(call->id) &&
               !handle_find(call->world, call->id) && tally_add(call->world, call->id, call->part, key);
    twin_need_self(call);
    bool is_new = twin_push(call, key) == LUA_TNIL;
    lua_pushinteger(call->L, 1);
    if (is_new)
        lua_remove(call->L, -2);
    else
        lua_arith(call->L, LUA_OPADD);
    twin_set(call, key);
    return true;
}

bool twin_sibling_has(const struct twin_call *call, const char *component, const char *key) {
    lua_State *L = call->L;
    const struct compiled_def *compiled = call->compiled;
    for (unsigned part = 0; part < compiled->part_count; part++) {
        if (strcmp(compiled->parts[part].name, component) != 0) continue;
        if (!compiled->parts[part].twin) return true;
        if (!L) return handle_find(call->world, call->id) != NULL;
        int top = lua_gettop(L);
        bool has = !lua_isnil(L, TWIN_HANDLE) &&
                   lua_getiuservalue(L, TWIN_HANDLE, HANDLE_FIRST_SELF + (int)part) != LUA_TNIL &&
                   lua_getfield(L, -1, key) != LUA_TNIL;
        lua_settop(L, top);
        return has;
    }
    return false;
}

/* A script may have given this one `self` a method of its own, or a field any value. */
static bool has_plain_self(const struct twin_call *call) {
    lua_State *L = call->L;
    if (lua_isnil(L, TWIN_SELF)) return true;
    compiled_def_push_entry(L, call->compiled, compiled_def_entry(call->part, PART_METATABLE));
    bool is_plain = lua_getmetatable(L, TWIN_SELF) && lua_rawequal(L, -1, -2);
    for (lua_pushnil(L); is_plain && lua_next(L, TWIN_SELF); lua_pop(L, 1))
        is_plain = !lua_isfunction(L, -1);
    lua_settop(L, TWIN_VALUES);
    return is_plain;
}

static bool try_twin(struct twin_call *call, const struct handle *handle, twin_function *run) {
    lua_State *L = call->L;
    lua_settop(L, 0);
    if (handle) {
        script_world_push_anchored(L, call->world, handle->reference);
        lua_getiuservalue(L, TWIN_HANDLE, HANDLE_FIRST_SELF + (int)call->part);
    } else {
        lua_settop(L, TWIN_SELF);
    }
    call->has_self = !lua_isnil(L, TWIN_SELF);
    compiled_def_push_values(L, call->compiled, call->part);
    return !call->world->engine->skips_twins && has_plain_self(call) && run(call);
}

static void call_lua_instead(struct twin_call *call) {
    lua_State *L = call->L;
    lua_settop(L, TWIN_VALUES);
    twin_need_self(call);
    struct hit_value *hit = NULL;
    if (call->collision) {
        push_collision(L, call->world, call->id, call->collision);
        hit = lua_touserdata(L, -1);
        hit->velocity = call->velocity;
    } else if (call->message == MESSAGE_AIM) {
        salvo_projectile_info info;
        projectile_read(call->world->sim, call->id, &info);
        push_aim(L, call->world, &info);
    }
    int argument = lua_gettop(L);
    compiled_def_push_entry(L, call->compiled, compiled_def_entry(call->part, (int)call->message));
    lua_pushvalue(L, TWIN_SELF);
    lua_pushvalue(L, TWIN_HANDLE);
    if (argument > TWIN_VALUES) lua_pushvalue(L, argument);
    lua_call(L, 2 + (argument > TWIN_VALUES), 0);
    if (!hit) return;
    call->collision->is_skipped = hit->is_skipped;
    call->collision->response = finish_collision(L, argument);
}

static salvo_status run_message(lua_State *L, void *context) {
    struct twin_call *call = context;
    call->L = L;
    if (!try_twin(call, handle_find(call->world, call->id),
                  call->compiled->parts[call->part].twin->messages[call->message]))
        call_lua_instead(call);
    return SALVO_OK;
}

static bool has_self(const struct handle *handle, unsigned part) {
    lua_State *L = handle->world->engine->L;
    if (!lua_checkstack(L, 4)) return true;
    script_world_push_anchored(L, handle->world, handle->reference);
    bool has = lua_getiuservalue(L, -1, HANDLE_FIRST_SELF + (int)part) != LUA_TNIL;
    lua_pop(L, 2);
    return has;
}

/* A protected call and a budget would cost more than the twin. They are left out if nothing could tell. */
static bool try_bare(struct twin_call *call, const struct handle *handle, struct callback *callback) {
    salvo_engine *engine = call->world->engine;
    const struct twin *twin = call->compiled->parts[call->part].twin;
    if (!twin->fields || engine->running || engine->has_budget || engine->def.observe_callback ||
        engine->skips_twins || (handle && has_self(handle, call->part)))
        return false;
    call->L = NULL;
    call->has_self = false;
    engine->running = callback;
    engine->nesting++;
    bool has_run = twin->messages[call->message](call);
    engine->nesting--;
    engine->running = NULL;
    return has_run;
}

bool twins_send(salvo_world *world, salvo_id projectile, enum message message, struct collision *collision) {
    if (id_kind(projectile) != ID_PROJECTILE || world->runaways.count > 0 || world->is_out_of_memory)
        return false;
    struct compiled_def *compiled = compiled_def_at(world->engine, projectile_prefab(world->sim, projectile));
    if (!(compiled->twinned & message_bit(message))) return false;
    struct twin_call call = {
        .world = world, .id = projectile, .compiled = compiled, .message = message, .collision = collision};
    if (collision) call.velocity = projectile_velocity(world->sim, projectile);
    /* Enough of a handle to name the callback, for a projectile that may never need one. */
    struct handle stand_in = {&projectile_class, world, projectile, .compiled = compiled,
                              .is_released = true};
    for (part_set parts = compiled->listeners[message]; parts && !(collision && collision->is_skipped);
         parts &= parts - 1) {
        struct handle *handle = handle_find(world, projectile);
        call.part = first_part(parts);
        if (handle && handle_parts_off(handle) & part_bit(call.part)) continue;
        struct callback callback = {world, handle ? handle : &stand_in, (int)call.part,
                                    .name = message_names[message], .budget = BUDGET_CALLBACK};
        if (!try_bare(&call, handle, &callback)) callback_run(&callback, run_message, &call);
    }
    return true;
}

static bool has_method(const struct twin *twin, const char *method) {
    return twin && twin->timer_method.name && strcmp(twin->timer_method.name, method) == 0;
}

bool twin_run_state_method(lua_State *L, const struct handle *timer, struct handle *owner,
                           const char *method) {
    salvo_world *world = owner->world;
    if (owner->class != &object_class || !owner->compiled) return false;
    struct twin_call call = {L, world, owner->id, owner->compiled, .part = owner->compiled->own_part};
    const struct twin *twin = call.compiled->parts[call.part].twin;
    if (!has_method(twin, method) || world->engine->skips_twins || world->runaways.count > 0) return false;
    script_world_push_anchors(L, world);
    lua_rawgeti(L, 1, timer->reference);
    lua_rawgeti(L, 1, owner->reference);
    bool is_table = lua_getiuservalue(L, 2, HANDLE_RECEIVER) == LUA_TTABLE;
    lua_copy(L, 3, TWIN_HANDLE);
    lua_copy(L, 4, TWIN_SELF);
    lua_settop(L, TWIN_SELF);
    bool has_run = is_table && twin->timer_method.run(&call);
    lua_settop(L, 0);
    return has_run;
}

bool twin_run_method(lua_State *L, struct handle *owner, unsigned part, const char *method) {
    const struct twin *twin = owner->compiled->parts[part].twin;
    if (owner->class != &projectile_class || !has_method(twin, method)) return false;
    struct twin_call call = {L, owner->world, owner->id, owner->compiled, .part = part};
    bool has_run = try_twin(&call, owner, twin->timer_method.run);
    lua_settop(L, 0);
    return has_run;
}
