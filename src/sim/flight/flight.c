#include "sim/flight/flight.h"

#include "sim/flight/bare_line.h"
#include "sim/steering/steering.h"

/* A change just before a contact starts this far short of it, so that rounding cannot carry it through. */
#define CONTACT_MARGIN 1e-5

double flight_now(const struct world *world, const struct projectile *p) {
    const struct timeline *timeline = &world->timeline;
    double now = timeline->now;
    if (!may_change(world, p)) {
        /* A ghost sees the others where the real world left them. */
        now = world_real_time(world);
    } else if (p->plan) {
        const struct plan *plan = timeline_plan(timeline, p->plan);
        if (plan->kind == PLAN_CONTACT && plan->time < now + INSTANT) {
            double speed = vec_length(flight_velocity(world, p, plan->time));
            now = lesser(now, greater(plan->from, plan->time - lesser(CONTACT_MARGIN / speed, INSTANT)));
        }
    }
    return greater(now, flight_start(world, p));
}

/* Out of line, so that the rest do not pay for its stack frame. */
__attribute__((noinline)) static struct arc carried_arc(const struct world *world, const struct projectile *p,
                                                        double time) {
    struct motion carrier = body_motion(link_body(world, p, LINK_SUPPORT), time);
    vector position =
        vec_add(carrier.arc.position, quat_rotate(carrier.rotation, extra_of(world, p)->attached_at));
    return (struct arc){position, motion_velocity_at(&carrier, position), carrier.arc.acceleration};
}

static inline struct arc arc_at(const struct world *world, const struct projectile *p, double time) {
    struct arc piece = flight_piece(world, p);
    return arc_from(&piece, time - flight_start(world, p));
}

struct arc flight_arc(const struct world *world, const struct projectile *p, double time) {
    return p->state == SALVO_ATTACHED ? carried_arc(world, p, time) : arc_at(world, p, time);
}

vector flight_position(const struct world *world, const struct projectile *p, double time) {
    if (p->state == SALVO_ATTACHED) return flight_arc(world, p, time).position;
    struct arc piece = flight_piece(world, p);
    return arc_position(&piece, time - flight_start(world, p));
}

vector flight_velocity(const struct world *world, const struct projectile *p, double time) {
    if (p->state == SALVO_ATTACHED) return flight_arc(world, p, time).velocity;
    struct arc piece = flight_piece(world, p);
    double elapsed = time - flight_start(world, p);
    vector velocity = arc_velocity(&piece, elapsed);
    const struct extra *extra = extra_of(world, p);
    if (!extra || vec_is_zero(extra->velocity_excess)) return velocity;
    /* The cubic through both ends' positions and velocities is far closer than the parabola. */
    double share = elapsed / extra->piece_duration;
    return vec_add_scaled(velocity, extra->velocity_excess, share * (3 * share - 2));
}

static quaternion held_rotation(const struct world *world, const struct projectile *p, double time) {
    const struct extra *extra = extra_of(world, p);
    if (p->state == SALVO_ATTACHED)
        return quat_multiply(body_pose(link_body(world, p, LINK_SUPPORT), time).rotation, extra->rotation);
    if (!extra) return quat_identity();
    if (vec_is_zero(extra->spin)) return extra->rotation;
    return quat_multiply(quat_from_turn(vec_scale(extra->spin, time - extra->posed_at)), extra->rotation);
}

/* Zero if the orientation is held instead. */
static vector heading(const struct world *world, const struct projectile *p, double time) {
    if (p->posed || !flight_is_free(p)) return vec_zero();
    vector velocity = flight_velocity(world, p, time);
    if (vec_is_zero(velocity)) velocity = flight_piece(world, p).velocity;
    return vec_unit_or(velocity, vec_zero());
}

vector flight_forward(const struct world *world, const struct projectile *p, double time) {
    vector forward = heading(world, p, time);
    return vec_is_zero(forward) ? quat_forward(held_rotation(world, p, time)) : forward;
}

quaternion flight_rotation(const struct world *world, const struct projectile *p, double time) {
    vector forward = heading(world, p, time);
    return vec_is_zero(forward) ? held_rotation(world, p, time) : quat_look(forward, world->settings.up);
}

struct probe flight_probe(const struct world *world, const struct projectile *p, double time) {
    const salvo_shape *shape = prefab_of(world, p)->shape;
    if (!shape && p->state != SALVO_ATTACHED)
        return (struct probe){arc_at(world, p, time), flight_radius(world, p), NULL, quat_identity(),
                              world->catalog->walker};
    return (struct probe){flight_arc(world, p, time), shape ? 0 : flight_radius(world, p), shape,
                          shape ? flight_rotation(world, p, time) : quat_identity(), world->catalog->walker};
}

static void hold_rotation(struct world *world, struct projectile *p, double time, quaternion rotation,
                          vector spin) {
    struct extra *extra = need_extra(world, p);
    if (!extra) return;
    if (p->state == SALVO_ATTACHED) {
        quaternion carrier = body_pose(link_body(world, p, LINK_SUPPORT), time).rotation;
        rotation = quat_multiply(quat_inverse(carrier), rotation);
    }
    extra->rotation = rotation;
    extra->spin = spin;
    extra->posed_at = time;
}

void flight_pose(struct world *world, struct projectile *p, double time, quaternion rotation, vector spin) {
    hold_rotation(world, p, time, rotation, spin);
    p->posed = true;
}

