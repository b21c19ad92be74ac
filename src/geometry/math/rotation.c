#include "geometry/math/rotation.h"

#include "geometry/math/elementary.h"

quaternion quat_multiply(quaternion second, quaternion first) {
    vector a = vec(second.x, second.y, second.z);
    vector b = vec(first.x, first.y, first.z);
    vector axis = vec_add(vec_add_scaled(vec_scale(b, second.w), a, first.w), vec_cross(a, b));
    return (quaternion){axis.x, axis.y, axis.z, second.w * first.w - vec_dot(a, b)};
}

quaternion quat_normalize(quaternion q) {
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    if (!(length > 0)) return quat_identity();
    return (quaternion){q.x / length, q.y / length, q.z / length, q.w / length};
}

quaternion quat_axis_angle(vector unit_axis, double angle) {
    vector axis = vec_scale(unit_axis, elementary_sin(angle / 2));
    return (quaternion){axis.x, axis.y, axis.z, elementary_cos(angle / 2)};
}

quaternion quat_from_turn(vector turn) {
    return quat_axis_angle(vec_unit_or(turn, vec_zero()), vec_length(turn));
}

vector quat_to_turn(quaternion q) {
    vector axis = vec_scale(vec(q.x, q.y, q.z), q.w < 0 ? -1 : 1);
    return vec_scale(vec_unit_or(axis, vec_zero()), 2 * elementary_atan2(vec_length(axis), fabs(q.w)));
}

quaternion quat_look(vector forward, vector up) {
    vector right = vec_cross(forward, up);
    bool along_up = vec_dot(right, right) <= 1e-20 * vec_dot(up, up);
    vector x = along_up ? vec_perpendicular(forward) : vec_unit_or(right, vec(1, 0, 0));
    vector y = vec_cross(x, forward);
    vector z = vec_negate(forward);

    /* Each form is the quaternion times one of its own components; take one that is far from zero. */
    quaternion scaled;
    if (x.x + y.y + z.z > 0) {
        scaled = (quaternion){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    } else if (x.x >= y.y && x.x >= z.z) {
        scaled = (quaternion){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y};
    } else if (y.y >= z.z) {
        scaled = (quaternion){x.y + y.x, 1 + y.y - x.x - z.z, y.z + z.y, z.x - x.z};
    } else {
        scaled = (quaternion){z.x + x.z, y.z + z.y, 1 + z.z - x.x - y.y, x.y - y.x};
    }
    return quat_normalize(scaled);
}

double vec_angle(vector a, vector b) {
    if (vec_is_zero(a) || vec_is_zero(b)) return 0;
    return elementary_atan2(vec_length(vec_cross(a, b)), vec_dot(a, b));
}

vector vec_rotate_towards(vector from, vector to, double max_angle, vector up) {
    if (vec_is_zero(from) || vec_is_zero(to)) return from;
    double length = vec_length(from);
    vector wanted = vec_unit_or(to, vec_zero());
    if (vec_angle(from, to) <= max_angle) return vec_scale(wanted, length);

    vector heading = vec_unit_or(from, vec_zero());
    vector side = vec_reject(wanted, heading);
    if (vec_dot(side, side) < 1e-20) side = vec_cross(up, heading);
    side = vec_dot(side, side) < 1e-20 ? vec_perpendicular(heading) : vec_unit_or(side, vec_zero());
    return vec_add_scaled(vec_scale(from, elementary_cos(max_angle)), side,
                          length * elementary_sin(max_angle));
}
