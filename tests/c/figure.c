#include "figure.h"

#include "base/random.h"

#include <check.h>
#include <string.h>

const struct shape_maker *test_maker(void) {
    static salvo_allocator allocator;
    static struct names names;
    static struct error error;
    static const struct shape_maker maker = {&allocator, &names, &error};
    allocator = memory_default_allocator();
    return &maker;
}

static salvo_shape *kept[1024];
static size_t kept_count;

static const salvo_shape *keep(salvo_status status) {
    REQUIRE(status == SALVO_OK, "%s", test_maker()->error->message);
    REQUIRE(kept_count + 1 < COUNT_OF(kept), "too many shapes are kept");
    return kept[kept_count++];
}

const salvo_shape *kept_sphere(double radius) {
    return keep(shape_sphere(test_maker(), radius, &kept[kept_count]));
}

const salvo_shape *kept_capsule(vector a, vector b, double radius) {
    return keep(shape_capsule(test_maker(), a, b, radius, &kept[kept_count]));
}

const salvo_shape *kept_box(vector size) {
    return keep(shape_box(test_maker(), size, &kept[kept_count]));
}

const salvo_shape *kept_plane(vector normal) {
    return keep(shape_plane(test_maker(), normal, &kept[kept_count]));
}

const salvo_shape *kept_compound(const salvo_compound_part *parts, size_t count) {
    return keep(shape_compound(test_maker(), parts, count, &kept[kept_count]));
}

const salvo_shape *kept_obj(const char *text) {
    return keep(shape_from_obj(test_maker(), text, strlen(text), "test.obj", &kept[kept_count]));
}

struct motion standing_at(vector position) {
    return (struct motion){.arc.position = position, .rotation = quat_identity()};
}

double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * random_unit(random_next(seed));
}

vector random_vector(uint64_t *seed, double size) {
    double x = random_between(seed, -size, size), y = random_between(seed, -size, size);
    return vec(x, y, random_between(seed, -size, size));
}

quaternion random_rotation(uint64_t *seed) {
    if (random_next(seed) % 4 == 0) return quat_identity();
    vector axis = random_vector(seed, 1);
    return quat_normalize((quaternion){axis.x, axis.y, axis.z, random_between(seed, -1, 1)});
}

struct motion random_motion(uint64_t *seed, vector position, bool spins) {
    struct motion motion = {.arc.position = position, .rotation = random_rotation(seed)};
    uint64_t kind = random_next(seed) % 3;
    if (kind > 0) motion.arc.velocity = random_vector(seed, 10);
    if (kind > 1) motion.arc.acceleration = random_vector(seed, 10);
    if (spins) motion.spin = random_vector(seed, 8);
    return motion;
}

vector turned(quaternion q, vector v) {
    vector x = {1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y - q.z * q.w), 2 * (q.x * q.z + q.y * q.w)};
    vector y = {2 * (q.x * q.y + q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z - q.x * q.w)};
    vector z = {2 * (q.x * q.z - q.y * q.w), 2 * (q.y * q.z + q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y)};
    return vec(vec_dot(x, v), vec_dot(y, v), vec_dot(z, v));
}

vector seen_from(const struct motion *motion, double time, vector point) {
    vector offset = vec_sub(point, arc_position(&motion->arc, time));
    if (!vec_is_zero(motion->spin)) {
        vector axis = vec_unit_or(motion->spin, vec_zero()), across = vec_reject(offset, axis);
        double angle = -vec_length(motion->spin) * time;
        offset = vec_add_scaled(vec_add_scaled(offset, across, cos(angle) - 1), vec_cross(axis, across),
                                sin(angle));
    }
    return turned(quat_inverse(motion->rotation), offset);
}

struct solid solid_placed(struct solid solid, vector (*place)(const void *context, vector point),
                          const void *context) {
    vector origin = place(context, solid.origin);
    for (int i = 0; i < 3; i++)
        solid.axes[i] = vec_sub(place(context, vec_add(solid.origin, solid.axes[i])), origin);
    solid.origin = origin;
    solid.a = place(context, solid.a);
    solid.b = place(context, solid.b);
    solid.c = place(context, solid.c);
    return solid;
}

static vector place_in_compound(const void *context, vector point) {
    const salvo_compound_part *part = context;
    return vec_add(part->position, turned(part->rotation, point));
}

