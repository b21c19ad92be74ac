/* A missile that is thrown out spinning, rights itself and then flies off along its course. */
#include "base/random.h"
#include "geometry/math/elementary.h"
#include "sim/steering/steering.h"

/* Righting is a series of small turns, fixed in the flight's own time. */
static double righting_interval(const struct steering *steering) {
    return steering->tumble_time / greater(1, ceil(steering->tumble_time * 60));
}

double tumble_piece_duration(const struct steering *steering, double elapsed) {
    double righted_for = elapsed - steering->tumble_time;
    if (righted_for < -INSTANT) return -righted_for;
    if (righted_for > steering->tumble_time - INSTANT) return INFINITY;
    double interval = righting_interval(steering);
    return (floor((righted_for + INSTANT) / interval) + 1) * interval - righted_for;
}

/* At right angles to the course, so that turning about it leaves towards a random side. */
static vector random_axis(struct world *world, struct projectile *p, vector course) {
    double draw = random_unit(projectile_random(world, p));
    if (world->settings.plane != SALVO_PLANE_NONE)
        return vec_scale(world_turn_axis(world), draw < 0.5 ? -1 : 1);
    return quat_rotate(quat_axis_angle(course, 2 * PI * draw), vec_perpendicular(course));
}

static vector fly_off(struct world *world, struct projectile *p, double time) {
    vector course = extra_of(world, p)->course;
    flight_pose(world, p, time, quat_look(course, world->settings.up), vec_zero());
    p->posed = !prefab_of(world, p)->auto_rotate;
    return vec_scale(course, prefab_of(world, p)->start_speed);
}

vector tumble_begin(struct world *world, struct projectile *p, double time) {
    struct extra *extra = need_extra(world, p);
    if (!extra) return flight_velocity(world, p, time);
    const struct steering *steering = steering_of(world, p);
    extra->steering_began = time;
    if (time - p->birth > INSTANT || vec_is_zero(extra->course))
        extra->course = flight_forward(world, p, time);
    if (steering->tumble_time <= 2 * INSTANT) return fly_off(world, p, time);

    vector axis = random_axis(world, p, extra->course);
    quaternion away = quat_axis_angle(axis, steering->tumble_angle * RADIANS_PER_DEGREE);
    flight_pose(world, p, time, quat_multiply(away, quat_look(extra->course, world->settings.up)),
                vec_scale(axis, steering->tumble_rate * RADIANS_PER_DEGREE));
    return vec_scale(quat_rotate(away, extra->course), steering_speed(world, p, steering));
}

vector tumble_advance(struct world *world, struct projectile *p, double time, vector velocity) {
    const struct steering *steering = steering_of(world, p);
    const struct extra *extra = extra_of(world, p);
    double elapsed = time - extra->steering_began;
    /* A slide ends pieces too, at times when the tumble has nothing to do. */
    bool on_the_beat = tumble_piece_duration(steering, elapsed - 2 * INSTANT) < 4 * INSTANT;
    if (!on_the_beat) return velocity;
    if (elapsed > 2 * steering->tumble_time - INSTANT) return fly_off(world, p, time);

    double interval = righting_interval(steering);
    double most = steering->turn_rate * RADIANS_PER_DEGREE * interval;
    quaternion rotation = flight_rotation(world, p, time);
    vector turn =
        quat_to_turn(quat_multiply(quat_look(extra->course, world->settings.up), quat_inverse(rotation)));
    vector spin = vec_scale(vec_unit_or(turn, vec_zero()), lesser(vec_length(turn), most) / interval);
    flight_pose(world, p, time, rotation, spin);
    return vec_rotate_towards(velocity, extra->course, most, world_turn_axis(world));
}
