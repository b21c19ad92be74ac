/* The signed distance between two hulls: by the method of Gilbert, Johnson and Keerthi (1988) while they
 * are apart, and by separating axes once they overlap. */
#include "geometry/shapes/hull.h"

#include "geometry/shapes/polyhedron_frame.h"

enum {
    MAX_ROUNDS = 32
};

/* A corner of the Minkowski difference of the hulls. */
struct vertex {
    vector difference, on_fixed;
};

/* Up to three vertices, and the point among them that is nearest to the origin. */
struct simplex {
    int count;
    struct vertex vertices[3];
    struct vertex nearest;
    double squared_distance;
};

static struct vertex lowest_vertex(const struct hull *hull, const struct hull *fixed, vector direction) {
    vector on_fixed = hull_lowest_corner(fixed, vec_negate(direction));
    return (struct vertex){vec_sub(hull_lowest_corner(hull, direction), on_fixed), on_fixed};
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
    vector on_fixed = vec_add_scaled(a->on_fixed, vec_sub(b->on_fixed, a->on_fixed), fraction);
    offer(best, (struct vertex){nearest, on_fixed}, 2, (const struct vertex *[]){a, b});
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
    vector on_fixed = vec_add_scaled(a->on_fixed, vec_sub(b->on_fixed, a->on_fixed), weight_b);
    on_fixed = vec_add_scaled(on_fixed, vec_sub(c->on_fixed, a->on_fixed), weight_c);
    vector nearest = vec_scale(normal, vec_dot(a->difference, normal) / squared);
    offer(best, (struct vertex){nearest, on_fixed}, 3, (const struct vertex *[]){a, b, c});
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

static vector first_corner(const struct hull *hull) {
    return hull->topology->polyhedron ? polyhedron_lowest_corner(hull, vec(0, 1, 0)) : hull->corners[0];
}

/* Exact if the hulls are apart. Otherwise the gap is not above 0, and may be less than the true one. */
static void find_nearest(const struct hull *hull, const struct hull *fixed, struct separation *separation) {
    vector start = first_corner(fixed);
    struct vertex first = {vec_sub(first_corner(hull), start), start};
    struct simplex simplex = {1, {first}, first, vec_dot(first.difference, first.difference)};
    *separation = (struct separation){-INFINITY, {0, 1, 0}, first.on_fixed, false};
    for (int round = 0; round < MAX_ROUNDS && simplex.squared_distance > 1e-30; round++) {
        double distance = sqrt(simplex.squared_distance);
        vector normal = vec_scale(simplex.nearest.difference, 1 / distance);
        struct vertex lowest = lowest_vertex(hull, fixed, normal);
        double gap = vec_dot(lowest.difference, normal);
        separation->point = simplex.nearest.on_fixed;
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

/* Returns how many it stored. */
static int edge_directions(const struct hull *hull, vector edges[MAX_EDGE_DIRECTIONS]) {
    const struct hull_topology *topology = hull->topology;
    for (int i = 0; i < topology->edge_count; i++)
        edges[i] = vec_sub(hull->corners[topology->edges[i][1]], hull->corners[topology->edges[i][0]]);
    return topology->edge_count;
}

static void try_axis(const struct hull *hull, const struct hull *fixed, vector axis,
                     struct separation *best) {
    axis = vec_unit_or(axis, vec_zero());
    if (vec_is_zero(axis)) return;
    for (int side = 0; side < 2; side++, axis = vec_negate(axis)) {
        double gap = vec_dot(lowest_vertex(hull, fixed, axis).difference, axis);
        if (gap <= best->gap) continue;
        best->gap = gap;
        best->normal = axis;
    }
}

/* Every face of the Minkowski difference is spanned by two edges, of either hull. */
static void find_shallowest(const struct hull *hull, const struct hull *fixed,
                            struct separation *separation) {
    vector edges[2 * MAX_EDGE_DIRECTIONS];
    edges[0] = vec_zero();
    int count = edge_directions(fixed, edges);
    count += edge_directions(hull, edges + count);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            try_axis(hull, fixed, vec_cross(edges[i], edges[j]), separation);
    try_axis(hull, fixed, vec_perpendicular(edges[0]), separation);
}

/* The point of an overlap is the one that is nearest once the hull is lifted just clear. */
static void find_deepest_point(const struct hull *hull, const struct hull *fixed,
                               struct separation *separation) {
    struct hull lifted = {.count = hull->count, .topology = hull->topology};
    for (int i = 0; i < hull->count; i++)
        lifted.corners[i] = vec_add_scaled(hull->corners[i], separation->normal, 1e-6 - separation->gap);
    struct separation clear;
    find_nearest(&lifted, fixed, &clear);
    separation->point = clear.point;
}

void hull_separate(const struct hull *hull, const struct hull *fixed, struct separation *separation) {
    find_nearest(hull, fixed, separation);
    if (separation->gap >= APART) return;
    if (hull->topology->polyhedron || fixed->topology->polyhedron)
        polyhedron_find_shallowest(hull, fixed, separation);
    else
        find_shallowest(hull, fixed, separation);
    find_deepest_point(hull, fixed, separation);
}

bool hull_has_face(const struct hull *hull, vector normal) {
    vector top = hull_lowest_corner(hull, vec_negate(normal));
    int level = 0;
    for (int i = 0; i < hull->count; i++) {
        vector offset = vec_sub(top, hull->corners[i]);
        level += vec_dot(offset, normal) <= 1e-6 * vec_length(offset);
    }
    return level >= 3;
}
