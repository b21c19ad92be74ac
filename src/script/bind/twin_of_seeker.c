/* EnemySeeker. One that needs sight, or is aimed at a projectile, is left to Lua. */
#include "geometry/math/elementary.h"
#include "script/bind/twins.h"
#include "script/runtime/arguments.h"
#include "sim/body.h"
#include "sim/hit_list.h"
#include "sim/projectile.h"
#include "sim/query.h"
#include "sim/store/clock.h"

#include <string.h>

static salvo_id aim_of(const struct twin_call *call) {
    return projectile_aim_target(call->world->sim, call->id);
}

static bool has_hit(const struct twin_call *call, salvo_id target) {
    return projectile_has_hit(call->world->sim, call->id, target);
}

static bool is_usual(const struct twin_call *call) {
    return id_kind(aim_of(call)) != ID_PROJECTILE && !twin_flag(call, "needsSight");
}

static const char *friendship(const struct twin_call *call, salvo_id target) {
    struct allegiance ours, theirs;
    if (!target || world_allegiance(call->world->sim, call->id, &ours) != SALVO_OK ||
        world_allegiance(call->world->sim, target, &theirs) != SALVO_OK)
        return NULL;
    if (target == ours.owner) return "owner";
    if (!body_is_seekable(call->world->sim, target)) return "unseekable";
    return theirs.team && theirs.team == ours.team ? "team" : NULL;
}

static void note_friendship(struct twin_call *call, const char *reason) {
    lua_pushstring(call->L, reason);
    twin_set(call, "friendship");
}

static bool wake(struct twin_call *call) {
    if (!twin_flag(call, "idle")) return true;
    double age = projectile_age(call->world->sim, call->id), delay = twin_number(call, "delay", 0);
    double period = twin_number(call, "checkPeriod", 1);
    double looks = greater(0, floor((age - delay + INSTANT) / period) + 1);
    twin_set_flag(call, "idle", false);
    twin_start_timer(call, delay + looks * period - age, "look");
    return true;
}

static bool plan_look(struct twin_call *call) {
    bool sleeps = aim_of(call) && !twin_flag(call, "retarget") && !twin_flag(call, "loseIfAngleMoreThanMax");
    return sleeps || wake(call);
}

static bool keeps(struct twin_call *call, salvo_id target) {
    struct world *sim = call->world->sim;
    if (twin_flag(call, "retarget") || has_hit(call, target)) return false;
    const char *present = friendship(call, target);
    if (present &&
        (twin_push(call, "friendship") != LUA_TSTRING || strcmp(lua_tostring(call->L, -1), present) != 0))
        return false;
    note_friendship(call, present);
    if (!twin_flag(call, "loseIfAngleMoreThanMax")) return true;
    salvo_body_info info = {0};
    body_read(sim, target, &info);
    vector offset = vec_sub(info.center, projectile_position(sim, call->id));
    return vec_angle(projectile_forward(sim, call->id), offset) / RADIANS_PER_DEGREE <=
           twin_number(call, "maxAngle", 180);
}

/* The nearest that it has not hit, among the nearest `limit`. `has_more` is whether any was found at all. */
static salvo_id search_enemies(struct twin_call *call, struct search *search, bool *has_more) {
    salvo_world *world = call->world;
    /* A script's tracker may search too, so the world's list is borrowed. */
    id_list found = world->found;
    world->found = (id_list){0};
    salvo_status status = world_find_targets(world->sim, search, &found);
    salvo_id picked = 0;
    for (size_t i = 0; status == SALVO_OK && !picked && i < found.count; i++)
        if (!has_hit(call, found.items[i])) picked = found.items[i];
    *has_more = found.count > 0;
    array_free(&world->engine->def.allocator, &world->found);
    world->found = found;
    script_check(call->L, world->engine, status);
    engine_charge(world->engine, call->L, COST_OF_QUERY);
    return picked;
}

static salvo_id pick(struct twin_call *call) {
    struct world *sim = call->world->sim;
    twin_push(call, "targetLayers");
    struct search search = {.center = projectile_position(sim, call->id),
                            .radius = twin_number(call, "radius", 0),
                            .direction = projectile_forward(sim, call->id),
                            .max_angle = twin_number(call, "maxAngle", 180),
                            .mask = optional_mask(call->L, lua_gettop(call->L), "mask"),
                            .limit = 1,
                            .only_seekable = true};
    script_check(call->L, call->world->engine, world_allegiance(sim, call->id, &search.enemies_of));
    bool has_more = false;
    salvo_id picked = search_enemies(call, &search, &has_more);
    search.limit = 0;
    return picked || !has_more ? picked : search_enemies(call, &search, &has_more);
}

static bool look(struct twin_call *call) {
    if (!is_usual(call)) return false;
    twin_set_flag(call, "idle", false);
    salvo_id target = aim_of(call);
    salvo_id picked = target && keeps(call, target) ? target : pick(call);
    if (picked != target)
        script_check(call->L, call->world->engine,
                     projectile_set_aim(call->world->sim, call->id, picked, NULL));
    twin_set_flag(call, "idle", true);
    return plan_look(call);
}

static bool launch(struct twin_call *call) {
    if (!is_usual(call)) return false;
    note_friendship(call, friendship(call, aim_of(call)));
    if (twin_number(call, "delay", 0) == 0) return look(call);
    twin_set_flag(call, "idle", true);
    return plan_look(call);
}

static bool set_aim(struct twin_call *call) {
    if (!is_usual(call)) return false;
    salvo_id target = aim_of(call);
    note_friendship(call, friendship(call, target));
    return target && has_hit(call, target) ? wake(call) : plan_look(call);
}

static bool collide(struct twin_call *call) {
    const salvo_hit *hit = &call->collision->hit;
    return !hit->is_target || hit->body != aim_of(call) || wake(call);
}

const struct twin enemy_seeker_twin = {"EnemySeeker",
                                       {[MESSAGE_LAUNCH] = launch,
                                        [MESSAGE_AIM] = set_aim,
                                        [MESSAGE_COLLISION] = collide,
                                        [MESSAGE_SIDES_CHANGE] = wake},
                                       .timer_method = {"look", look}};
