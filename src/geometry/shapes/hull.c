/* The signed distance from a hull to a piece: by the method of Gilbert, Johnson and Keerthi (1988) while they
 * are apart, and by separating axes once they overlap. */
#include "geometry/shapes/piece.h"

enum {
    MAX_ROUNDS = 32
};

/* Hulls nearer than this may overlap. */
#define APART 1e-9

/* A corner of the set of differences between the hulls. */
struct vertex {
    vector difference, on_piece;
};

/* Up to three vertices, and the point among them that is nearest to the origin. */
struct simplex {
    int count;
    struct vertex vertices[3];
    struct vertex nearest;
    double squared_distance;
};

static vector lowest_corner(const struct hull *hull, vector direction) {
    int lowest = 0;
    double least = vec_dot(hull->corners[0], direction);
    for (int i = 1; i < hull->count; i++) {
        double height = vec_dot(hull->corners[i], direction);
        lowest = height < least ? i : lowest;
        least = lesser(height, least);
    }
    return hull->corners[lowest];
}

static struct vertex lowest_vertex(const struct hull *hull, const struct hull *piece, vector direction) {
    vector on_piece = lowest_corner(piece, vec_negate(direction));
    return (struct vertex){vec_sub(lowest_corner(hull, direction), on_piece), on_piece};
}

static void offer(struct simplex *best, struct vertex nearest, int count,
                  const struct vertex *const *vertices) {
    double squared_distance = vec_dot(nearest.difference, nearest.difference);
    if (squared_distance >= best->squared_distance) return;
    best->squared_distance = squared_distance;
    best->nearest = nearest;
    best->count = count;
    for (int i = 0; i < count; i++)
        best->vertices[i] = *vertices[i];
}

static void offer_edge(struct simplex *best, const struct vertex *a, const struct vertex *b) {
    vector along = vec_sub(b->difference, a->difference);
    double fraction = -vec_dot(a->difference, along) / (vec_dot(along, along) + 1e-300);
    if (!(fraction > 0 && fraction < 1)) return;
    vector nearest = vec_add_scaled(a->difference, along, fraction);
    /* A second projection keeps the direction true when the distance is tiny. */
    nearest = vec_add_scaled(nearest, along, -vec_dot(nearest, along) / vec_dot(along, along));
    vector on_piece = vec_add_scaled(a->on_piece, vec_sub(b->on_piece, a->on_piece), fraction);
    offer(best, (struct vertex){nearest, on_piece}, 2, (const struct vertex *[]){a, b});
}

/* False if the origin is not over the face. */
static bool offer_face(struct simplex *best, const struct vertex *a, const struct vertex *b,
                       const struct vertex *c) {
    vector ab = vec_sub(b->difference, a->difference), ac = vec_sub(c->difference, a->difference);
    vector normal = vec_cross(ab, ac);
    double squared = vec_dot(normal, normal);
    if (squared <= 1e-22 * vec_dot(ab, ab) * vec_dot(ac, ac)) return false;
    double weight_b = vec_dot(vec_cross(ac, a->difference), normal) / squared;
    double weight_c = vec_dot(vec_cross(a->difference, ab), normal) / squared;
    if (weight_b < 0 || weight_c < 0 || weight_b + weight_c > 1) return false;
    vector on_piece = vec_add_scaled(a->on_piece, vec_sub(b->on_piece, a->on_piece), weight_b);
    on_piece = vec_add_scaled(on_piece, vec_sub(c->on_piece, a->on_piece), weight_c);
    vector nearest = vec_scale(normal, vec_dot(a->difference, normal) / squared);
    offer(best, (struct vertex){nearest, on_piece}, 3, (const struct vertex *[]){a, b, c});
    return true;
}

/* The nearest of the faces, edges and corner that the new vertex makes with the old ones. */
static void grow_simplex(const struct simplex *old, const struct vertex *added, struct simplex *grown) {
    grown->squared_distance = INFINITY;
    bool on_a_face[3] = {false, false, false};
    for (int i = 0; i < old->count; i++)
        for (int j = 0; j < i; j++)
            if (offer_face(grown, added, &old->vertices[i], &old->vertices[j]))
                on_a_face[i] = on_a_face[j] = true;
    for (int i = 0; i < old->count; i++)
        if (!on_a_face[i]) offer_edge(grown, added, &old->vertices[i]);
    offer(grown, *added, 1, &added);
}

