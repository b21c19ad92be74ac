/* The chase that never misses. It runs along a line to its aim, and a lob is a lift above that line. */
#include "sim/motion/builtin_movement.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/meeting.h"
#include "sim/motion/steering.h"
#include "sim/store/links.h"
#include "sim/store/marks.h"

/* A lob's height, for each metre of its line. Without a limit, one at point-blank range has no top speed. */
#define STEEPEST_LOB 2

static bool has_passed_aim(const struct world *world, const struct projectile *p) {
    const struct body *target = link_body(world, p, LINK_AIM);
    return target && marks_contain(&world->state.projectiles, cold_of(world, p)->passing, target->id);
}

static void fly_straight(struct world *world, struct projectile *p, double time, double speed) {
    struct arc arc = flight_arc(world, p, time);
    bool lobbing = p->cold && cold_of(world, p)->lift.acceleration != 0;
    if (!lobbing && fabs(vec_length(arc.velocity) - speed) <= 1e-6 * speed) return;
    if (lobbing) cold_of(world, p)->lift = (struct lift){.since = time};
    flight_restart(world, p, time, arc.position,
                   vec_scale(vec_unit_or(arc.velocity, flight_forward(world, p, time)), speed));
}

/* Sets the lift to reach its height for a point `travelled` along a line of `total`, after `duration`. */
static void lob(struct lift *lift, double height, double speed, double travelled, double total,
                double duration) {
    height = lesser(height, STEEPEST_LOB * total);
    double share = total > 0 ? travelled / total : 1;
    lift->acceleration = total > 0 ? -8 * height * speed * speed / (total * total) : 0;
    lift->rate =
        (4 * height * share * (1 - share) - lift->height) / duration - lift->acceleration * duration / 2;
}

static void chase_tick(struct world *world, struct projectile *p, const struct steering *steering,
                       double time, double dt) {
    double speed = steering_speed(world, p, steering);
    struct arc aim;
    if (!aim_path(world, p, time, dt, &aim) || has_passed_aim(world, p)) {
        fly_straight(world, p, time, speed);
        return;
    }
    struct projectile_cold *cold = cold_of(world, p);
    struct lift *lift = &cold->lift;
    double elapsed = time - lift->since;
    lift->since = time;
    /* A bounce or a script may have cut the last segment short, and then its parabola ran on without it. */
    lift->height = clamp(lift->height + (lift->rate + lift->acceleration * elapsed / 2) * elapsed, 0,
                         steering->arc_height);

    vector up = world->env.settings.up;
    vector position = flight_position(world, p, time);
    vector to_aim = vec_add_scaled(vec_sub(aim.position, position), up, lift->height);
    vector aim_velocity = arc_velocity(&aim, dt / 2);
    double meeting = meeting_time(to_aim, aim_velocity, speed);
    bool arrives = meeting <= dt + INSTANT;
    double duration = arrives ? greater(meeting, INSTANT / 16) : dt;
    vector to_goal = vec_add_scaled(to_aim, aim_velocity, duration);
    double before = speed * (time - cold->steering_began);
    double total = before + vec_length(to_goal);
    lob(lift, steering->arc_height, speed, arrives ? total : before + speed * dt, total, duration);

    vector along = vec_scale(vec_unit_or(to_goal, flight_forward(world, p, time)), speed);
    struct flight_segment segment = {vec_add_scaled(along, up, lift->rate),
                                     vec_add_scaled(cold->standing_acceleration, up, lift->acceleration),
                                     arrives ? duration : INFINITY, vec_zero()};
    flight_begin(world, p, time, position, &segment);
    cold_of(world, p)->arriving = arrives && segment.duration == duration;
}

const struct builtin_movement chase_movement = {
    .tick = chase_tick, .follows_aim = true, .arrives = true, .needs_course = true};
