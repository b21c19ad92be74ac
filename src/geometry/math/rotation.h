/* Unit quaternions, and poses made of one and a position. Angles are in radians. */
#ifndef SALVO_GEOMETRY_MATH_ROTATION_H
#define SALVO_GEOMETRY_MATH_ROTATION_H

#include "geometry/math/vector.h"

typedef salvo_quat quaternion;

struct pose {
    vector position;
    quaternion rotation;
};

static inline quaternion quat_identity(void) {
    return (quaternion){0, 0, 0, 1};
}

static inline bool quat_is_identity(quaternion q) {
    return q.x == 0 && q.y == 0 && q.z == 0;
}

static inline quaternion quat_inverse(quaternion q) {
    return (quaternion){-q.x, -q.y, -q.z, q.w};
}

static inline vector quat_rotate(quaternion q, vector v) {
    vector axis = vec(q.x, q.y, q.z);
    vector twice = vec_scale(vec_cross(axis, v), 2);
    return vec_add(vec_add_scaled(v, twice, q.w), vec_cross(axis, twice));
}

static inline vector quat_forward(quaternion q) {
    return quat_rotate(q, vec(0, 0, -1));
}

/* `second` after `first`. */
quaternion quat_multiply(quaternion second, quaternion first);
/* The identity if q is all zeros. */
quaternion quat_normalize(quaternion q);
quaternion quat_axis_angle(vector unit_axis, double angle);
/* A turn about `turn` by its length, and back again the short way round. */
quaternion quat_from_turn(vector turn);
vector quat_to_turn(quaternion q);
/* Looks along a unit `forward`, as upright as `up` allows. */
quaternion quat_look(vector forward, vector up);

/* From 0 to pi; 0 if either is zero. */
double vec_angle(vector a, vector b);
/* `from`, keeping its length, turned towards `to` by at most `max_angle`. If they are opposite it turns about
 * `up`. */
vector vec_rotate_towards(vector from, vector to, double max_angle, vector up);

static inline vector pose_to_world(const struct pose *pose, vector local) {
    return vec_add(pose->position, quat_rotate(pose->rotation, local));
}

static inline vector pose_to_local(const struct pose *pose, vector world) {
    return quat_rotate(quat_inverse(pose->rotation), vec_sub(world, pose->position));
}

#endif
