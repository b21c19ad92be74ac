#include "geometry/shapes/wrap.h"

struct wrap {
    struct wrap_point *points;
    struct wrap_face *faces;
    int face_count; /* Live or not. */
};

static struct wrap_face face_through(const struct wrap_point *points, int a, int b, int c) {
    const struct wrap_point *origin = &points[a];
    int64_t u[3] = {points[b].x - origin->x, points[b].y - origin->y, points[b].z - origin->z};
    int64_t v[3] = {points[c].x - origin->x, points[c].y - origin->y, points[c].z - origin->z};
    return (struct wrap_face){
        .corners = {a, b, c},
        .normal = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]},
        .is_live = true};
}

/* Has the sign of the point's height above the face. That takes 93 bits, so it is summed in two halves. */
static int64_t side_of(const struct wrap_point *points, const struct wrap_face *face, int point) {
    const int64_t half = (int64_t)1 << 31;
    const struct wrap_point *origin = &points[face->corners[0]];
    int64_t offset[3] = {points[point].x - origin->x, points[point].y - origin->y,
                         points[point].z - origin->z};
    int64_t high = 0, low = 0;
    for (int axis = 0; axis < 3; axis++) {
        high += face->normal[axis] / half * offset[axis];
        low += face->normal[axis] % half * offset[axis];
    }
    high += low / half;
    return high != 0 ? high : low % half;
}

/* The first four points that enclose a volume. */
static bool start_tetrahedron(struct wrap *wrap, int count) {
    const struct wrap_point *points = wrap->points;
    int b = 1, c, d;
    while (b < count && points[b].x == points[0].x && points[b].y == points[0].y &&
           points[b].z == points[0].z)
        b++;
    struct wrap_face base = {0};
    for (c = b + 1; c < count; c++) {
        base = face_through(points, 0, b, c);
        if (base.normal[0] != 0 || base.normal[1] != 0 || base.normal[2] != 0) break;
    }
    for (d = c + 1; d < count && side_of(points, &base, d) == 0;)
        d++;
    if (d >= count) return false;
    bool is_above = side_of(points, &base, d) > 0;
    int corners[4] = {0, is_above ? c : b, is_above ? b : c, d};
    static const int faces[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const int neighbours[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    for (int i = 0; i < 4; i++) {
        wrap->faces[i] =
            face_through(points, corners[faces[i][0]], corners[faces[i][1]], corners[faces[i][2]]);
        for (int edge = 0; edge < 3; edge++)
            wrap->faces[i].neighbours[edge] = neighbours[i][edge];
    }
    wrap->face_count = 4;
    return true;
}

/* Joins the point to one edge of a face that it sees. The edge's first corner is left with the new face's
 * place as its number. */
static void add_face(struct wrap *wrap, const struct wrap_face *seen, int edge, int point, int *place) {
    while (wrap->faces[*place].is_live)
        ++*place;
    if (*place == wrap->face_count) wrap->face_count++;
    int from = seen->corners[edge], to = seen->corners[(edge + 1) % 3];
    wrap->faces[*place] = face_through(wrap->points, from, to, point);
    wrap->faces[*place].neighbours[0] = seen->neighbours[edge];
    struct wrap_face *beyond = &wrap->faces[seen->neighbours[edge]];
    for (int i = 0; i < 3; i++)
        if (beyond->corners[i] == to) beyond->neighbours[i] = *place;
    wrap->points[from].number = *place;
}

/* Replaces the faces that the point sees with a cone from it to their rim. */
static void add_point(struct wrap *wrap, int point) {
    struct wrap_face *faces = wrap->faces;
    int old_count = wrap->face_count, place = 0;
    bool is_outside = false;
    for (int i = 0; i < old_count; i++) {
        faces[i].is_seen = faces[i].is_live && side_of(wrap->points, &faces[i], point) > 0;
        is_outside |= faces[i].is_seen;
    }
    if (!is_outside) return;
    for (int i = 0; i < old_count; i++)
        for (int edge = 0; faces[i].is_seen && edge < 3; edge++)
            if (!faces[faces[i].neighbours[edge]].is_seen) add_face(wrap, &faces[i], edge, point, &place);
    for (int i = 0; i < wrap->face_count; i++) {
        if (faces[i].is_seen) faces[i].is_live = false;
        if (!faces[i].is_live || faces[i].corners[2] != point) continue;
        int next = wrap->points[faces[i].corners[1]].number;
        faces[i].neighbours[1] = next;
        faces[next].neighbours[2] = i;
    }
}

bool wrap_points(struct wrap_point *points, int count, struct wrap_face *faces) {
    struct wrap wrap = {points, faces, 0};
    if (!start_tetrahedron(&wrap, count)) return false;
    for (int point = 0; point < count; point++)
        add_point(&wrap, point);
    return true;
}
