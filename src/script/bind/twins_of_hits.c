/* ImpactDamage, Piercing and Ricochet. */
#include "geometry/math/elementary.h"
#include "script/bind/twins.h"
#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "sim/body.h"
#include "sim/projectile.h"
#include "sim/rules/damage.h"
#include "sim/store/world_data.h"

static double number(const struct twin_call *call, int field) {
    return twin_field(call, field).number;
}

static bool flag(const struct twin_call *call, int field) {
    return twin_field(call, field).is_true;
}

/* `self[table][key] or 1`, where the key may be NULL. Any other needs Lua. */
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

/* As in ImpactDamage.lua. */
#define NEARLY_FULL (1 - 0x1p-22)

enum {
    IMPACT_DAMAGE,
    IMPACT_IMPULSE,
    IMPACT_FULL_SPEED,
    IMPACT_FALLOFF_END,
    IMPACT_KIND
};

static const char *const impact_fields[] = {"damage",     "impulse", "fullDamageSpeed",
                                            "falloffEnd", "kind",    NULL};

static bool impact_launch(struct twin_call *call) {
    if (!flag(call, IMPACT_FALLOFF_END)) return true;
    if (!call->L) return false;
    push_vector(call->L, projectile_position(call->world->sim, call->id));
    twin_set(call, "origin");
    return true;
}

static double impact_share(const struct twin_call *call) {
    double full_speed = number(call, IMPACT_FULL_SPEED);
    double share = full_speed > 0 ? vec_length(call->velocity) / full_speed : 1;
    if (share >= NEARLY_FULL) share = 1;
    if (!call->has_self || twin_push(call, "origin") == LUA_TNIL || !twin_flag(call, "falloffEnd"))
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
    double push = number(call, IMPACT_IMPULSE);
    if (!hit->is_target) return push == 0;
    if (!body_is_alive(sim, hit->body)) return true;
    if (hit->part && !call->L) return false;
    double share = impact_share(call);
    salvo_damage_def def = {
        .size = sizeof def,
        .amount = number(call, IMPACT_DAMAGE) * share * factor_for(call, "partMultipliers", hit->part),
        .impulse = vec_scale(push == 0 ? call->velocity : vector_normalized(call->velocity), push * share),
        .point = hit->point,
        .has_point = true,
        .part = hit->part,
        .kind = twin_field(call, IMPACT_KIND).text,
        .projectile = call->id};
    if (!call->L) return damage_deal(sim, hit->body, &def, NULL) == SALVO_OK;
    engine_charge(call->world->engine, call->L, COST_OF_QUERY);
    script_check(call->L, call->world->engine, damage_deal(sim, hit->body, &def, NULL));
    return true;
}

const struct twin impact_damage_twin = {
    "ImpactDamage", .messages = {[MESSAGE_LAUNCH] = impact_launch, [MESSAGE_COLLISION] = impact_collide},
    .fields = impact_fields};

/* ---- Piercing ---- */

enum {
    PIERCING_MAX,
    PIERCING_LOSS,
    PIERCING_THICKNESS,
    PIERCING_PIERCED,
    PIERCING_SPENT,
    PIERCING_WALL
};

static const char *const piercing_fields[] = {"maxPierces", "speedLoss", "maxThickness", "pierced", "spent",
                                              "wall",       NULL};

/* Only a wall that plainly stops it is judged here. */
static bool is_stopped_by_wall(const struct twin_call *call) {
    return !flag(call, PIERCING_WALL) && (call->L || !call->collision->hit.material) &&
           factor_for(call, "materialResistance", call->collision->hit.material) != 0 &&
           number(call, PIERCING_THICKNESS) - number(call, PIERCING_SPENT) <= 0;
}

static bool piercing_collide(struct twin_call *call) {
    if (!is_unanswered(call)) return true;
    if (!call->collision->hit.is_target) return is_stopped_by_wall(call);
    double loss = number(call, PIERCING_LOSS);
    if (number(call, PIERCING_PIERCED) >= number(call, PIERCING_MAX) || loss == 1) return true;
    if (!twin_count(call, PIERCING_PIERCED)) return false;
    call->collision->response = RESPONSE_NOTHING;
    struct world *sim = call->world->sim;
    /* Only a lack of memory can fail it. */
    if (1 - loss < 1)
        remember_failure(sim, projectile_set_velocity(sim, call->id, vec_scale(call->velocity, 1 - loss)) ==
                                  SALVO_OK);
    return true;
}

const struct twin piercing_twin = {"Piercing", .messages = {[MESSAGE_COLLISION] = piercing_collide},
                                   .fields = piercing_fields};

/* ---- Ricochet ---- */

enum {
    RICOCHET_MAX,
    RICOCHET_ANGLE,
    RICOCHET_OFF_TARGETS,
    RICOCHET_BOUNCES
};

static const char *const ricochet_fields[] = {"maxBounces", "maxAngle", "bounceOffTargets", "bounces", NULL};

static bool ricochet_collide(struct twin_call *call) {
    const salvo_hit *hit = &call->collision->hit;
    if (number(call, RICOCHET_BOUNCES) >= number(call, RICOCHET_MAX) || !is_unanswered(call) ||
        hit->started_inside || (hit->is_target && !flag(call, RICOCHET_OFF_TARGETS)))
        return true;
    salvo_body_info body = {0};
    if (hit->body && (id_kind(hit->body) != ID_BODY || !body_is_alive(call->world->sim, hit->body)))
        return false;
    if (hit->body) body_read(call->world->sim, hit->body, &body);
    double angle = vec_angle(vec_sub(call->velocity, body.velocity), hit->normal) / RADIANS_PER_DEGREE;
    if (angle - 90 > number(call, RICOCHET_ANGLE)) return true;
    if (twin_sibling_has(call, "Piercing", "wall") || !twin_count(call, RICOCHET_BOUNCES)) return false;
    call->collision->response = RESPONSE_BOUNCE;
    return true;
}

const struct twin ricochet_twin = {"Ricochet", .messages = {[MESSAGE_COLLISION] = ricochet_collide},
                                   .fields = ricochet_fields};
