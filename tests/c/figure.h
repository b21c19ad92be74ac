/* Seeded random shapes, each with a plain description from which distances are worked out by other methods
 * than the library's: matrices, the C library's trigonometry, and searching. */
#ifndef SALVO_TESTS_FIGURE_H
#define SALVO_TESTS_FIGURE_H

#include "geometry/import/obj_mesh.h"
#include "geometry/shapes/compound.h"
#include "geometry/shapes/convex.h"
#include "geometry/shapes/mesh.h"
#include "geometry/sweep/sweep.h"

#define ASSERT_NEAR(actual, expected, tolerance)                                                             \
    do {                                                                                                     \
        vector got = (actual), wanted = (expected);                                                          \
        ck_assert_msg(vec_distance(got, wanted) <= (tolerance),                                              \
                      "%s is (%.9g, %.9g, %.9g), not (%g, %g, %g)", #actual, got.x, got.y, got.z, wanted.x,  \
                      wanted.y, wanted.z);                                                                   \
    } while (0)

/* Check writes a line for each assertion that passes, which is too slow for a long loop. */
#define REQUIRE(condition, ...)                                                                              \
    do {                                                                                                     \
        if (!(condition)) ck_abort_msg(__VA_ARGS__);                                                         \
    } while (0)

/* A capsule from a to b (or a sphere), a box or plane about `origin` on `axes`, or the triangle abc. */
struct solid {
    enum shape_kind kind;
    double radius;
    vector a, b, c;
    vector origin, axes[3], half_size; /* A plane's normal is axes[0]. */
};

struct figure {
    salvo_shape *shape;
    int count;
    struct solid solids[64];
};

/* One for the whole test program. */
const struct shape_maker *test_maker(void);

/* These are held until the program ends. */
const salvo_shape *kept_sphere(double radius);
const salvo_shape *kept_capsule(vector a, vector b, double radius);
const salvo_shape *kept_box(vector size);
const salvo_shape *kept_plane(vector normal);
const salvo_shape *kept_compound(const salvo_compound_part *parts, size_t count);
const salvo_shape *kept_obj(const char *text);

struct motion standing_at(vector position);

double random_between(uint64_t *seed, double low, double high);
/* Within a cube of this half size. */
vector random_vector(uint64_t *seed, double size);
quaternion random_rotation(uint64_t *seed);
/* Some 2 * size across. Release its shape. A compound has planes and meshes unless it must fly. */
void random_figure(uint64_t *seed, enum shape_kind kind, double size, bool must_fly, struct figure *figure);
/* Still, moving, accelerating or, if `spins`, spinning as well. */
struct motion random_motion(uint64_t *seed, vector position, bool spins);

/* Where a point of the world is in the frame of a body at a time. */
vector seen_from(const struct motion *motion, double time, vector point);
vector turned(quaternion q, vector v);
/* Applies `place` to all the points that define the solid. */
struct solid solid_placed(struct solid solid, vector (*place)(const void *context, vector point),
                          const void *context);

/* Negative inside a solid. */
double figure_distance(const struct figure *figure, vector point);
/* With all but the triangles made smaller. */
double shrunken_distance(const struct figure *figure, vector point, double shrink);
/* From a capsule or box. Exact while they are apart, and otherwise not above 0. */
double figure_gap(const struct figure *figure, const struct solid *solid);

/* The first time at which `gap` is below 0, by sampling at least `samples` times and bisecting; infinite if
 * it never is. The gap changes no faster than `speed`. */
double first_negative(double (*gap)(const void *context, double time), const void *context, double speed,
                      double duration, double samples);

bool contacts_are_identical(const struct contact *a, const struct contact *b);

static inline salvo_status shape_capsule(const struct shape_maker *maker, vector a, vector b, double radius,
                                         salvo_shape **shape) {
    return shape_convex(maker, &(salvo_shape_part){SALVO_SHAPE_CAPSULE, .a = a, .b = b, .radius = radius},
                        shape);
}

static inline salvo_status shape_box(const struct shape_maker *maker, vector size, salvo_shape **shape) {
    return shape_convex(maker, &(salvo_shape_part){SALVO_SHAPE_BOX, .size = size}, shape);
}

static inline salvo_status shape_plane(const struct shape_maker *maker, vector normal, salvo_shape **shape) {
    return shape_convex(maker, &(salvo_shape_part){SALVO_SHAPE_PLANE, .normal = normal}, shape);
}

#endif