/* Exact if the hulls are apart. Otherwise the gap is not above 0, and may be less than the true one. */
static void find_nearest(const struct hull *hull, const struct hull *piece, struct separation *separation) {
    struct vertex first = {vec_sub(hull->corners[0], piece->corners[0]), piece->corners[0]};
    struct simplex simplex = {1, {first}, first, vec_dot(first.difference, first.difference)};
    *separation = (struct separation){-INFINITY, {0, 1, 0}, first.on_piece, false};
    for (int round = 0; round < MAX_ROUNDS && simplex.squared_distance > 1e-30; round++) {
        double distance = sqrt(simplex.squared_distance);
        vector normal = vec_scale(simplex.nearest.difference, 1 / distance);
        struct vertex lowest = lowest_vertex(hull, piece, normal);
        double gap = vec_dot(lowest.difference, normal);
        separation->point = simplex.nearest.on_piece;
        if (gap > separation->gap) {
            separation->gap = gap;
            separation->normal = normal;
        }
        if (distance - gap <= 1e-14 * (1 + vec_largest_magnitude(lowest.difference))) return;
        struct simplex grown = simplex;
        grow_simplex(&simplex, &lowest, &grown);
        if (grown.squared_distance > simplex.squared_distance * (1 + 1e-9)) return;
        simplex = grown;
    }
}

/* Gives how many directions its edges have. */
static int edge_directions(const struct hull *hull, vector edges[3]) {
    const vector *corners = hull->corners;
    if (hull->count == 1) return 0;
    edges[0] = vec_sub(corners[1], corners[0]);
    if (hull->count == 2) return 1;
    edges[1] = vec_sub(corners[2], corners[0]);
    edges[2] = hull->count == 3 ? vec_sub(corners[2], corners[1]) : vec_sub(corners[4], corners[0]);
    return 3;
}

static void try_axis(const struct hull *hull, const struct hull *piece, vector axis,
                     struct separation *best) {
    axis = vec_unit_or(axis, vec_zero());
    if (vec_is_zero(axis)) return;
    for (int side = 0; side < 2; side++, axis = vec_negate(axis)) {
        double gap = vec_dot(lowest_vertex(hull, piece, axis).difference, axis);
        if (gap <= best->gap) continue;
        best->gap = gap;
        best->normal = axis;
    }
}

/* Every face of the set of differences is spanned by two edges, of either hull. */
static void find_shallowest(const struct hull *hull, const struct hull *piece,
                            struct separation *separation) {
    vector edges[6] = {{0, 0, 0}};
    int count = edge_directions(piece, edges);
    count += edge_directions(hull, edges + count);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            try_axis(hull, piece, vec_cross(edges[i], edges[j]), separation);
    try_axis(hull, piece, vec_perpendicular(edges[0]), separation);

    /* The point is the one that is nearest once the hull is lifted just clear. */
    struct hull lifted = {.count = hull->count};
    for (int i = 0; i < hull->count; i++)
        lifted.corners[i] = vec_add_scaled(hull->corners[i], separation->normal, 1e-6 - separation->gap);
    struct separation clear;
    find_nearest(&lifted, piece, &clear);
    separation->point = clear.point;
}

static bool is_face_normal(const struct piece *piece, vector normal) {
    if (piece->kind == SHAPE_BOX) return vec_largest_magnitude(normal) > 1 - 1e-12;
    return piece->kind == SHAPE_MESH && fabs(vec_dot(normal, piece->normal)) > 1 - 1e-12;
}

void separate_hull(const struct piece *piece, const struct hull *hull, struct separation *separation) {
    if (piece->kind == SHAPE_PLANE) {
        vector lowest = lowest_corner(hull, piece->normal);
        separate_point(piece, &lowest, separation);
        return;
    }
    struct hull core;
    piece_hull(piece, &core);
    find_nearest(hull, &core, separation);
    if (separation->gap < APART) find_shallowest(hull, &core, separation);
    separation->gap -= piece->radius;
    separation->point = vec_add_scaled(separation->point, separation->normal, piece->radius);
    separation->on_face = is_face_normal(piece, separation->normal);
}