/* A strip, so that triangles share edges. */
static salvo_status random_mesh(uint64_t *seed, double size, struct figure *figure) {
    float vertices[12][3];
    uint32_t indices[30];
    size_t count = 1 + random_next(seed) % 10;
    for (size_t i = 0; i < count + 2; i++)
        vec_to_floats(random_vector(seed, size), vertices[i]);
    for (size_t i = 0; i < 3 * count; i++)
        indices[i] = (uint32_t)(i / 3 + i % 3);
    for (size_t i = 0; i < count; i++)
        figure->solids[i] = (struct solid){.kind = SHAPE_MESH,
                                           .a = vec_from_floats(vertices[i]),
                                           .b = vec_from_floats(vertices[i + 1]),
                                           .c = vec_from_floats(vertices[i + 2])};
    figure->count = (int)count;
    return shape_mesh(test_maker(), &vertices[0][0], count + 2, indices, count, &figure->shape);
}

static salvo_status random_compound(uint64_t *seed, double size, bool must_fly, bool may_nest,
                                    struct figure *figure) {
    static const enum shape_kind kinds[] = {SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_BOX,     SHAPE_MESH,
                                            SHAPE_BOX,    SHAPE_MESH,    SHAPE_CAPSULE, SHAPE_PLANE};
    salvo_compound_part parts[3];
    size_t count = 2 + random_next(seed) % 2;
    figure->count = 0;
    for (size_t i = 0; i < count; i++) {
        struct figure inner;
        if (may_nest && i == 0 && random_next(seed) % 3 == 0)
            random_compound(seed, size / 2, must_fly, false, &inner);
        else
            random_figure(seed, kinds[random_next(seed) % (must_fly ? 3 : COUNT_OF(kinds))], size / 2,
                          must_fly, &inner);
        parts[i] = (salvo_compound_part){.shape = inner.shape, .position = random_vector(seed, size / 2)};
        parts[i].rotation = random_rotation(seed);
        for (int j = 0; j < inner.count; j++)
            figure->solids[figure->count++] = solid_placed(inner.solids[j], place_in_compound, &parts[i]);
    }
    salvo_status status = shape_compound(test_maker(), parts, count, &figure->shape);
    for (size_t i = 0; i < count; i++)
        shape_release((salvo_shape *)parts[i].shape);
    return status;
}

