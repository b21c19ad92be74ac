#include "script/world/blows.h"

#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "script/world/callback.h"
#include "script/world/dispatch.h"
#include "script/world/handle_state.h"
#include "script/world/objects.h"
#include "script/world/unmet_shots.h"
#include "sim/body.h"
#include "sim/store/check.h"
#include "sim/store/shot_weapons.h"

/* ---- Credit ---- */

void blows_credit_weapon(salvo_damage_def *damage, const struct handle *weapon) {
    if (!weapon) return;
    damage->weapon = weapon->id;
    damage->weapon_name = weapon->compiled ? weapon->compiled->prefab.name : NULL;
}

static const struct handle *weapon_of(lua_State *L, int projectile) {
    lua_getiuservalue(L, projectile, HANDLE_WEAPON);
    const struct handle *weapon = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return weapon;
}

struct handle *optional_weapon(lua_State *L, const salvo_world *world, int index) {
    struct handle *weapon = optional_handle(L, world, index, "weapon");
    if (weapon && weapon->class != &object_class) script_type_error(L, index, "weapon", "a weapon");
    return weapon;
}

void blows_read_credit(lua_State *L, salvo_world *world, int projectile, int weapon, int scale,
                       salvo_damage_def *def) {
    const struct projectile_handle *p = lua_touserdata(L, projectile);
    const struct handle *named = optional_weapon(L, world, weapon);
    blows_credit_weapon(def, named || !p ? named : weapon_of(L, projectile));
    bool is_gone = p && p->handle.is_released;
    def->has_damage_scale = is_gone || !lua_isnil(L, scale);
    def->damage_scale = optional_number(L, scale, "damageScale", is_gone ? p->last.damage_scale : 0);

    const struct callback *running = world->engine->running;
    const salvo_damage_def *status = running && running->world == world ? running->credit : NULL;
    if (!status || p || (def->source && def->source != status->source)) return;
    def->source = status->source;
    if (!def->kind) def->kind = status->kind;
    if (!def->has_damage_scale) def->damage_scale = status->damage_scale;
    def->has_damage_scale = true;
    if (named) return;
    def->weapon = status->weapon;
    def->weapon_name = status->weapon_name;
}

void blows_name_weapon(void *context, salvo_damage_def *damage) {
    salvo_world *world = context;
    lua_State *L = world->engine->L;
    const struct handle *handle = handle_find(world, damage->weapon ? damage->weapon : damage->projectile);
    if (damage->weapon) {
        blows_credit_weapon(damage, handle);
    } else if (!handle) {
        blows_credit_weapon(damage, handle_find(world, unmet_shot_weapon(world, damage->projectile)));
    } else if (handle->class == &projectile_class && lua_checkstack(L, 4)) {
        script_world_push_anchored(L, world, handle->reference);
        blows_credit_weapon(damage, weapon_of(L, -1));
        lua_pop(L, 1);
    }
}

struct arming {
    salvo_world *world;
    salvo_id projectile, weapon;
};

static salvo_status keep_weapon(lua_State *L, void *context) {
    const struct arming *arming = context;
    struct handle *projectile = handle_push(L, arming->world, arming->projectile);
    handle_push(L, arming->world, projectile_handle_read(projectile).owner);
    lua_setiuservalue(L, -2, HANDLE_OWNER);
    handle_push(L, arming->world, arming->weapon);
    lua_setiuservalue(L, -2, HANDLE_WEAPON);
    return SALVO_OK;
}

bool blows_give_weapon(void *context, salvo_id projectile, salvo_id weapon) {
    salvo_world *world = context;
    if (weapon && !shot_weapons_reserve(world->sim)) return false;
    shot_set_weapon(world->sim, projectile, weapon);
    if (!handle_find(world, projectile) && unmet_shot_can_wait(world, projectile, weapon)) return true;
    return call_protected(world->engine, keep_weapon, &(struct arming){world, projectile, weapon}, 0) ==
           SALVO_OK;
}

/* ---- Messages ---- */

