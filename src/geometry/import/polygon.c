/* Ear clipping. Cutting off an ear can only change whether its two neighbours are ears, so a queue of corners
 * to examine keeps the number of ear tests linear. */
#include "geometry/import/polygon.h"

#include "geometry/math/vector.h"

struct point {
    double x, y;
};

struct polygon_corner {
    struct point at;
    uint32_t vertex, previous, next;
    uint32_t ticket; /* Its latest place in the queue. Earlier entries are stale. */
    bool convex, listed, clipped;
};

typedef struct polygon_corner corner;

/* Only a faulty outline runs out of true ears. The rule is then relaxed, so that clipping always ends. */
enum rule {
    TRUE_EARS,
    EMPTY_CORNERS,
    CONVEX_CORNERS,
    ANY_CORNERS
};

struct clipper {
    struct polygon_scratch *scratch;
    corner *corners;
    const float *vertices;
    uint32_t *triangles;
    size_t triangle_count;
    uint32_t remaining;
    uint32_t start; /* Some corner that remains. */
};

/* Above 0 for a left turn. */
static double turn(struct point a, struct point b, struct point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool same(struct point a, struct point b) {
    return a.x == b.x && a.y == b.y;
}

static vector position(const struct clipper *clipper, uint32_t vertex) {
    return vec_from_floats(clipper->vertices + 3 * (size_t)vertex);
}

static vector twice_area(const struct clipper *clipper, uint32_t a, uint32_t b, uint32_t c) {
    vector origin = position(clipper, a);
    return vec_cross(vec_sub(position(clipper, b), origin), vec_sub(position(clipper, c), origin));
}

/* Dropping an axis rounds nothing, so corners that were in line stay in line. Left turns become convex. */
static struct point flatten(vector point, vector normal) {
    vector size = vec_abs(normal);
    if (size.z >= size.x && size.z >= size.y)
        return (struct point){point.x, normal.z < 0 ? -point.y : point.y};
    if (size.x >= size.y) return (struct point){point.y, normal.x < 0 ? -point.z : point.z};
    return (struct point){point.z, normal.y < 0 ? -point.x : point.x};
}

static void link_corners(struct clipper *clipper, const uint32_t *indices, uint32_t count) {
    vector normal = vec_zero();
    for (uint32_t i = 2; i < count; i++)
        normal = vec_add(normal, twice_area(clipper, indices[0], indices[i - 1], indices[i]));
    for (uint32_t i = 0; i < count; i++) {
        clipper->corners[i] = (corner){.at = flatten(position(clipper, indices[i]), normal),
                                       .vertex = indices[i],
                                       .previous = (i + count - 1) % count,
                                       .next = (i + 1) % count};
    }
}

/* Classifies a corner and sends it to the back of the queue. Going round the outline in this way, rather than
 * dwelling on one spot, avoids fans of slivers. */
static void enqueue(struct clipper *clipper, uint32_t index) {
    struct polygon_scratch *scratch = clipper->scratch;
    corner *tip = &clipper->corners[index];
    tip->convex = turn(clipper->corners[tip->previous].at, tip->at, clipper->corners[tip->next].at) > 0;
    if (!tip->convex && !tip->listed) {
        tip->listed = true;
        scratch->blockers.items[scratch->blockers.count++] = index;
    }
    tip->ticket = (uint32_t)scratch->queue.count;
    scratch->queue.items[scratch->queue.count++] = index;
}

static void add_triangle(struct clipper *clipper, const corner *tip) {
    uint32_t a = clipper->corners[tip->previous].vertex, c = clipper->corners[tip->next].vertex;
    if (vec_is_zero(twice_area(clipper, a, tip->vertex, c))) return;
    uint32_t *triangle = clipper->triangles + 3 * clipper->triangle_count++;
    triangle[0] = a;
    triangle[1] = tip->vertex;
    triangle[2] = c;
}

static void cut_off(struct clipper *clipper, corner *tip) {
    add_triangle(clipper, tip);
    tip->clipped = true;
    clipper->corners[tip->previous].next = tip->next;
    clipper->corners[tip->next].previous = tip->previous;
    clipper->start = tip->next;
    clipper->remaining--;
}

/* A repeated point, or one where the outline doubles back. A corner in the middle of a straight edge is not
 * one: it has to stay, or a crack could open against the face next door. */
static bool is_spike(const struct clipper *clipper, const corner *tip) {
    struct point a = clipper->corners[tip->previous].at, b = tip->at, c = clipper->corners[tip->next].at;
    return turn(a, b, c) == 0 && (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) <= 0;
}

/* Cuts off a corner, and then any spikes that this leaves, since they hide which side is inside. */
static void clip(struct clipper *clipper, corner *tip) {
    for (;;) {
        cut_off(clipper, tip);
        corner *before = &clipper->corners[tip->previous], *after = &clipper->corners[tip->next];
        if (clipper->remaining == 2) return;
        if (is_spike(clipper, before)) {
            tip = before;
        } else if (is_spike(clipper, after)) {
            tip = after;
        } else {
            break;
        }
    }
    enqueue(clipper, tip->previous);
    enqueue(clipper, tip->next);
}

/* Whether the outline at `other` reaches into the triangle of an ear, whose tip is ear[1]. */
static bool intrudes(const struct clipper *clipper, const struct point ear[3], const corner *other,
                     enum rule rule) {
    double diagonal = turn(ear[2], ear[0], other->at);
    if (diagonal < 0) return false;
    double first = turn(ear[0], ear[1], other->at), second = turn(ear[1], ear[2], other->at);
    if (first < 0 || second < 0) return false;
    if (first > 0 && second > 0) return diagonal > 0 || rule == TRUE_EARS;
    if (rule != TRUE_EARS) return false;

    /* It touches the ear's own edges, as both sides of a bridge do. Where its edges lead decides. */
    struct point ends[] = {clipper->corners[other->previous].at, clipper->corners[other->next].at};
    for (int i = 0; i < 2; i++) {
        if ((first > 0 || turn(ear[0], ear[1], ends[i]) > 0) &&
            (second > 0 || turn(ear[1], ear[2], ends[i]) > 0) &&
            (diagonal > 0 || turn(ear[2], ear[0], ends[i]) > 0))
            return true;
    }
    /* At a bend in a bridge there may be nothing on either side. */
    return same(other->at, ear[1]) && same(ends[0], ear[2]) && same(ends[1], ear[0]);
}

static bool is_ear(struct clipper *clipper, const corner *tip, enum rule rule) {
    if (rule == ANY_CORNERS) return true;
    if (!tip->convex || rule == CONVEX_CORNERS) return tip->convex;
    struct point ear[] = {clipper->corners[tip->previous].at, tip->at, clipper->corners[tip->next].at};

    /* Whatever reaches into an ear has a corner there that is not convex. */
    struct polygon_scratch *scratch = clipper->scratch;
    for (size_t i = scratch->blockers.count; i-- > 0;) {
        corner *other = &clipper->corners[scratch->blockers.items[i]];
        if (other->clipped || other->convex) {
            other->listed = false;
            scratch->blockers.items[i] = scratch->blockers.items[--scratch->blockers.count];
        } else if (intrudes(clipper, ear, other, rule)) {
            return false;
        }
    }
    return true;
}

static void clip_ears(struct clipper *clipper, enum rule rule) {
    struct polygon_scratch *scratch = clipper->scratch;
    scratch->queue.count = 0;
    for (uint32_t i = 0, index = clipper->start; i < clipper->remaining; i++) {
        enqueue(clipper, index);
        index = clipper->corners[index].next;
    }
    for (size_t place = 0; place < scratch->queue.count && clipper->remaining > 3; place++) {
        corner *tip = &clipper->corners[scratch->queue.items[place]];
        if (!tip->clipped && tip->ticket == place && is_ear(clipper, tip, rule)) clip(clipper, tip);
    }
}

bool polygon_triangulate(const salvo_allocator *allocator, struct polygon_scratch *scratch,
                         const float *vertices, const uint32_t *corners, uint32_t corner_count,
                         uint32_t *triangles, size_t *triangle_count) {
    /* A round queues each corner once, and two more for each that it clips. */
    if (!array_reserve(allocator, &scratch->corners, corner_count) ||
        !array_reserve(allocator, &scratch->blockers, corner_count) ||
        !array_reserve(allocator, &scratch->queue, 3 * (size_t)corner_count))
        return false;
    scratch->queue.count = scratch->blockers.count = 0;

    /* Starting at corner 1 cuts a quad from its first corner to its third, as renderers do. */
    struct clipper clipper = {scratch, scratch->corners.items, vertices, NULL, 0, corner_count, 1};
    clipper.triangles = triangles;
    link_corners(&clipper, corners, corner_count);
    for (uint32_t i = 0; i < corner_count && clipper.remaining > 3; i++) {
        corner *tip = &clipper.corners[i];
        if (!tip->clipped && is_spike(&clipper, tip)) clip(&clipper, tip);
    }

    /* Where an outline touches itself, clipping can free an ear far away: hence the further rounds. */
    static const enum rule rounds[] = {TRUE_EARS,     TRUE_EARS,      TRUE_EARS,  TRUE_EARS,
                                       EMPTY_CORNERS, CONVEX_CORNERS, ANY_CORNERS};
    for (size_t i = 0; i < COUNT_OF(rounds) && clipper.remaining > 3; i++)
        clip_ears(&clipper, rounds[i]);
    if (clipper.remaining == 3) add_triangle(&clipper, &clipper.corners[clipper.start]);
    *triangle_count = clipper.triangle_count;
    return true;
}

void polygon_scratch_free(const salvo_allocator *allocator, struct polygon_scratch *scratch) {
    array_free(allocator, &scratch->corners);
    array_free(allocator, &scratch->queue);
    array_free(allocator, &scratch->blockers);
}
