#include "geometry/shapes/piece.h"

void piece_hull(const struct piece *piece, struct hull *hull) {
    vector a = piece->a;
    if (piece->kind == SHAPE_BOX) {
        hull->count = 8;
        for (int i = 0; i < 8; i++)
            hull->corners[i] = vec(i & 1 ? a.x : -a.x, i & 2 ? a.y : -a.y, i & 4 ? a.z : -a.z);
        return;
    }
    hull->count = piece->kind == SHAPE_SPHERE ? 1 : piece->kind == SHAPE_CAPSULE ? 2 : 3;
    hull->corners[0] = a;
    hull->corners[1] = piece->b;
    if (piece->kind == SHAPE_MESH) hull->corners[2] = piece->c;
}

double piece_half_thickness(const struct piece *piece) {
    if (piece->kind == SHAPE_BOX) return lesser(piece->a.x, lesser(piece->a.y, piece->a.z));
    return piece->kind == SHAPE_PLANE ? INFINITY : piece->radius;
}

/* From the nearest point of a segment to `point`. */
static inline vector offset_from_segment(vector a, vector b, vector point) {
    vector along = vec_sub(b, a), offset = vec_sub(point, a);
    double fraction = clamp(vec_dot(offset, along) / (vec_dot(along, along) + 1e-300), 0, 1);
    return vec_add_scaled(offset, along, -fraction);
}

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

static void separate_from_round(const struct piece *piece, vector point, struct separation *separation) {
    vector offset = piece->kind == SHAPE_SPHERE ? point : offset_from_segment(piece->a, piece->b, point);
    /* On the axis, rounding alone would choose the direction, and might choose one along it. */
    if (vec_largest_magnitude(offset) < 1e-12 ||
        !separate_by_offset(point, offset, piece->radius, separation))
        set_separation(separation, point, vec_perpendicular(vec_sub(piece->b, piece->a)), -piece->radius,
                       false);
}

static void separate_from_box(vector half, vector point, struct separation *separation) {
    vector beyond = vec_sub(vec_abs(point), half);
    if ((beyond.x > 0) + (beyond.y > 0) + (beyond.z > 0) > 1) {
        vector nearest = vec_max(vec_negate(half), vec_min(point, half));
        if (separate_by_offset(point, vec_sub(point, nearest), 0, separation)) return;
    }
    double gap = greater(beyond.x, greater(beyond.y, beyond.z));
    vector normal = gap == beyond.y   ? vec(0, copysign(1, point.y), 0)
                    : gap == beyond.x ? vec(copysign(1, point.x), 0, 0)
                                      : vec(0, 0, copysign(1, point.z));
    set_separation(separation, point, normal, gap, true);
}

static inline vector offset_from_edge(const struct piece *triangle, int edge, vector point) {
    const vector *ends[] = {&triangle->a, &triangle->b, &triangle->c, &triangle->a};
    return offset_from_segment(*ends[edge], *ends[edge + 1], point);
}

void separate_from_triangle(const struct piece *triangle, const vector *place, unsigned passed,
                            struct separation *separation) {
    vector point = *place;
    if (passed) {
        vector offset = offset_from_edge(triangle, __builtin_ctz(passed), point);
        while (passed &= passed - 1) {
            vector other = offset_from_edge(triangle, __builtin_ctz(passed), point);
            if (vec_dot(other, other) < vec_dot(offset, offset)) offset = other;
        }
        if (separate_by_offset(point, offset, 0, separation)) return;
    }
    double height = vec_dot(vec_sub(point, triangle->a), triangle->normal);
    set_separation(separation, point, height < 0 ? vec_negate(triangle->normal) : triangle->normal,
                   fabs(height), true);
}

void separate_point(const struct piece *piece, const vector *place, struct separation *separation) {
    vector point = *place;
    switch (piece->kind) {
    case SHAPE_MESH: separate_from_triangle(piece, place, edges_passed(piece, point), separation); break;
    case SHAPE_BOX: separate_from_box(piece->a, point, separation); break;
    case SHAPE_PLANE:
        set_separation(separation, point, piece->normal, vec_dot(point, piece->normal), true);
        break;
    default: separate_from_round(piece, point, separation);
    }
}