void push_damage(lua_State *L, salvo_world *world, const salvo_damage_def *damage) {
    lua_createtable(L, 0, 8);
    lua_pushnumber(L, damage->amount);
    lua_setfield(L, -2, "amount");
    push_vector(L, damage->impulse);
    lua_setfield(L, -2, "impulse");
    push_vector(L, damage->point);
    lua_setfield(L, -2, "point");
    lua_pushstring(L, damage->part);
    lua_setfield(L, -2, "part");
    lua_pushstring(L, damage->kind);
    lua_setfield(L, -2, "kind");
    handle_push(L, world, damage->projectile);
    lua_setfield(L, -2, "projectile");
    handle_push(L, world, damage->source);
    lua_setfield(L, -2, "source");
    if (!damage->weapon && !damage->weapon_name) return;
    handle_push(L, world, damage->weapon);
    lua_setfield(L, -2, "weapon");
    lua_pushstring(L, damage->weapon_name);
    lua_setfield(L, -2, "weaponName");
}

message_set blows_gather_callbacks(lua_State *L, int first) {
    static const enum message messages[] = {MESSAGE_BEFORE_DAMAGE, MESSAGE_DAMAGE, MESSAGE_DEATH};
    message_set given = 0;
    for (int i = 0; i < 3; i++) {
        if (!optional_of_type(L, first + i, message_names[messages[i]], LUA_TFUNCTION)) continue;
        if (!given) lua_newtable(L);
        given |= message_bit(messages[i]);
        lua_pushvalue(L, first + i);
        lua_setfield(L, -2, message_names[messages[i]]);
    }
    if (given) lua_replace(L, first);
    return given;
}

struct blow {
    struct body_handle *target;
    enum message message;
    salvo_damage_def damage;
};

/* False if nothing listens, and then no Lua is needed. */
static bool begin_blow(struct blow *blow, salvo_world *world, salvo_id target, enum message message,
                       const salvo_damage_def *damage) {
    struct body_handle *body = id_kind(target) == ID_BODY ? (void *)handle_find(world, target) : NULL;
    const struct compiled_def *compiled = body ? body->handle.compiled : NULL;
    if (!body || !(body->callbacks & message_bit(message) || (compiled && compiled->listeners[message])))
        return false;
    *blow = (struct blow){body, message, *damage};
    return true;
}

static salvo_status push_info(lua_State *L, void *context) {
    const struct blow *blow = context;
    push_damage(L, blow->target->handle.world, &blow->damage);
    return SALVO_OK;
}

/* Takes the blow and the info. Reads what a callback has left in the info, or says what is wrong with it. */
static int read_info(lua_State *L) {
    struct blow *blow = lua_touserdata(L, 1);
    salvo_engine *engine = engine_of(L);
    lua_getfield(L, 2, "amount");
    double amount = read_amount(L, -1, "info.amount", 0, MAX_DAMAGE);
    lua_getfield(L, 2, "impulse");
    vector impulse = check_vector(L, -1, "info.impulse");
    script_check(L, engine, check_coordinates(&engine->catalog.error, "info.impulse", impulse));
    blow->damage.amount = amount;
    blow->damage.impulse = impulse;
    return 0;
}

static salvo_status call_option(lua_State *L, void *context) {
    struct blow *blow = context;
    const struct handle *target = &blow->target->handle;
    push_damage(L, target->world, &blow->damage);
    script_world_push_anchored(L, target->world, target->reference);
    lua_getiuservalue(L, 2, HANDLE_CALLBACKS);
    lua_getfield(L, 3, message_names[blow->message]);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 1);
    callback_invoke(L, target->world->engine, 2);
    if (blow->message != MESSAGE_BEFORE_DAMAGE) return SALVO_OK;
    lua_pushlightuserdata(L, blow);
    lua_insert(L, 1);
    read_info(L);
    return SALVO_OK;
}

/* The function that was among the options of addTarget. */
static void tell_option(struct blow *blow) {
    struct handle *target = &blow->target->handle;
    if (!(blow->target->callbacks & message_bit(blow->message))) return;
    struct callback callback = {target->world, target, NO_PART, .name = message_names[blow->message],
                                .budget = BUDGET_CALLBACK};
    callback_run(&callback, call_option, blow);
}

