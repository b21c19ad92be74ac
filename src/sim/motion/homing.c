/* Turning towards an aim at a limited rate, without ever orbiting it. homing_lanes.h is the same in vector
 * instructions, and must change with it. */
#include "geometry/math/elementary.h"
#include "sim/motion/builtin_movement.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/meeting.h"
#include "sim/motion/steering.h"
#include "sim/store/links.h"

struct missile {
    vector heading;
    double speed, dt;
    double half_chord; /* The sine of half of the most that it turns in this tick. */
    vector to_aim, aim_velocity;
};

/* Turns `constant` times as fast as the line of sight does, but never past the collision course. */
static vector navigate(const struct missile *missile, double constant) {
    vector relative = vec_add_scaled(missile->aim_velocity, missile->heading, -missile->speed);
    double range_squared = vec_dot(missile->to_aim, missile->to_aim);
    double closing = -vec_dot(missile->to_aim, relative);
    bool ahead = vec_dot(missile->to_aim, missile->heading) > 0.2 * sqrt(range_squared);
    if (!ahead || closing <= 0) return missile->to_aim;
    double seconds = lesser(constant * missile->dt, range_squared / closing);
    vector turn = vec_scale(vec_cross(missile->to_aim, relative), seconds / range_squared);
    return vec_add(missile->heading, vec_cross(turn, missile->heading));
}

/* Whether to fly straight on, because the goal is inside the circle that a full turn would draw. `size` is
 * how far it may pass from the goal and still hit. */
static bool must_fly_out(const struct missile *missile, vector goal, double size, bool was_out) {
    double travel = missile->speed * missile->dt;
    double ahead = vec_dot(goal, missile->heading);
    double aside = sqrt(greater(0, vec_dot(goal, goal) - ahead * ahead));
    /* It turns and then moves, so its path is a polygon whose centre is a little behind it. */
    double radius = travel / (2 * missile->half_chord);
    double centre_aside = sqrt(greater(0, radius * radius - travel * travel / 4));
    double from_centre = vec_length(vec(ahead + travel / 2, aside - centre_aside, 0));
    if (was_out) return from_centre < radius + travel;
    return from_centre < radius && (ahead <= 0 || from_centre < centre_aside - size);
}

static vector turn_towards(const struct world *world, vector heading, vector wanted, double half_chord) {
    vector side = vec_reject(wanted, heading);
    if (vec_dot(side, side) < 1e-20) side = vec_cross(world_turn_axis(world), heading);
    side = vec_dot(side, side) < 1e-20 ? vec_perpendicular(heading) : vec_unit_or(side, side);
    double squared = half_chord * half_chord;
    return vec_add_scaled(vec_scale(heading, 1 - 2 * squared), side,
                          2 * half_chord * sqrt(greater(0, 1 - squared)));
}

static vector guide(struct world *world, const struct projectile *p, const struct steering *steering,
                    const struct missile *missile, double top_speed) {
    vector goal = missile->to_aim;
    if (steering->guidance == GUIDANCE_LEAD) {
        double time = meeting_time(goal, missile->aim_velocity, missile->speed);
        if (time < INFINITY) goal = vec_add_scaled(goal, missile->aim_velocity, time);
    }
    vector wanted =
        steering->guidance == GUIDANCE_PROPORTIONAL ? navigate(missile, steering->navigation_constant) : goal;
    wanted = vec_unit_or(wanted, missile->heading);

    struct projectile_cold *cold = cold_of(world, p);
    if (missile->half_chord <= 0) return missile->heading;
    if (missile->half_chord >= 1 || vec_distance(wanted, missile->heading) <= 2 * missile->half_chord) {
        cold->flying_out = false;
        return wanted;
    }
    const struct body *target = link_seen(world, p, LINK_AIM);
    double size = flight_radius(world, p) + (target ? target->reach : 0);
    /* One that is flying out leaves room for the wider circle that it will have at full speed. */
    struct missile turning = *missile;
    if (cold->flying_out) turning.speed = top_speed;
    cold->flying_out = must_fly_out(&turning, goal, size, cold->flying_out);
    return cold->flying_out ? missile->heading
                            : turn_towards(world, missile->heading, wanted, missile->half_chord);
}

static void homing_tick(struct world *world, struct projectile *p, const struct steering *steering,
                        double time, double dt) {
    struct arc arc = flight_arc(world, p, time);
    double speed = vec_length(arc.velocity);
    /* As a layer it only turns, unless it is given a speed, or it would undo a fall or a thrust. */
    double wanted_speed =
        steering->layered && isnan(steering->speed) ? speed : steering_speed(world, p, steering);
    double scale = time_scale_of(world, p), change = steering->acceleration * scale * scale * dt;
    struct missile missile = {.heading = speed > 0 ? vec_scale(arc.velocity, 1 / speed)
                                                   : flight_forward(world, p, time),
                              .speed = clamp(wanted_speed, speed - change, speed + change),
                              .dt = dt};
    vector heading = missile.heading;
    struct arc aim;
    if (aim_path(world, p, time, dt, &aim)) {
        double turn = steering->turn_rate * RADIANS_PER_DEGREE * scale * dt;
        missile.half_chord = turn < PI ? elementary_sin(turn / 2) : 1;
        missile.to_aim = vec_sub(aim.position, arc.position);
        missile.aim_velocity = aim.velocity;
        heading = guide(world, p, steering, &missile, greater(missile.speed, wanted_speed));
    }
    /* A flight that is left alone keeps its look ahead. */
    if (vec_equal(heading, missile.heading) && fabs(missile.speed - speed) <= 1e-6 * speed) return;
    flight_restart(world, p, time, arc.position, vec_scale(heading, missile.speed));
}

const struct builtin_movement homing_movement = {.tick = homing_tick, .follows_aim = true};
