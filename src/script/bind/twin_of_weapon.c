/* A weapon's steady shot: Machine:ringShot in lua/salvo/weapons, down to the launch or the instant hit. */
#include "script/bind/sight.h"
#include "script/bind/twins.h"
#include "script/defs/combination.h"
#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "script/world/blows.h"
#include "script/world/handle_state.h"
#include "script/world/hit_value.h"
#include "sim/body.h"
#include "sim/projectile.h"
#include "sim/query.h"
#include "sim/store/past.h"
#include "sim/store/world_data.h"

#include <string.h>

/* As clock.INSTANT. */
#define SAME_TIME 1e-6

/* The stack, after the weapon's handle and its state. */
enum {
    MODE = TWIN_SELF + 1,
    MODE_VALUES,
    PLAN
};

/* ---- A fire mode's values, as C needs them ---- */

/* It is kept in the mode's metatable, which every change to those values replaces, and which snapshots and
 * saves leave out. */
struct plan {
    uint64_t revision, relinks; /* The engine's when it was made. */
    bool is_usual;              /* One muzzle, at a fixed eye, and no script hears of its shots. */
    bool is_ray, has_hit_in_lua, has_infinite_clip;
    lua_Integer count, ammo_per_shot;
    uint64_t mask;
    double number, period, range, spread, scale, damage, momentum, yaw, pitch;
    vector offset;
    struct compiled_def *prefab; /* NULL until its first launch. */
};

enum {
    PLAN_PREFAB = 1,
    PLAN_WITH
};

static const char plan_key;

