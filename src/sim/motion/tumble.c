/* A missile that is thrown out spinning, rights itself and then flies off along its course. */
#include "base/random.h"
#include "geometry/math/elementary.h"
#include "sim/motion/builtin_movement.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/steering.h"
#include "sim/store/random_streams.h"

/* Righting is a series of small turns, fixed in the flight's own time. */
static double righting_interval(const struct steering *steering) {
    return steering->tumble_time / greater(1, ceil(steering->tumble_time * 60));
}

/* Until the tumble next changes. Infinite once it is over. */
static double tumble_segment_duration(const struct steering *steering, double elapsed) {
    double righted_for = elapsed - steering->tumble_time;
    if (righted_for < -INSTANT) return -righted_for;
    if (righted_for > steering->tumble_time - INSTANT) return INFINITY;
    double interval = righting_interval(steering);
    return (floor((righted_for + INSTANT) / interval) + 1) * interval - righted_for;
}

/* At right angles to the course, so that turning about it leaves towards a random side. */
static vector random_axis(struct world *world, struct projectile *p, vector course) {
    double draw = random_unit(projectile_random(world, p));
    if (world->env.settings.plane != SALVO_PLANE_NONE)
        return vec_scale(world_turn_axis(world), draw < 0.5 ? -1 : 1);
    return quat_rotate(quat_axis_angle(course, 2 * PI * draw), vec_perpendicular(course));
}

static double time_tumbled(const struct world *world, const struct projectile *p, double time) {
    return (time - cold_of(world, p)->steering_began) * time_scale_of(world, p);
}

static vector fly_off(struct world *world, struct projectile *p, double time) {
    vector course = cold_of(world, p)->course;
    flight_pose(world, p, time, quat_look(course, world->env.settings.up), vec_zero());
    p->posed = !prefab_of(world, p)->auto_rotate;
    return vec_scale(course, prefab_of(world, p)->start_speed * time_scale_of(world, p));
}

static vector tumble_begin(struct world *world, struct projectile *p, double time) {
    struct projectile_cold *cold = need_cold(world, p);
    if (!cold) return flight_velocity(world, p, time);
    const struct steering *steering = steering_of(world, p);
    cold->steering_began = time;
    if (time - p->birth > INSTANT || vec_is_zero(cold->course)) cold->course = flight_forward(world, p, time);
    if (steering->tumble_time <= 2 * INSTANT) return fly_off(world, p, time);

    vector axis = random_axis(world, p, cold->course);
    quaternion away = quat_axis_angle(axis, steering->tumble_angle * RADIANS_PER_DEGREE);
    flight_pose(world, p, time, quat_multiply(away, quat_look(cold->course, world->env.settings.up)),
                vec_scale(axis, steering->tumble_rate * RADIANS_PER_DEGREE * time_scale_of(world, p)));
    return vec_scale(quat_rotate(away, cold->course), steering_speed(world, p, steering));
}

static vector tumble_advance(struct world *world, struct projectile *p, double time, vector velocity) {
    const struct steering *steering = steering_of(world, p);
    const struct projectile_cold *cold = cold_of(world, p);
    double elapsed = time_tumbled(world, p, time);
    /* A slide ends segments too, at times when the tumble has nothing to do. */
    bool on_the_beat = tumble_segment_duration(steering, elapsed - 2 * INSTANT) < 4 * INSTANT;
    if (!on_the_beat) return velocity;
    if (elapsed > 2 * steering->tumble_time - INSTANT) return fly_off(world, p, time);

    double interval = righting_interval(steering);
    double most = steering->turn_rate * RADIANS_PER_DEGREE * interval;
    quaternion rotation = flight_rotation(world, p, time);
    vector turn =
        quat_to_turn(quat_multiply(quat_look(cold->course, world->env.settings.up), quat_inverse(rotation)));
    vector spin = vec_scale(vec_unit_or(turn, vec_zero()), lesser(vec_length(turn), most) / interval);
    flight_pose(world, p, time, rotation, vec_scale(spin, time_scale_of(world, p)));
    return vec_rotate_towards(velocity, cold->course, most, world_turn_axis(world));
}

static void end_on_the_beat(const struct world *world, const struct projectile *p,
                            const struct steering *steering, double time, struct forces *forces) {
    if (p->cold) forces->longest = tumble_segment_duration(steering, time_tumbled(world, p, time));
}

const struct builtin_movement tumbling_movement = {.add_forces = end_on_the_beat,
                                                   .begin = tumble_begin,
                                                   .end_segment = tumble_advance,
                                                   .poses = true,
                                                   .needs_course = true};
