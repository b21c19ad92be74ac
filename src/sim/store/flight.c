#include "sim/store/flight.h"

#include "base/compiler.h"
#include "sim/store/links.h"
#include "sim/store/past.h"

/* A change just before a contact starts this far short of it, so that rounding cannot carry it through. */
#define CONTACT_MARGIN 1e-5

double flight_now(const struct world *world, const struct projectile *p) {
    const struct moment *other = other_moment(world, p);
    const struct frame *frame = other ? &other->frame : &world->frame;
    double now = other ? other->clock.now : world->state.clock.now;
    if (!may_change(world, p)) {
        /* A ghost sees the others where the real world left them. */
        now = p->behind ? world->frame.observer->real_time : world->frame.observer->present;
    } else if (p->next_event) {
        const struct next_event *event = frame_event(frame, p->next_event);
        if (event->kind == EVENT_CONTACT && event->time < now + INSTANT) {
            double speed = vec_length(flight_velocity(world, p, event->time));
            now = lesser(now, greater(event->from, event->time - lesser(CONTACT_MARGIN / speed, INSTANT)));
        }
    }
    return greater(now, flight_start(world, p));
}

struct motion flight_seat(const struct world *world, const struct projectile *p, double time) {
    return body_seat_motion(link_seen(world, p, LINK_SUPPORT), cold_of(world, p)->carrier_part, time);
}

/* Out of line, so that the rest do not pay for its stack frame. */
NEVER_INLINE static struct arc carried_arc(const struct world *world, const struct projectile *p,
                                           double time) {
    struct motion carrier = flight_seat(world, p, time);
    vector position =
        vec_add(carrier.arc.position, quat_rotate(carrier.rotation, cold_of(world, p)->attached_at));
    return (struct arc){position, motion_velocity_at(&carrier, position), carrier.arc.acceleration};
}

static inline struct arc arc_at(const struct world *world, const struct projectile *p, double time) {
    struct arc segment = flight_segment_arc(world, p);
    return arc_from(&segment, time - flight_start(world, p));
}

struct arc flight_arc(const struct world *world, const struct projectile *p, double time) {
    return p->state == SALVO_ATTACHED ? carried_arc(world, p, time) : arc_at(world, p, time);
}

vector flight_position(const struct world *world, const struct projectile *p, double time) {
    if (p->state == SALVO_ATTACHED) return flight_arc(world, p, time).position;
    struct arc segment = flight_segment_arc(world, p);
    return arc_position(&segment, time - flight_start(world, p));
}

vector flight_velocity(const struct world *world, const struct projectile *p, double time) {
    if (p->state == SALVO_ATTACHED) return flight_arc(world, p, time).velocity;
    struct arc segment = flight_segment_arc(world, p);
    double elapsed = time - flight_start(world, p);
    vector velocity = arc_velocity(&segment, elapsed);
    const struct projectile_cold *cold = cold_of(world, p);
    if (!cold || vec_is_zero(cold->velocity_excess)) return velocity;
    /* The cubic through both ends' positions and velocities is far closer than the parabola. */
    double share = elapsed / cold->segment_duration;
    return vec_add_scaled(velocity, cold->velocity_excess, share * (3 * share - 2));
}

static quaternion held_rotation(const struct world *world, const struct projectile *p, double time) {
    const struct projectile_cold *cold = cold_of(world, p);
    if (p->state == SALVO_ATTACHED)
        return quat_multiply(flight_seat(world, p, time).rotation, cold->rotation);
    if (!cold) return quat_identity();
    if (vec_is_zero(cold->spin)) return cold->rotation;
    return quat_multiply(quat_from_turn(vec_scale(cold->spin, time - cold->posed_at)), cold->rotation);
}

vector flight_heading(const struct world *world, const struct projectile *p, double time) {
    if (p->posed || !flight_is_free(p)) return vec_zero();
    vector velocity = flight_velocity(world, p, time);
    if (vec_is_zero(velocity)) velocity = flight_segment_arc(world, p).velocity;
    return vec_unit_or(velocity, vec_zero());
}

vector flight_forward(const struct world *world, const struct projectile *p, double time) {
    vector forward = flight_heading(world, p, time);
    return vec_is_zero(forward) ? quat_forward(held_rotation(world, p, time)) : forward;
}

quaternion flight_rotation(const struct world *world, const struct projectile *p, double time) {
    vector forward = flight_heading(world, p, time);
    return vec_is_zero(forward) ? held_rotation(world, p, time) : quat_look(forward, world->env.settings.up);
}

struct probe flight_probe(const struct world *world, const struct projectile *p, double time) {
    const salvo_shape *shape = prefab_of(world, p)->shape;
    if (!shape && p->state != SALVO_ATTACHED)
        return (struct probe){arc_at(world, p, time), flight_radius(world, p), NULL, quat_identity(),
                              world->env.catalog->walker};
    return (struct probe){flight_arc(world, p, time), shape ? 0 : flight_radius(world, p), shape,
                          shape ? flight_rotation(world, p, time) : quat_identity(),
                          world->env.catalog->walker};
}

bool aim_path(const struct world *world, const struct projectile *p, double time, double duration,
              struct arc *path) {
    const struct projectile_cold *cold = cold_of(world, p);
    const struct body *target = link_seen(world, p, LINK_AIM);
    if (target) *path = body_center_arc(target, time, duration);
    if (cold && cold->has_aim_point) *path = (struct arc){.position = cold->aim_point};
    return target || (cold && cold->has_aim_point);
}
