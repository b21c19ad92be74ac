#include "geometry/shapes/polyhedron_frame.h"

static vector frame_offset(const struct polyhedron_frame *frame, vector local) {
    return vec_add_scaled(vec_add_scaled(vec_scale(frame->x, local.x), frame->y, local.y), frame->z, local.z);
}

static vector frame_corner(const struct polyhedron_frame *frame, size_t corner) {
    return vec_add(frame->origin, frame_offset(frame, frame->solid->corners.items[corner]));
}

/* The frame whose offsets turn a face's normal, even if the box is skewed. */
static struct polyhedron_frame frame_for_normals(const struct polyhedron_frame *frame) {
    return (struct polyhedron_frame){frame->solid, vec_zero(), vec_cross(frame->y, frame->z),
                                     vec_cross(frame->z, frame->x), vec_cross(frame->x, frame->y)};
}

static vector face_normal(const struct polyhedron_frame *normals, size_t face) {
    vector normal = frame_offset(normals, normals->solid->faces.items[face].normal);
    return vec_scale(normal, 1 / vec_length(normal));
}

vector polyhedron_lowest_corner(const struct hull *box, vector direction) {
    struct polyhedron_frame frame = frame_of(box);
    vector slope = frame_slope(&frame, direction);
    size_t lowest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < frame.solid->corners.count; i++) {
        double height = vec_dot(frame.solid->corners.items[i], slope);
        lowest = height < least ? i : lowest;
        least = lesser(height, least);
    }
    return frame_corner(&frame, lowest);
}

/* Axes point from `own`, a polyhedron, to `other`. */
struct axis_search {
    const struct hull *own, *other;
    double gap;
    vector normal;
    /* A point of the other hull. Its height bounds the gap, which rules out most axes without a search for
     * the lowest corner. */
    vector witness;
};

/* `top` is the own hull's furthest corner along the unit axis. */
static void try_axis(struct axis_search *search, vector axis, vector top) {
    if (vec_dot(vec_sub(search->witness, top), axis) <= search->gap) return;
    vector lowest = hull_lowest_corner(search->other, axis);
    double gap = vec_dot(vec_sub(lowest, top), axis);
    if (!(gap > search->gap)) return;
    search->gap = gap;
    search->normal = axis;
    search->witness = lowest;
}

static void try_faces(struct axis_search *search) {
    struct polyhedron_frame frame = frame_of(search->own), normals = frame_for_normals(&frame);
    for (size_t i = 0; i < frame.solid->faces.count; i++)
        try_axis(search, face_normal(&normals, i),
                 frame_corner(&frame, frame.solid->faces.items[i].corners[0]));
}

static vector listed_edge(const struct hull *hull, int edge) {
    const uint8_t *ends = hull->topology->edges[edge];
    return vec_sub(hull->corners[ends[1]], hull->corners[ends[0]]);
}

/* The faces of another hull that is not a polyhedron. */
static void try_listed_faces(struct axis_search *search) {
    for (int i = 0; i < search->other->topology->edge_count; i++)
        for (int j = 0; j < i; j++) {
            vector axis = vec_unit_or(vec_cross(listed_edge(search->other, i), listed_edge(search->other, j)),
                                      vec_zero());
            if (vec_is_zero(axis)) continue;
            try_axis(search, axis, hull_lowest_corner(search->own, vec_negate(axis)));
            try_axis(search, vec_negate(axis), hull_lowest_corner(search->own, axis));
        }
}

/* An edge of the own hull, which is furthest along every axis between the normals of its faces. */
struct ridge {
    vector corner, normals[2];
};

/* Takes the slopes of another edge along the two normals, and a point of it. If their signs differ, one axis
 * between the normals is square to both edges. */
static void try_crossing(struct axis_search *search, const struct ridge *ridge, double first, double second,
                         vector point) {
    vector axis = vec_add_scaled(vec_scale(ridge->normals[0], fabs(second)), ridge->normals[1], fabs(first));
    axis = vec_unit_or(axis, ridge->normals[0]);
    if (vec_dot(vec_sub(point, ridge->corner), axis) > search->gap) try_axis(search, axis, ridge->corner);
}

static void try_ridge(struct axis_search *search, const struct ridge *ridge) {
    const struct hull *other = search->other;
    for (int i = 0; i < other->topology->edge_count; i++) {
        vector along = listed_edge(other, i);
        double first = vec_dot(along, ridge->normals[0]), second = vec_dot(along, ridge->normals[1]);
        if (first * second < 0) try_crossing(search, ridge, first, second, other->corners[0]);
    }
    if (!other->topology->polyhedron) return;
    struct polyhedron_frame frame = frame_of(other);
    vector slopes[2] = {frame_slope(&frame, ridge->normals[0]), frame_slope(&frame, ridge->normals[1])};
    vector own_edge = vec_cross(slopes[0], slopes[1]);
    for (size_t i = 0; i < frame.solid->edges.count; i++) {
        const uint16_t *ends = frame.solid->edges.items[i].corners,
                       *faces = frame.solid->edges.items[i].faces;
        vector along = vec_sub(frame.solid->corners.items[ends[1]], frame.solid->corners.items[ends[0]]);
        double first = vec_dot(along, slopes[0]), second = vec_dot(along, slopes[1]);
        if (first * second >= 0) continue;
        /* The reverse of the axis must lie between this edge's normals too. */
        vector left = frame.solid->faces.items[faces[0]].normal,
               right = frame.solid->faces.items[faces[1]].normal;
        vector axis = vec_add_scaled(vec_scale(slopes[0], fabs(second)), slopes[1], fabs(first));
        if (vec_dot(left, own_edge) * vec_dot(right, own_edge) <= 0 &&
            vec_dot(vec_add(left, right), axis) < 0)
            try_crossing(search, ridge, first, second, frame_corner(&frame, ends[0]));
    }
}

static void try_edges(struct axis_search *search) {
    struct polyhedron_frame frame = frame_of(search->own), normals = frame_for_normals(&frame);
    for (size_t i = 0; i < frame.solid->edges.count; i++) {
        const struct polyhedron_edge *edge = &frame.solid->edges.items[i];
        struct ridge ridge = {frame_corner(&frame, edge->corners[0]),
                              {face_normal(&normals, edge->faces[0]), face_normal(&normals, edge->faces[1])}};
        vector witness = vec_sub(search->witness, ridge.corner);
        /* What is deeper than that under both faces is so along every axis between them. */
        if (greater(vec_dot(witness, ridge.normals[0]), vec_dot(witness, ridge.normals[1])) >
            lesser(search->gap, 0))
            try_ridge(search, &ridge);
    }
}

static void swap_sides(struct axis_search *search) {
    vector normal = vec_negate(search->normal);
    *search = (struct axis_search){search->other, search->own, search->gap, normal,
                                   hull_lowest_corner(search->own, normal)};
}

void polyhedron_find_shallowest(const struct hull *hull, const struct hull *fixed,
                                struct separation *separation) {
    struct axis_search search = {fixed, hull, separation->gap, separation->normal,
                                 hull_lowest_corner(hull, separation->normal)};
    bool swaps = hull->topology->polyhedron != NULL;
    if (swaps) {
        if (fixed->topology->polyhedron) try_faces(&search);
        swap_sides(&search);
    }
    try_faces(&search);
    try_listed_faces(&search);
    try_edges(&search);
    separation->gap = search.gap;
    separation->normal = swaps ? vec_negate(search.normal) : search.normal;
}