static double number_in(lua_State *L, int table, const char *key) {
    lua_getfield(L, table, key);
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static bool flag_in(lua_State *L, int table, const char *key) {
    lua_getfield(L, table, key);
    bool flag = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

static bool is_text(lua_State *L, int table, const char *key, const char *text) {
    bool is_it = lua_getfield(L, table, key) == LUA_TSTRING && strcmp(lua_tostring(L, -1), text) == 0;
    lua_pop(L, 1);
    return is_it;
}

static bool is_heard(lua_State *L, const struct compiled_def *compiled, const char *message) {
    bool found = false;
    for (unsigned part = 0; part <= compiled->own_part && !found; part++, lua_pop(L, 2)) {
        compiled_def_push_values(L, compiled, part);
        lua_pushstring(L, message);
        found = lua_rawget(L, -2) == LUA_TFUNCTION;
    }
    return found;
}

/* The plan is on top of the stack. False unless the mode has just one, and that fires something. */
static bool read_muzzle(lua_State *L, struct plan *plan) {
    int top = lua_gettop(L), muzzle = top + 2;
    lua_getfield(L, MODE, "muzzles");
    bool is_alone = lua_rawlen(L, -1) == 1;
    lua_geti(L, -1, 1);
    plan->count = (lua_Integer)number_in(L, muzzle, "count");
    plan->yaw = number_in(L, muzzle, "yaw");
    plan->pitch = number_in(L, muzzle, "pitch");
    lua_getfield(L, muzzle, "offset");
    plan->offset = check_vector(L, -1, "offset");
    lua_getfield(L, muzzle, "prefab");
    lua_setiuservalue(L, top, PLAN_PREFAB);
    lua_settop(L, top);
    return is_alone && plan->count > 0;
}

static struct plan *push_new_plan(const struct twin_call *call) {
    lua_State *L = call->L;
    const salvo_engine *engine = call->world->engine;
    struct plan *plan = lua_newuserdatauv(L, sizeof *plan, PLAN_WITH);
    *plan = (struct plan){
        engine->revision,
        engine->relinks,
        .is_ray = is_text(L, MODE, "fireType", "instantHit"),
        .has_hit_in_lua = flag_in(L, MODE, "hitEffect") || is_heard(L, call->compiled, "onHit"),
        .has_infinite_clip = flag_in(L, MODE, "infiniteClip"),
        .ammo_per_shot = (lua_Integer)number_in(L, MODE, "ammoPerShot"),
        .number = number_in(L, MODE, "number"),
        .period = 1 / number_in(L, MODE, "fireRate"),
        .range = number_in(L, MODE, "maxAimDistance"),
        .spread = number_in(L, MODE, "aimSpread"),
        .scale = number_in(L, MODE, "damageScale"),
        .damage = number_in(L, MODE, "instantHitDamage"),
        .momentum = number_in(L, MODE, "instantHitMomentum"),
    };
    plan->is_usual = read_muzzle(L, plan) && (plan->is_ray || is_text(L, MODE, "fireType", "projectile")) &&
                     !flag_in(L, MODE, "eyeFollowsOwner") && !flag_in(L, MODE, "hearsAim") &&
                     !is_heard(L, call->compiled, "onFire") && !is_heard(L, call->compiled, "onShot");
    lua_getfield(L, MODE, "with");
    lua_setiuservalue(L, -2, PLAN_WITH);
    lua_getfield(L, MODE, "aimRaycastLayers");
    plan->mask = optional_mask(L, -1, "aimRaycastLayers");
    lua_pop(L, 1);
    return plan;
}

/* Pushes the mode's metatable and its plan. NULL if it has none, as in a damaged save. */
static struct plan *push_plan(const struct twin_call *call) {
    lua_State *L = call->L;
    const salvo_engine *engine = call->world->engine;
    if (!lua_getmetatable(L, MODE)) return NULL;
    lua_rawgetp(L, -1, &plan_key);
    struct plan *plan = lua_touserdata(L, -1);
    if (plan && plan->revision == engine->revision && plan->relinks == engine->relinks) return plan;
    lua_pop(L, 1);
    /* A script's own table may have a method of the same name. */
    if (luaL_getmetafield(L, TWIN_SELF, "__static") != LUA_TSTRING ||
        strcmp(lua_tostring(L, -1), "weapon state") != 0)
        return NULL;
    lua_pop(L, 1);
    plan = push_new_plan(call);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, -3, &plan_key);
    return plan;
}

/* ---- The shot ---- */

struct shot {
    const struct twin_call *call;
    struct plan *plan;
    struct sight sight;
    double rewind; /* 0 for none. */
    struct view view;
    vector position, direction;
};

static void push_method(lua_State *L, const char *name) {
    lua_getfield(L, TWIN_SELF, name);
    lua_pushvalue(L, TWIN_SELF);
}

static struct compiled_def *prefab_of_plan(lua_State *L, salvo_engine *engine, struct plan *plan) {
    if (plan->prefab && plan->revision == engine->revision) return plan->prefab;
    int top = lua_gettop(L);
    lua_getiuservalue(L, PLAN, PLAN_PREFAB);
    struct compiled_def *prefab = compiled_def_of_projectile(L, engine, top + 1);
    if (lua_getiuservalue(L, PLAN, PLAN_WITH) != LUA_TNIL)
        prefab = combination_find(L, engine, prefab, top + 1, top + 2);
    lua_settop(L, top);
    return plan->prefab = prefab;
}

/* False if the world has no room for it. */
static bool launch(const struct shot *shot, vector direction) {
    lua_State *L = shot->call->L;
    salvo_world *world = shot->call->world;
    const salvo_hit *seen = &shot->view.hit;
    bool has_aim = shot->view.sees && seen->is_target && seen->body &&
                   (id_kind(seen->body) == ID_BODY ? body_is_alive(world->sim, seen->body)
                                                   : projectile_is_alive(world->sim, seen->body));
    bool is_clamped;
    const struct compiled_def *prefab = prefab_of_plan(L, world->engine, shot->plan);
    salvo_launch_def def = {.size = sizeof def,
                            .position = shot->position,
                            .direction = direction,
                            .speed = -1,
                            .aim = has_aim ? seen->body : 0,
                            .owner = handle_owner(L, TWIN_HANDLE),
                            .team = handle_side(L, TWIN_HANDLE),
                            .weapon = shot->call->id,
                            .damage_scale = shot->plan->scale,
                            .has_damage_scale = true,
                            .rewind = shot->rewind,
                            .clamped = shot->rewind != 0 ? &is_clamped : NULL};
    engine_charge(world->engine, L, COST_OF_OBJECT);
    salvo_id id;
    salvo_status status = projectile_create(world->sim, prefab->prefab.number, &def, 0, def.weapon, &id);
    if (status == SALVO_ERROR_LIMIT) {
        push_method(L, "reportRefusal");
        lua_pushstring(L, world->engine->catalog.error.message);
        lua_call(L, 2, 0);
        return false;
    }
    script_check(L, world->engine, status);
    if (id) projectile_start(world->sim, id);
    return true;
}

static bool is_standing(const struct world *sim, salvo_id target) {
    return body_is_alive(sim, target) && !target_is_dead(sim, target);
}

/* False unless the hit is a plain one: on a wall that it does not push, or a target that it should not kill.
 */
static bool land(const struct shot *shot, const struct plan *plan, const salvo_hit *hit, vector direction) {
    lua_State *L = shot->call->L;
    salvo_world *world = shot->call->world;
    if (plan->has_hit_in_lua || !plan->is_ray) return false;
    if (!hit->is_target) return plan->momentum == 0;
    const struct body *target = id_kind(hit->body) == ID_BODY ? bodies_find(world->sim, hit->body) : NULL;
    if (!target || target->is_dead || target->health <= plan->damage * shot->plan->scale) return false;
    salvo_damage_def def = {.size = sizeof def,
                            .amount = plan->damage,
                            .impulse = vec_scale(direction, plan->momentum),
                            .point = hit->point,
                            .has_point = true,
                            .part = hit->part,
                            .kind = "instantHit",
                            .source = handle_owner(L, TWIN_HANDLE),
                            .damage_scale = shot->plan->scale,
                            .has_damage_scale = true};
    blows_credit_weapon(&def, &shot->sight.weapon->handle);
    engine_charge(world->engine, L, COST_OF_QUERY);
    script_check(L, world->engine, damage_deal(world->sim, hit->body, &def, NULL));
    if (is_standing(world->sim, hit->body)) return true;
    push_method(L, "allowTrade");
    handle_push(L, world, hit->body);
    lua_call(L, 2, 0);
    return true;
}

/* `plan` is the mode's present one, which a script that an earlier pellet set off may have changed. */
static void cast_ray(struct shot *shot, const struct plan *plan, vector direction, bool is_first) {
    lua_State *L = shot->call->L;
    salvo_world *world = shot->call->world;
    direction = vector_normalized(direction);
    vector ray = vec_scale(direction, plan->range);
    struct sight sight = shot->sight;
    sight.owner = handle_owner(L, TWIN_HANDLE);
    if (sight.has_at) script_check(L, world->engine, past_check_time(world->sim, &sight.at, NULL));
    salvo_hit hit = shot->view.hit;
    bool is_aim_ray = is_first && sight.at == shot->sight.at && vec_is_zero(plan->offset) &&
                      vec_is_zero(vec_sub(ray, vec_scale(sight.weapon->gaze, plan->range)));
    bool found = is_aim_ray ? shot->view.found : sight_cast(L, &sight, shot->position, ray, plan->mask, &hit);
    if (!found || land(shot, plan, &hit, direction)) return;
    push_method(L, "land");
    lua_pushvalue(L, MODE);
    push_hit(L, world, &hit, sight.has_at ? sight.at : world_time(world->sim));
    push_vector(L, direction);
    lua_pushnumber(L, shot->plan->scale);
    lua_call(L, 5, 0);
}

/* As shots.discharge. False if the weapon was removed on the way. */
static bool discharge(struct shot *shot) {
    lua_State *L = shot->call->L;
    const struct plan *plan = shot->plan;
    struct object_handle *weapon = shot->sight.weapon;
    sight_announce(L, &shot->sight, plan->number, shot->position, shot->direction, &shot->view.point);
    for (lua_Integer i = 0; i < plan->count && !weapon->is_leaving; i++) {
        script_world_charge_work(shot->call->world);
        vector direction =
            plan->spread > 0 ? sight_scatter(weapon, shot->direction, plan->spread) : shot->direction;
        if (!plan->is_ray && !launch(shot, direction)) break;
        if (!plan->is_ray) continue;
        const struct plan *present = i > 0 ? push_plan(shot->call) : plan;
        cast_ray(shot, present ? present : plan, direction, i == 0);
        lua_settop(L, PLAN);
    }
    return !weapon->is_leaving;
}

/* ---- Whether it is the usual case. None of this changes anything. ---- */

static bool is_attended(lua_State *L, struct sight *sight) {
    lua_getiuservalue(L, TWIN_HANDLE, HANDLE_OWNER);
    lua_getfield(L, TWIN_SELF, "lastOwner");
    const struct handle *owner = lua_touserdata(L, -2);
    bool is_same = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    sight->owner = handle_id(owner);
    return is_same && (!owner || (id_kind(owner->id) == ID_BODY && !owner->is_released &&
                                  is_standing(owner->world->sim, owner->id)));
}

static bool is_steady(lua_State *L, const struct world *sim, const struct plan *plan) {
    double now = world_time(sim);
    return now + SAME_TIME < number_in(L, TWIN_SELF, "steadyUntil") &&
           (now + plan->period > world_step_end(sim) + SAME_TIME || flag_in(L, TWIN_SELF, "alarmsAtRisk"));
}

/* False if the muzzle pokes through something, or reaches past the aim point. */
static bool aim(lua_State *L, struct shot *shot) {
    const struct world *sim = shot->call->world->sim;
    const struct plan *plan = shot->plan;
    struct sight *sight = &shot->sight;
    double history = world_settings(sim)->history;
    shot->rewind = history > 0 ? lesser(number_in(L, TWIN_SELF, "rewind"), history) : 0;
    sight->has_at = shot->rewind != 0;
    sight->at = world_time(sim) - shot->rewind;
    vector eye = sight->weapon->eye;
    sight_look(L, sight, eye, plan->range, plan->mask, &shot->view);
    struct muzzle muzzle =
        sight_muzzle(L, sight, eye, plan->offset, shot->view.point, plan->is_ray ? plan->mask : DEFAULT_MASK);
    shot->position = muzzle.position;
    shot->direction = plan->yaw != 0 || plan->pitch != 0
                          ? sight_turn(sight->weapon, muzzle.direction, plan->yaw, plan->pitch)
                          : muzzle.direction;
    return !muzzle.is_blocked;
}

/* Adds to a field of the table on top of the stack, and pops that. An integer stays one. */
static void add_to(lua_State *L, const char *key, lua_Integer amount) {
    lua_getfield(L, -1, key);
    lua_pushinteger(L, amount);
    lua_arith(L, LUA_OPADD);
    lua_setfield(L, -2, key);
    lua_pop(L, 1);
}

static bool ring_shot(struct twin_call *call) {
    lua_State *L = call->L;
    const struct world *sim = call->world->sim;
    if (sim->state.replication.replicator) return false;
    lua_pushliteral(L, "mode");
    lua_rawget(L, TWIN_SELF);
    struct plan *plan = push_plan(call);
    if (!plan || !plan->is_usual || !is_steady(L, sim, plan)) return false;
    if (!plan->is_ray && world_projectile_count(sim) >= world_settings(sim)->max_projectiles) return false;
    if (!plan->has_infinite_clip) {
        lua_getfield(L, MODE, "magazine");
        if (number_in(L, -1, "clip") < 2 * (double)plan->ammo_per_shot) return false;
    }
    struct shot shot = {call, plan, .sight.weapon = lua_touserdata(L, TWIN_HANDLE)};
    if (!is_attended(L, &shot.sight) || !aim(L, &shot)) return false;

    if (!plan->has_infinite_clip) add_to(L, "clip", -plan->ammo_per_shot);
    lua_getfield(L, TWIN_SELF, "cadence");
    add_to(L, "count", 1);
    if (discharge(&shot))
        lua_pushboolean(L, true);
    else
        lua_pushnil(L);
    lua_setfield(L, TWIN_SELF, "shotHasLeft");
    return true;
}

const struct twin weapon_twin = {"weapon", .timer_method = {"ringShot", ring_shot}};
