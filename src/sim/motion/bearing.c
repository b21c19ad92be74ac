#include "sim/motion/bearing.h"

#include "geometry/math/elementary.h"

struct compass compass_for(salvo_plane plane, vector up) {
    if (plane == SALVO_PLANE_XY) return (struct compass){{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
    if (plane == SALVO_PLANE_XZ || up.y == 1) return (struct compass){{0, 0, -1}, {1, 0, 0}, {0, 1, 0}};
    vector ahead = vec_unit_or(vec_reject(fabs(up.z) > 0.999 ? vec(0, 1, 0) : vec(0, 0, -1), up), vec_zero());
    return (struct compass){ahead, vec_cross(ahead, up), up};
}

static vector turned(vector from, vector towards, double degrees) {
    if (degrees == 0) return from;
    double angle = degrees * RADIANS_PER_DEGREE;
    return vec_add_scaled(vec_scale(from, elementary_cos(angle)), towards, elementary_sin(angle));
}

vector bearing_direction(const struct compass *compass, struct bearing bearing) {
    return turned(turned(compass->ahead, compass->right, bearing.angle), compass->axis, bearing.pitch);
}

struct bearing bearing_of(const struct compass *compass, vector direction) {
    double ahead = vec_dot(direction, compass->ahead), right = vec_dot(direction, compass->right);
    double rise = vec_dot(direction, compass->axis);
    /* Adding zero turns a negative zero positive, so that straight back is always 180. */
    return (struct bearing){
        elementary_atan2(right + 0.0, ahead + 0.0) / RADIANS_PER_DEGREE,
        rise == 0 ? 0 : elementary_atan2(rise, sqrt(ahead * ahead + right * right)) / RADIANS_PER_DEGREE};
}

struct bearing bearing_tilt(const struct compass *compass, struct bearing bearing, double degrees,
                            double roll) {
    if (degrees == 0 || (bearing.pitch == 0 && roll == 0))
        return (struct bearing){bearing.angle + degrees, bearing.pitch};
    vector forward = bearing_direction(compass, bearing);
    vector right = turned(compass->right, vec_negate(compass->ahead), bearing.angle);
    return bearing_of(compass, turned(forward, turned(right, vec_cross(right, forward), roll), degrees));
}