/* After success the info is the delivery's one argument. */
static bool open_with_info(struct delivery *delivery, struct blow *blow) {
    const struct handle *target = &blow->target->handle;
    const char *name = message_names[blow->message];
    if (!delivery_open(delivery, target->world, target->id, name)) return false;
    if (delivery_add(delivery, name, push_info, blow)) return true;
    delivery_close(delivery);
    return false;
}

static part_set listening_parts(const struct blow *blow) {
    const struct compiled_def *compiled = blow->target->handle.compiled;
    return compiled ? compiled->listeners[blow->message] : 0;
}

static bool can_be_hurt(const struct handle *target) {
    return handle_is_alive(target) && !target_is_dead(target->world->sim, target->id);
}

/* Each gets an info of its own, so that a part that fails leaves the blow as it found it. */
static void ask_parts(struct blow *blow, part_set parts) {
    struct handle *target = &blow->target->handle;
    struct delivery delivery;
    for (; parts && can_be_hurt(target) && open_with_info(&delivery, blow); parts &= parts - 1) {
        if (delivery_call(&delivery, first_part(parts), blow->message, 1, 0)) {
            struct callback callback = {target->world,
                                        target,
                                        (int)first_part(parts),
                                        .name = message_names[blow->message],
                                        .budget = BUDGET_CALLBACK,
                                        .is_about_results = true};
            lua_pushcfunction(delivery.L, read_info);
            lua_pushlightuserdata(delivery.L, blow);
            lua_pushvalue(delivery.L, delivery.base + DELIVERY_ARGUMENTS);
            callback_call(&callback, delivery.base + DELIVERY_HANDLER, 2, 0);
        }
        delivery_close(&delivery);
    }
}

/* The target's own functions come first, so that a blow that they turn aside costs its Shield nothing. */
void blows_ask_target(void *context, salvo_id target, salvo_damage_def *damage) {
    struct blow blow;
    if (!begin_blow(&blow, context, target, MESSAGE_BEFORE_DAMAGE, damage)) return;
    part_set parts = listening_parts(&blow);
    part_set own = parts ? parts & part_bit(blow.target->handle.compiled->own_part) : 0;
    ask_parts(&blow, own);
    if (can_be_hurt(&blow.target->handle)) tell_option(&blow);
    ask_parts(&blow, parts & ~own);
    *damage = blow.damage;
}

static void tell_target(salvo_world *world, salvo_id target, enum message message,
                        const salvo_damage_def *damage) {
    struct blow blow;
    struct delivery delivery;
    if (!begin_blow(&blow, world, target, message, damage)) return;
    if (listening_parts(&blow) && open_with_info(&delivery, &blow)) {
        delivery_send(&delivery, message, 1);
        delivery_close(&delivery);
    }
    tell_option(&blow);
}

void blows_tell_damage(void *context, salvo_id target, const salvo_damage_def *damage) {
    tell_target(context, target, MESSAGE_DAMAGE, damage);
}

static salvo_status call_end_statuses(lua_State *L, void *context) {
    const struct handle *target = context;
    engine_push_core(target->world->engine, L, "finishStatuses");
    script_world_push_anchored(L, target->world, target->reference);
    lua_pushliteral(L, "died");
    lua_call(L, 2, 0);
    return SALVO_OK;
}

static void end_statuses(salvo_world *world, salvo_id id) {
    lua_State *L = world->engine->L;
    struct handle *target = id_kind(id) == ID_BODY ? handle_find(world, id) : NULL;
    if (!target || !lua_checkstack(L, 4)) return;
    script_world_push_anchored(L, world, target->reference);
    bool has_any = lua_getiuservalue(L, -1, HANDLE_STATUSES) != LUA_TNIL;
    lua_pop(L, 2);
    struct callback callback = {
        world, target, NO_PART, .name = "onEnd", .budget = BUDGET_CALLBACK, .is_about_results = true};
    if (has_any) callback_run(&callback, call_end_statuses, target);
}

void blows_tell_death(void *context, salvo_id target, const salvo_damage_def *damage) {
    objects_tell_owner_down(context, target);
    end_statuses(context, target);
    tell_target(context, target, MESSAGE_DEATH, damage);
}