void flight_replan(struct world *world, struct projectile *p, double time) {
    struct timeline *timeline = &world->timeline;
    p->plan = 0;
    fleet_block(&world->fleet, p->slot)->wake[p->slot % LANES] = -INFINITY;
    if (p->queued || !(timeline->surveyed || p->unsteered)) return;
    p->queued = remember_failure(world, array_push(world->allocator, &timeline->replannings,
                                                   (struct replanning){projectile_id(p), time}));
}

void flight_look_again(struct world *world, struct projectile *p) {
    p->clear_for = -1;
    flight_replan(world, p, flight_now(world, p));
}

static void store_lanes(float lanes[3][LANES], unsigned lane, vector value) {
    lanes[0][lane] = (float)value.x;
    lanes[1][lane] = (float)value.y;
    lanes[2][lane] = (float)value.z;
}

void flight_store(struct world *world, struct projectile *p, double time, vector position,
                  const struct piece *piece) {
    struct flight_block *block = fleet_block(&world->fleet, p->slot);
    const struct flight_block *stored = block;
    const salvo_shape *shape = prefab_of(world, p)->shape;
    unsigned lane = p->slot % LANES;
    block->start[lane] = time;
    block->radius[lane] = (float)(shape ? shape->reach : flight_radius(world, p));
    store_lanes(block->position, lane, position);
    store_lanes(block->velocity, lane, piece->velocity);
    store_lanes(block->acceleration, lane, piece->acceleration);
    vec_to_floats(vec_sub(position, lane_vector(stored->position, lane)), p->residual);
    forget_look_ahead(p);

    struct extra *extra = piece->duration < INFINITY ? need_extra(world, p) : extra_of(world, p);
    if (extra) {
        extra->piece_duration = piece->duration;
        extra->velocity_excess = piece->velocity_excess;
        extra->arriving = false;
        if (extra->proxy && !world->timeline.stepping) bodies_follow_projectile(world, p);
    }
    flight_replan(world, p, time);
}

/* A velocity of nothing has no direction, so the last one is kept. It is read a moment earlier, because a
 * slide's velocity ends in noise. */
static void keep_heading(struct world *world, struct projectile *p, double time) {
    vector forward = heading(world, p, greater(flight_start(world, p), time - 1e-4));
    if (!vec_is_zero(forward))
        hold_rotation(world, p, time, quat_look(forward, world->settings.up), vec_zero());
}

void flight_begin(struct world *world, struct projectile *p, double time, vector position,
                  struct piece *piece) {
    if (p->supported) support_constrain(world, p, time, position, piece);
    if (vec_largest_magnitude(piece->velocity) < 1e-30) keep_heading(world, p, time);
    flight_store(world, p, time, position, piece);
}

void flight_restart(struct world *world, struct projectile *p, double time, vector position,
                    vector velocity) {
    struct piece piece = {.duration = INFINITY};
    if (flight_is_free(p)) steering_make_piece(world, p, time, velocity, &piece);
    flight_begin(world, p, time, position, &piece);
}

void flight_bend(struct world *world, struct projectile *p, double time) {
    struct flight_block *block = fleet_block(&world->fleet, p->slot);
    unsigned lane = p->slot % LANES;
    /* At a launch, the acceleration is usually all that changes. */
    if (time == block->start[lane] && record_is_bare(p)) {
        struct piece piece = {.duration = INFINITY};
        steering_make_piece(world, p, time, line_velocity(block, p), &piece);
        if (piece.duration == INFINITY && vec_taxicab_length(piece.velocity) >= SLOWEST_BARE_SPEED) {
            store_lanes(block->velocity, lane, piece.velocity);
            store_lanes(block->acceleration, lane, piece.acceleration);
            forget_look_ahead(p);
            flight_replan(world, p, time);
            return;
        }
    }
    flight_restart(world, p, time, flight_position(world, p, time), flight_velocity(world, p, time));
}

void flight_renew(struct world *world, struct projectile *p) {
    double now = flight_now(world, p);
    steering_resume(world, p);
    flight_restart(world, p, now, flight_position(world, p, now), flight_velocity(world, p, now));
}

void flight_set_state(struct world *world, struct projectile *p, salvo_projectile_state state) {
    p->state = (uint8_t)state;
    page_set_bit(fleet_page(&world->fleet, p->slot)->colliding, p->slot, flight_is_free(p));
    steering_file(world, p);
}

static void leave_surfaces(struct world *world, struct projectile *p, double time,
                           salvo_projectile_state state) {
    quaternion rotation = flight_rotation(world, p, time);
    links_clear_supports(world, p);
    p->supported = false;
    flight_set_state(world, p, state);
    hold_rotation(world, p, time, rotation, vec_zero());
}

void flight_stop(struct world *world, struct projectile *p, double time, vector position) {
    leave_surfaces(world, p, time, SALVO_STOPPED);
    flight_restart(world, p, time, position, vec_zero());
}

void flight_let_go(struct world *world, struct projectile *p) {
    double now = flight_now(world, p);
    struct arc arc = flight_arc(world, p, now);
    leave_surfaces(world, p, now, SALVO_FLYING);
    /* Without this, the heading would be read from the piece before it was attached. */
    flight_store(world, p, now, arc.position, &(struct piece){.duration = INFINITY});
    flight_restart(world, p, now, arc.position, arc.velocity);
}
