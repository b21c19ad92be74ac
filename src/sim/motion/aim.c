#include "sim/motion/aim.h"

#include "sim/motion/flight_change.h"
#include "sim/motion/steering.h"
#include "sim/store/check.h"
#include "sim/store/deferred.h"
#include "sim/store/links.h"

salvo_status aim_check(struct world *world, salvo_id target, const vector *point) {
    if (!target) return point ? check_coordinates(error_of(world), "aim", *point) : SALVO_OK;
    const struct projectile *other = projectiles_find(&world->state.projectiles, target);
    if (other && !prefab_of(world, other)->target_shape)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT,
                         "aim must be a target or a point, but projectile '%s' is not targetable",
                         prefab_of(world, other)->name);
    if (id_kind(target) == ID_BODY || id_kind(target) == ID_PROJECTILE) return SALVO_OK;
    return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "aim must be a target or a point");
}

void aim_store(struct world *world, struct projectile *p, salvo_id target, const vector *point) {
    struct projectile_cold *cold = cold_of(world, p);
    struct body *body = bodies_find(world, target);
    link_set(world, p, LINK_AIM, body && !body->is_dead && !body->is_disabled ? body : NULL);
    cold->has_aim_point = !target && point;
    if (cold->has_aim_point) cold->aim_point = *point;
    cold->flying_out = false;
    p->lost_aim = false;
}

void aim_announce_loss(struct world *world, struct projectile *p) {
    if (p->lost_aim) send_message(world, p, MESSAGE_AIM, NO_ARGUMENT);
    /* A script that chose a new aim on hearing of it has lost nothing. */
    if (p->lost_aim) steering_lose_target(world, p);
}

static bool is_present_aim(const struct world *world, const struct projectile *p, salvo_id target,
                           const vector *point) {
    const struct projectile_cold *cold = cold_of(world, p);
    bool has_point = cold && cold->has_aim_point;
    if (!target && point) return has_point && vec_equal(*point, cold->aim_point);
    return !has_point && link_body(world, p, LINK_AIM) == bodies_find(world, target);
}

salvo_status aim_change(struct world *world, struct projectile *p, salvo_id target, const vector *point) {
    TRY(aim_check(world, target, point));
    if (!may_change(world, p) || is_present_aim(world, p, target, point)) return SALVO_OK;
    if (!projectiles_need_cold(world->env.allocator, &world->state.projectiles, p))
        return error_out_of_memory(error_of(world));
    bool follows_point = cold_of(world, p)->has_aim_point && !target && point;
    aim_store(world, p, target, point);
    if (!follows_point) steering_note_new_aim(world, p);
    if (prefab_of(world, p)->hits_only_aim) flight_look_again(world, p);
    defer_begin(world);
    send_message(world, p, MESSAGE_AIM, NO_ARGUMENT);
    defer_end(world);
    return SALVO_OK;
}
