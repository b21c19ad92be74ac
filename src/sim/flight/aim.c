/* What a projectile aims at: a target, a point or nothing. */
#include "sim/flight/flight.h"
#include "sim/steering/steering.h"
#include "sim/store/check.h"

salvo_status aim_check(struct world *world, salvo_id target, const vector *point) {
    if (!target) return point ? check_coordinates(error_of(world), "aim", *point) : SALVO_OK;
    const struct projectile *other = fleet_find(&world->fleet, target);
    if (other && !prefab_of(world, other)->target_shape)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT,
                         "aim must be a target or a point, but projectile '%s' is not targetable",
                         prefab_of(world, other)->name);
    if (id_kind(target) == ID_BODY || id_kind(target) == ID_PROJECTILE) return SALVO_OK;
    return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "aim must be a target or a point");
}

void aim_store(struct world *world, struct projectile *p, salvo_id target, const vector *point) {
    struct extra *extra = extra_of(world, p);
    link_set(world, p, LINK_AIM, bodies_find(world, target));
    extra->has_aim_point = !target && point;
    if (extra->has_aim_point) extra->aim_point = *point;
    extra->flying_out = false;
    p->lost_aim = false;
}

bool aim_path(const struct world *world, const struct projectile *p, double time, double duration,
              struct arc *path) {
    const struct extra *extra = extra_of(world, p);
    const struct body *target = link_body(world, p, LINK_AIM);
    if (target) *path = body_center_arc(target, time, duration);
    if (extra && extra->has_aim_point) *path = (struct arc){.position = extra->aim_point};
    return target || (extra && extra->has_aim_point);
}

void aim_announce_loss(struct world *world, struct projectile *p) {
    if (p->lost_aim) send_message(world, p, MESSAGE_AIM, NO_ARGUMENT);
    /* A script that chose a new aim on hearing of it has lost nothing. */
    if (p->lost_aim) steering_lose_target(world, p);
}

static bool is_present_aim(const struct world *world, const struct projectile *p, salvo_id target,
                           const vector *point) {
    const struct extra *extra = extra_of(world, p);
    bool has_point = extra && extra->has_aim_point;
    if (!target && point) return has_point && vec_equal(*point, extra->aim_point);
    return !has_point && link_body(world, p, LINK_AIM) == bodies_find(world, target);
}

salvo_status aim_change(struct world *world, struct projectile *p, salvo_id target, const vector *point) {
    TRY(aim_check(world, target, point));
    if (!may_change(world, p) || is_present_aim(world, p, target, point)) return SALVO_OK;
    if (!fleet_need_extra(world->allocator, &world->fleet, p)) return error_out_of_memory(error_of(world));
    bool follows_point = extra_of(world, p)->has_aim_point && !target && point;
    aim_store(world, p, target, point);
    if (!follows_point) steering_note_new_aim(world, p);
    if (prefab_of(world, p)->hits_only_aim) flight_look_again(world, p);
    defer_begin(world);
    send_message(world, p, MESSAGE_AIM, NO_ARGUMENT);
    defer_end(world);
    return SALVO_OK;
}
