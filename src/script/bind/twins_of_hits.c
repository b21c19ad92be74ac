/* ImpactDamage, Piercing and Ricochet. */
#include "geometry/math/elementary.h"
#include "script/bind/twins.h"
#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "sim/body.h"
#include "sim/projectile.h"
#include "sim/rules/damage.h"

/* `self[table][key] or 1`, where the key may be NULL. */
static double factor_for(const struct twin_call *call, const char *table, const char *key) {
    if (!key) return 1;
    twin_push(call, table);
    double factor = lua_getfield(call->L, -1, key) == LUA_TNIL ? 1 : lua_tonumber(call->L, -1);
    lua_pop(call->L, 2);
    return factor;
}

static bool is_unanswered(const struct twin_call *call) {
    return call->collision->response == call->compiled->prefab.response;
}

/* ---- ImpactDamage ---- */

static bool impact_launch(struct twin_call *call) {
    if (!twin_flag(call, "falloffEnd")) return true;
    push_vector(call->L, projectile_position(call->world->sim, call->id));
    twin_set(call, "origin");
    return true;
}

static double impact_share(const struct twin_call *call) {
    double full_speed = twin_number(call, "fullDamageSpeed", 0);
    double share = full_speed > 0 ? lesser(1, vec_length(call->velocity) / full_speed) : 1;
    if (lua_isnil(call->L, TWIN_SELF) || twin_push(call, "origin") == LUA_TNIL ||
        !twin_flag(call, "falloffEnd"))
        return share;
    double range = projectile_range(call->world->sim, call->id, check_vector(call->L, -1, "origin"),
                                    call->collision->hit.point);
    double start = twin_number(call, "falloffStart", 0);
    if (range <= start) return share;
    double faded = lesser(1, (range - start) / (twin_number(call, "falloffEnd", 0) - start));
    return share * (1 - faded * (1 - twin_number(call, "falloffMultiplier", 0)));
}

static bool impact_collide(struct twin_call *call) {
    const salvo_hit *hit = &call->collision->hit;
    struct world *sim = call->world->sim;
    double push = twin_number(call, "impulse", 0);
    if (!hit->is_target) return push == 0;
    if (!body_is_alive(sim, hit->body)) return true;
    double share = impact_share(call);
    salvo_damage_def def = {.size = sizeof def,
                            .amount = twin_number(call, "damage", 0) * share *
                                      factor_for(call, "partMultipliers", hit->part),
                            .impulse = vec_scale(vector_normalized(call->velocity), push * share),
                            .point = hit->point,
                            .has_point = true,
                            .part = hit->part,
                            .projectile = call->id};
    twin_push(call, "kind");
    def.kind = lua_tostring(call->L, -1);
    engine_charge(call->world->engine, call->L, COST_OF_QUERY);
    script_check(call->L, call->world->engine, damage_deal(sim, hit->body, &def, NULL));
    return true;
}

const struct twin impact_damage_twin = {
    "ImpactDamage", .messages = {[MESSAGE_LAUNCH] = impact_launch, [MESSAGE_COLLISION] = impact_collide}};

/* ---- Piercing ---- */

/* Only a wall that plainly stops it is judged here. */
static bool is_stopped_by_wall(const struct twin_call *call) {
    return !twin_flag(call, "wall") &&
           factor_for(call, "materialResistance", call->collision->hit.material) != 0 &&
           twin_number(call, "maxThickness", 0) - twin_number(call, "spent", 0) <= 0;
}

static bool piercing_collide(struct twin_call *call) {
    if (!is_unanswered(call)) return true;
    if (!call->collision->hit.is_target) return is_stopped_by_wall(call);
    double loss = twin_number(call, "speedLoss", 0);
    if (twin_number(call, "pierced", 0) >= twin_number(call, "maxPierces", 0) || loss == 1) return true;
    twin_count(call, "pierced");
    call->collision->response = RESPONSE_NOTHING;
    if (1 - loss < 1)
        script_check(
            call->L, call->world->engine,
            projectile_set_velocity(call->world->sim, call->id, vec_scale(call->velocity, 1 - loss)));
    return true;
}

const struct twin piercing_twin = {"Piercing", .messages = {[MESSAGE_COLLISION] = piercing_collide}};

/* ---- Ricochet ---- */

static bool ricochet_collide(struct twin_call *call) {
    const salvo_hit *hit = &call->collision->hit;
    if (twin_number(call, "bounces", 0) >= twin_number(call, "maxBounces", 0) || !is_unanswered(call) ||
        hit->started_inside || (hit->is_target && !twin_flag(call, "bounceOffTargets")))
        return true;
    salvo_body_info body = {0};
    if (hit->body && (id_kind(hit->body) != ID_BODY || !body_is_alive(call->world->sim, hit->body)))
        return false;
    if (hit->body) body_read(call->world->sim, hit->body, &body);
    double angle = vec_angle(vec_sub(call->velocity, body.velocity), hit->normal) / RADIANS_PER_DEGREE;
    if (angle - 90 > twin_number(call, "maxAngle", 0)) return true;
    if (twin_sibling_has(call, "Piercing", "wall")) return false;
    twin_count(call, "bounces");
    call->collision->response = RESPONSE_BOUNCE;
    return true;
}

const struct twin ricochet_twin = {"Ricochet", .messages = {[MESSAGE_COLLISION] = ricochet_collide}};
