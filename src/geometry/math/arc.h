/* Motion under constant acceleration. Time counts from the arc's start. */
#ifndef SALVO_GEOMETRY_MATH_ARC_H
#define SALVO_GEOMETRY_MATH_ARC_H

#include "geometry/math/rotation.h"

struct arc {
    vector position, velocity, acceleration;
};

static inline vector arc_position(const struct arc *arc, double time) {
    return vec_add_scaled(arc->position, vec_add_scaled(arc->velocity, arc->acceleration, time / 2), time);
}

static inline vector arc_velocity(const struct arc *arc, double time) {
    return vec_add_scaled(arc->velocity, arc->acceleration, time);
}

/* The same motion, counted from a later time. */
static inline struct arc arc_from(const struct arc *arc, double time) {
    return (struct arc){arc_position(arc, time), arc_velocity(arc, time), arc->acceleration};
}

/* As seen from something that follows `observer`. */
static inline struct arc arc_relative(const struct arc *arc, const struct arc *observer) {
    return (struct arc){vec_sub(arc->position, observer->position),
                        vec_sub(arc->velocity, observer->velocity),
                        vec_sub(arc->acceleration, observer->acceleration)};
}

static inline struct arc arc_rotated(const struct arc *arc, quaternion rotation) {
    return (struct arc){quat_rotate(rotation, arc->position), quat_rotate(rotation, arc->velocity),
                        quat_rotate(rotation, arc->acceleration)};
}

/* When a height of at least 0 first falls through 0; infinite if it never does. */
static inline double fall_time(double height, double rate, double acceleration) {
    /* The root of a square is exact, so this gives the same bits sooner. */
    if (acceleration == 0 && rate < -1e-100 && rate > -1e100 && height < INFINITY)
        return 2 * height / (-rate - rate);
    double discriminant = rate * rate - 2 * acceleration * height;
    if (rate < 0) return discriminant < 0 ? INFINITY : 2 * height / (sqrt(discriminant) - rate);
    return acceleration < 0 ? (rate + sqrt(discriminant)) / -acceleration : INFINITY;
}

/* The least that a height is from time 0 to `duration`. */
static inline double lowest_height(double height, double rate, double acceleration, double duration) {
    if (rate < 0 && rate + acceleration * duration > 0) return height - rate * rate / (2 * acceleration);
    return lesser(height, height + (rate + acceleration * duration / 2) * duration);
}

/* The same or less, without a branch: an arc lies between its ends and the crossing of their tangents. */
static inline double height_bound(double height, double rate, double acceleration, double duration) {
    double drop = lesser(rate / 2, rate + acceleration * (duration / 2)) * duration;
    return height + (drop - fabs(drop)) / 2;
}

/* A rigid motion: the origin follows the arc while the rest turns about it. */
struct motion {
    struct arc arc;
    quaternion rotation;
    vector spin; /* Radians a second about a world axis. */
};

static inline struct pose motion_pose(const struct motion *motion, double time) {
    struct pose pose = {arc_position(&motion->arc, time), motion->rotation};
    if (!vec_is_zero(motion->spin))
        pose.rotation = quat_multiply(quat_from_turn(vec_scale(motion->spin, time)), pose.rotation);
    return pose;
}

static inline struct motion motion_from(const struct motion *motion, double time) {
    return (struct motion){arc_from(&motion->arc, time), motion_pose(motion, time).rotation, motion->spin};
}

/* The velocity of the part that is at `point` when the motion starts. */
static inline vector motion_velocity_at(const struct motion *motion, vector point) {
    return vec_add(motion->arc.velocity, vec_cross(motion->spin, vec_sub(point, motion->arc.position)));
}

#endif
