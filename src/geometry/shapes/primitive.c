#include "geometry/shapes/primitive.h"

#include "base/compiler.h"
#include "geometry/shapes/polyhedron.h"

void primitive_hull(const struct primitive *primitive, struct hull *hull) {
    static const struct hull_topology triangle = {3, 3, {{0, 1}, {0, 2}, {1, 2}}, NULL};
    if (primitive->kind == SHAPE_MESH) {
        hull->topology = &triangle;
        hull->corners[0] = primitive->a;
        hull->corners[1] = primitive->b;
        hull->corners[2] = primitive->c;
    } else {
        hull->topology = primitive->kind == SHAPE_HULL ? &primitive->shape->as.polyhedron->box
                                                       : &primitive->shape->type->topology;
        primitive->shape->type->corners(primitive->shape, hull->corners);
    }
    hull->count = hull->topology->corner_count;
}

double primitive_half_thickness(const struct primitive *primitive) {
    if (primitive->kind == SHAPE_MESH || primitive->kind == SHAPE_SPHERE) return primitive->radius;
    const struct shape_type *type = primitive->shape->type;
    return type->half_thickness ? primitive->radius + type->half_thickness(primitive->shape)
                                : primitive->radius;
}

static inline vector offset_from_edge(const struct primitive *triangle, int edge, vector point) {
    const vector *ends[] = {&triangle->a, &triangle->b, &triangle->c, &triangle->a};
    return offset_from_segment(*ends[edge], *ends[edge + 1], point);
}

void separate_from_triangle(const struct primitive *triangle, const vector *place, unsigned passed,
                            struct separation *separation) {
    vector point = *place;
    if (passed) {
        vector offset = offset_from_edge(triangle, lowest_bit(passed), point);
        while (passed &= passed - 1) {
            vector other = offset_from_edge(triangle, lowest_bit(passed), point);
            if (vec_dot(other, other) < vec_dot(offset, offset)) offset = other;
        }
        if (separate_by_offset(point, offset, 0, separation)) return;
    }
    double height = vec_dot(vec_sub(point, triangle->a), triangle->normal);
    set_separation(separation, point, height < 0 ? vec_negate(triangle->normal) : triangle->normal,
                   fabs(height), true);
}

/* Kept out of line, so that the direct paths do not pay for its stack frame. */
NEVER_INLINE static void separate_point_as_hull(const struct primitive *primitive, const vector *place,
                                                struct separation *separation) {
    static const struct hull_topology point = {.corner_count = 1};
    separate_hull(primitive, &(struct hull){1, &point, {*place}}, separation);
}

void separate_point(const struct primitive *primitive, const vector *place, struct separation *separation) {
    if (primitive->kind == SHAPE_MESH)
        separate_from_triangle(primitive, place, edges_passed(primitive, *place), separation);
    else if (is_round(primitive))
        separate_from_round(primitive, *place, separation);
    else if (primitive->shape->type->separate_point)
        primitive->shape->type->separate_point(primitive->shape, place, separation);
    else
        separate_point_as_hull(primitive, place, separation);
}

static bool is_face_normal(const struct primitive *primitive, const struct hull *core, vector normal) {
    if (primitive->kind == SHAPE_MESH) return fabs(vec_dot(normal, primitive->normal)) > 1 - 1e-12;
    if (core->count < 3) return false;
    const struct shape_type *type = primitive->shape->type;
    return type->is_face_normal ? type->is_face_normal(primitive->shape, normal)
                                : hull_has_face(core, normal);
}

void separate_hull(const struct primitive *primitive, const struct hull *hull,
                   struct separation *separation) {
    if (primitive->kind == SHAPE_PLANE) {
        vector normal = primitive->shape->as.normal, lowest = hull_lowest_corner(hull, normal);
        set_separation(separation, lowest, normal, vec_dot(lowest, normal), true);
        return;
    }
    struct hull core;
    primitive_hull(primitive, &core);
    hull_separate(hull, &core, separation);
    separation->gap -= primitive->radius;
    separation->point = vec_add_scaled(separation->point, separation->normal, primitive->radius);
    separation->on_face = is_face_normal(primitive, &core, separation->normal);
}
