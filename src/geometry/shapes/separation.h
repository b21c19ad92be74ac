/* The signed distance between two things, and its direction. */
#ifndef SALVO_GEOMETRY_SHAPES_SEPARATION_H
#define SALVO_GEOMETRY_SHAPES_SEPARATION_H

#include "base/compiler.h"
#include "geometry/math/vector.h"

/* One thing lies behind the plane through `point` with this normal, and the other is `gap` in front of it. */
struct separation {
    double gap;
    vector normal, point;
    bool on_face; /* As opposed to an edge, a corner or a curved surface. */
};

/* For a point that is `gap` from the surface along the normal. */
static inline void set_separation(struct separation *separation, vector point, vector normal, double gap,
                                  bool on_face) {
    *separation = (struct separation){gap, normal, vec_add_scaled(point, normal, -gap), on_face};
}

/* False if the offset has no direction. */
static inline bool separate_by_offset(vector point, vector offset, double radius,
                                      struct separation *separation) {
    double distance = vec_length(offset);
    if (distance < 1e-100) return false;
    set_separation(separation, point, vec_scale(offset, 1 / distance), distance - radius, false);
    return true;
}

/* From the nearest point of a segment to `point`. */
static inline vector offset_from_segment(vector a, vector b, vector point) {
    vector along = vec_sub(b, a), offset = vec_sub(point, a);
    double fraction = clamp(vec_dot(offset, along) / (vec_dot(along, along) + 1e-300), 0, 1);
    return vec_add_scaled(offset, along, -fraction);
}

/* For a point at `offset` from the nearest point of a segment that runs `along`, and has a radius. */
ALWAYS_INLINE static inline void separate_from_axis(vector point, vector offset, vector along, double radius,
                                                    struct separation *separation) {
    /* On the axis, rounding alone would choose the direction, and might choose one along it. */
    if (vec_largest_magnitude(offset) < 1e-12 || !separate_by_offset(point, offset, radius, separation))
        set_separation(separation, point, vec_perpendicular(along), -radius, false);
}

#endif