static salvo_status make_figure(uint64_t *seed, enum shape_kind kind, double size, bool must_fly,
                                struct figure *figure) {
    struct solid *solid = &figure->solids[0];
    *solid = (struct solid){.kind = kind, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    figure->count = 1;
    switch (kind) {
    case SHAPE_SPHERE:
        solid->radius = random_between(seed, size / 10, size);
        return shape_sphere(test_maker(), solid->radius, &figure->shape);
    case SHAPE_CAPSULE:
        solid->radius = random_between(seed, size / 50, size / 2);
        solid->a = random_vector(seed, size);
        solid->b = random_vector(seed, size);
        return shape_capsule(test_maker(), solid->a, solid->b, solid->radius, &figure->shape);
    case SHAPE_BOX:
        solid->half_size = vec_add(vec_abs(random_vector(seed, size)), vec(0.005, 0.005, 0.005));
        return shape_box(test_maker(), vec_scale(solid->half_size, 2), &figure->shape);
    case SHAPE_PLANE:
        solid->axes[0] = vec_unit_or(random_vector(seed, 1), vec(0, 1, 0));
        return shape_plane(test_maker(), vec_scale(solid->axes[0], 3), &figure->shape);
    case SHAPE_MESH: return random_mesh(seed, size, figure);
    default: return random_compound(seed, size, must_fly, true, figure);
    }
}

void random_figure(uint64_t *seed, enum shape_kind kind, double size, bool must_fly, struct figure *figure) {
    REQUIRE(make_figure(seed, kind, size, must_fly, figure) == SALVO_OK, "%s", test_maker()->error->message);
}

/* By the area of the triangle that the point makes with the segment. */
static double segment_distance(vector a, vector b, vector point) {
    vector from_a = vec_sub(point, a), from_b = vec_sub(point, b), along = vec_sub(b, a);
    if (vec_dot(from_a, along) <= 0) return vec_length(from_a);
    if (vec_dot(from_b, along) >= 0) return vec_length(from_b);
    return vec_length(vec_cross(from_a, along)) / vec_length(along);
}

/* By least squares for the two weights. */
static double triangle_distance(const struct solid *triangle, vector point) {
    vector u = vec_sub(triangle->b, triangle->a), v = vec_sub(triangle->c, triangle->a);
    vector w = vec_sub(point, triangle->a);
    double uu = vec_dot(u, u), uv = vec_dot(u, v), vv = vec_dot(v, v), wu = vec_dot(w, u), wv = vec_dot(w, v);
    double s = (vv * wu - uv * wv) / (uu * vv - uv * uv), t = (uu * wv - uv * wu) / (uu * vv - uv * uv);
    if (s >= 0 && t >= 0 && s + t <= 1) return vec_distance(w, vec_add_scaled(vec_scale(u, s), v, t));
    return lesser(segment_distance(triangle->a, triangle->b, point),
                  lesser(segment_distance(triangle->b, triangle->c, point),
                         segment_distance(triangle->c, triangle->a, point)));
}

static double box_distance(const struct solid *box, vector point) {
    double half[] = {box->half_size.x, box->half_size.y, box->half_size.z}, squared = 0, inside = -INFINITY;
    for (int i = 0; i < 3; i++) {
        double beyond = fabs(vec_dot(vec_sub(point, box->origin), box->axes[i])) - half[i];
        squared += beyond > 0 ? beyond * beyond : 0;
        inside = greater(inside, beyond);
    }
    return squared > 0 ? sqrt(squared) : inside;
}

static double solid_distance(const struct solid *solid, vector point) {
    switch (solid->kind) {
    case SHAPE_BOX: return box_distance(solid, point);
    case SHAPE_PLANE: return vec_dot(vec_sub(point, solid->origin), solid->axes[0]);
    case SHAPE_MESH: return triangle_distance(solid, point);
    default: return segment_distance(solid->a, solid->b, point) - solid->radius;
    }
}

double figure_distance(const struct figure *figure, vector point) {
    return shrunken_distance(figure, point, 0);
}

double shrunken_distance(const struct figure *figure, vector point, double shrink) {
    double least = INFINITY;
    for (int i = 0; i < figure->count; i++)
        least = lesser(least, solid_distance(&figure->solids[i], point) +
                                  (figure->solids[i].kind == SHAPE_MESH ? 0 : shrink));
    return least;
}

/* The least distance along a segment, by golden section, unless it cannot be below `best`. */
static double least_along(const struct solid *solid, vector a, vector b, double best) {
    const double golden = 0.6180339887498949;
    vector along = vec_sub(b, a);
    double length = vec_length(along), low = 0, high = 1, inner = golden;
    double least = solid_distance(solid, vec_add_scaled(a, along, inner));
    while ((high - low) * length > 1e-9 && least - (high - low) * length < best) {
        bool goes_up = high - inner > inner - low;
        double trial = inner + (1 - golden) * ((goes_up ? high : low) - inner);
        double distance = solid_distance(solid, vec_add_scaled(a, along, trial));
        if (distance < least) {
            *(goes_up ? &low : &high) = inner;
            inner = trial;
            least = distance;
        } else {
            *(goes_up ? &high : &low) = trial;
        }
    }
    return lesser(best, least);
}

static vector box_corner(const struct solid *box, int bits) {
    vector corner =
        vec_add_scaled(box->origin, box->axes[0], bits & 1 ? box->half_size.x : -box->half_size.x);
    corner = vec_add_scaled(corner, box->axes[1], bits & 2 ? box->half_size.y : -box->half_size.y);
    return vec_add_scaled(corner, box->axes[2], bits & 4 ? box->half_size.z : -box->half_size.z);
}

static double least_over_edges(const struct solid *edged, const struct solid *other, double best) {
    if (edged->kind == SHAPE_PLANE) return best;
    if (edged->kind == SHAPE_BOX) {
        for (int corner = 0; corner < 8; corner++)
            for (int bit = 1; bit < 8; bit *= 2)
                if (corner & bit)
                    best =
                        least_along(other, box_corner(edged, corner), box_corner(edged, corner ^ bit), best);
        return best;
    }
    best = least_along(other, edged->a, edged->b, best + edged->radius) - edged->radius;
    if (edged->kind != SHAPE_MESH) return best;
    return least_along(other, edged->c, edged->a, least_along(other, edged->b, edged->c, best));
}

/* Of the nearest points of two convex things, one is on an edge. */
double figure_gap(const struct figure *figure, const struct solid *solid) {
    double best = INFINITY;
    for (int i = 0; i < figure->count; i++) {
        if (solid->kind == SHAPE_BOX) best = least_over_edges(&figure->solids[i], solid, best);
        best = least_over_edges(solid, &figure->solids[i], best);
    }
    return best;
}

double first_negative(double (*gap)(const void *context, double time), const void *context, double speed,
                      double duration, double samples) {
    double before = 0, after = 0;
    for (double now; (now = gap(context, after)) >= 0;) {
        if (after == duration) return INFINITY;
        before = after;
        after = lesser(after + greater(now / speed, duration / samples), duration);
    }
    while (after - before > 1e-8 * duration) {
        double middle = (before + after) / 2;
        *(gap(context, middle) < 0 ? &after : &before) = middle;
    }
    return after;
}

bool contacts_are_identical(const struct contact *a, const struct contact *b) {
    return a->time == b->time && vec_equal(a->point, b->point) && vec_equal(a->normal, b->normal) &&
           a->gap == b->gap && a->part == b->part && a->material == b->material &&
           a->started_inside == b->started_inside;
}
