#include "sim/motion/riding.h"

#include "sim/motion/flight_change.h"
#include "sim/query/body_geometry.h"
#include "sim/store/links.h"
#include "sim/store/past.h"

#define STUCK_GAP 0.01

/* Whether it touches the body there, and if so which part. */
static bool touches(const struct world *world, const struct projectile *p, const struct pose *pose,
                    const struct body *body, double time, uint32_t *part) {
    const salvo_shape *shape = prefab_of(world, p)->shape;
    struct probe probe = {{.position = pose->position},
                          shape ? 0 : flight_radius(world, p),
                          shape,
                          pose->rotation,
                          world->env.catalog->walker};
    struct contact contact = {0};
    bool found = body->shape &&
                 body_nearby(&probe, body, time, STUCK_GAP + inside_depth(pose->position), &contact, 1) > 0;
    *part = found ? contact.given_part : 0;
    return found;
}

static void take_seat(struct projectile_cold *cold, const struct pose *pose, const struct body *body,
                      uint32_t part, double time) {
    struct motion motion = body_seat_motion(body, part, time);
    struct pose seat = {motion.arc.position, motion.rotation};
    cold->carrier_part = part;
    cold->attached_at = pose_to_local(&seat, pose->position);
    cold->rotation = quat_multiply(quat_inverse(seat.rotation), pose->rotation);
}

void riding_mount(struct world *world, struct projectile *p, struct body *carrier, double time,
                  vector position) {
    const struct body *seen = body_as_seen(world, carrier);
    struct pose pose = {position, cold_of(world, p)->rotation};
    uint32_t part = 0;
    if (part_count(seen->shape) > 0) touches(world, p, &pose, seen, time, &part);
    take_seat(cold_of(world, p), &pose, seen, part, time);
    link_set(world, p, LINK_SUPPORT, carrier);
    flight_set_state(world, p, SALVO_ATTACHED);
}

void riding_fall_off(struct world *world, struct projectile *p) {
    p->falling = true;
    flight_let_go(world, p);
}

static struct pose placed(const struct motion *frame, struct pose pose) {
    return (struct pose){vec_add(frame->arc.position, quat_rotate(frame->rotation, pose.position)),
                         quat_multiply(frame->rotation, pose.rotation)};
}

static void reseat(struct world *world, struct projectile *p, const struct body *before,
                   const struct body *after, double time) {
    struct projectile_cold *cold = cold_of(world, p);
    uint32_t part = cold->carrier_part;
    struct motion seat = body_seat_motion(before, part, time);
    struct pose pose = placed(&seat, (struct pose){cold->attached_at, cold->rotation});
    if (part && part <= part_count(after->shape) && part <= part_count(before->shape) &&
        part_as_given(after->shape, part)->name == part_as_given(before->shape, part)->name) {
        struct motion from = body_part_motion(before, part, time), to = body_part_motion(after, part, time);
        struct pose in_part = {pose_to_local(&(struct pose){from.arc.position, from.rotation}, pose.position),
                               quat_multiply(quat_inverse(from.rotation), pose.rotation)};
        pose = placed(&to, in_part);
        take_seat(cold, &pose, after, part, time);
        return;
    }
    bool was_stuck = touches(world, p, &pose, before, time, &part);
    bool is_stuck = touches(world, p, &pose, after, time, &part);
    take_seat(cold, &pose, after, part, time);
    if (was_stuck && !is_stuck) riding_fall_off(world, p);
}

void riding_follow_new_shape(struct world *world, struct body *body, const struct body *before) {
    for (uint32_t number = body->first_link; number;) {
        struct projectile *p = link_holder(world, number);
        bool rides = number % LINK_ROLES == LINK_SUPPORT && p->state == SALVO_ATTACHED;
        number = link_at(world, number)->next;
        if (rides) reseat(world, p, before, body, world->state.clock.now);
    }
}
