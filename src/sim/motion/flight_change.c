#include "sim/motion/flight_change.h"

#include "sim/motion/bare_line.h"
#include "sim/motion/body_motion.h"
#include "sim/motion/forces.h"
#include "sim/motion/steering.h"
#include "sim/motion/support.h"
#include "sim/motion/zone_motion.h"
#include "sim/space/projectile_index.h"
#include "sim/store/links.h"
#include "sim/store/past.h"

static void hold_rotation(struct world *world, struct projectile *p, double time, quaternion rotation,
                          vector spin) {
    struct projectile_cold *cold = need_cold(world, p);
    if (!cold) return;
    if (p->state == SALVO_ATTACHED) {
        quaternion carrier = flight_seat(world, p, time).rotation;
        rotation = quat_multiply(quat_inverse(carrier), rotation);
    }
    cold->rotation = rotation;
    cold->spin = spin;
    cold->posed_at = time;
}

void flight_pose(struct world *world, struct projectile *p, double time, quaternion rotation, vector spin) {
    hold_rotation(world, p, time, rotation, spin);
    p->posed = true;
}

void flight_reschedule(struct world *world, struct projectile *p, double time) {
    struct moment *other = other_moment(world, p);
    struct frame *frame = other ? &other->frame : &world->frame;
    p->next_event = 0;
    projectile_index_note_change(world, p);
    projectiles_block(&world->state.projectiles, p->slot)->wake[p->slot % LANES] = -INFINITY;
    if (p->queued || !(frame->all_scheduled || p->unsteered)) return;
    p->queued = remember_failure(world, array_push(world->env.allocator, &frame->reschedulings,
                                                   (struct rescheduling){projectile_id(p), time}));
}

void flight_look_again(struct world *world, struct projectile *p) {
    p->clear_for = -1;
    flight_reschedule(world, p, flight_now(world, p));
}

static void store_lanes(float lanes[3][LANES], unsigned lane, vector value) {
    lanes[0][lane] = (float)value.x;
    lanes[1][lane] = (float)value.y;
    lanes[2][lane] = (float)value.z;
}

void flight_store(struct world *world, struct projectile *p, double time, vector position,
                  const struct flight_segment *segment) {
    ASSERT(p->alive && may_change(world, p) && segment->duration >= 0);
    struct flight_block *block = projectiles_block(&world->state.projectiles, p->slot);
    const struct flight_block *stored = block;
    const salvo_shape *shape = prefab_of(world, p)->shape;
    unsigned lane = p->slot % LANES;
    block->start[lane] = time;
    block->radius[lane] = (float)(shape ? shape->reach : flight_radius(world, p));
    store_lanes(block->position, lane, position);
    store_lanes(block->velocity, lane, segment->velocity);
    store_lanes(block->acceleration, lane, segment->acceleration);
    vec_to_floats(vec_sub(position, lane_vector(stored->position, lane)), p->residual);
    forget_look_ahead(p);

    struct projectile_cold *cold = segment->duration < INFINITY ? need_cold(world, p) : cold_of(world, p);
    if (cold) {
        cold->segment_duration = segment->duration;
        cold->velocity_excess = segment->velocity_excess;
        cold->arriving = false;
        if (cold->proxy && !world->frame.stepping) bodies_follow_projectile(world, p);
        if (cold->carries_zone) zones_follow(world, projectile_id(p));
    }
    flight_reschedule(world, p, time);
}

/* A velocity of nothing has no direction, so the last one is kept. It is read a moment earlier, because a
 * slide's velocity ends in noise. */
static void keep_heading(struct world *world, struct projectile *p, double time) {
    vector forward = flight_heading(world, p, greater(flight_start(world, p), time - 1e-4));
    if (!vec_is_zero(forward))
        hold_rotation(world, p, time, quat_look(forward, world->env.settings.up), vec_zero());
}

void flight_begin(struct world *world, struct projectile *p, double time, vector position,
                  struct flight_segment *segment) {
    if (p->supported) support_constrain(world, p, time, position, segment);
    if (vec_largest_magnitude(segment->velocity) < 1e-30) keep_heading(world, p, time);
    flight_store(world, p, time, position, segment);
}

void flight_restart(struct world *world, struct projectile *p, double time, vector position,
                    vector velocity) {
    struct flight_segment segment = {.duration = INFINITY};
    if (flight_is_free(p)) steering_make_segment(world, p, time, position, velocity, &segment);
    flight_begin(world, p, time, position, &segment);
}

void flight_bend(struct world *world, struct projectile *p, double time) {
    struct flight_block *block = projectiles_block(&world->state.projectiles, p->slot);
    unsigned lane = p->slot % LANES;
    /* At a launch, the acceleration is usually all that changes. */
    if (time == block->start[lane] && record_is_bare(p)) {
        struct flight_segment segment = {.duration = INFINITY};
        steering_make_segment(world, p, time, line_position(block, p, time), line_velocity(block, p),
                              &segment);
        if (segment.duration == INFINITY && vec_taxicab_length(segment.velocity) >= SLOWEST_BARE_SPEED) {
            store_lanes(block->velocity, lane, segment.velocity);
            store_lanes(block->acceleration, lane, segment.acceleration);
            forget_look_ahead(p);
            flight_reschedule(world, p, time);
            return;
        }
    }
    flight_restart(world, p, time, flight_position(world, p, time), flight_velocity(world, p, time));
}

void flight_renew(struct world *world, struct projectile *p) {
    double now = flight_now(world, p);
    steering_resume(world, p);
    struct arc arc = flight_arc(world, p, now);
    bool is_parabola = !p->cold || vec_is_zero(cold_of(world, p)->velocity_excess);
    flight_restart(world, p, now, arc.position, is_parabola ? arc.velocity : flight_velocity(world, p, now));
}

void flight_set_state(struct world *world, struct projectile *p, salvo_projectile_state state) {
    p->state = (uint8_t)state;
    page_set_bit(projectiles_page(&world->state.projectiles, p->slot)->colliding, p->slot, flight_is_free(p));
    steering_register(world, p);
    if (state == SALVO_ATTACHED && p->cold && cold_of(world, p)->carries_zone)
        zones_follow(world, projectile_id(p));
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
    /* Without this, the heading would be read from the segment before it was attached. */
    flight_store(world, p, now, arc.position, &(struct flight_segment){.duration = INFINITY});
    flight_restart(world, p, now, arc.position, arc.velocity);
}
