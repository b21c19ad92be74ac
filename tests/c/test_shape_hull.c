/* Hulls, checked against a search of every axis that could part two sets of points. */
#include "base/random.h"
#include "figure.h"
#include "geometry/shapes/polyhedron.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_POINTS = 256,
    MOST_FACES = 2 * MOST_POINTS
};

/* Points, and the triples of them that have all the others on one side. */
struct cloud {
    int count, face_count, edge_count;
    vector points[MOST_POINTS];
    int faces[MOST_FACES][3], edges[3 * MOST_POINTS][2];
};

static bool is_face(const struct cloud *cloud, int a, int b, int c) {
    const vector *points = cloud->points;
    vector normal = vec_cross(vec_sub(points[b], points[a]), vec_sub(points[c], points[a]));
    bool above = false, below = false;
    for (int i = 0; i < cloud->count && !(above && below); i++) {
        double height = vec_dot(vec_sub(points[i], points[a]), normal);
        above |= height > 1e-14;
        below |= height < -1e-14;
    }
    return !(above && below);
}

static void add_edge(struct cloud *cloud, int a, int b) {
    for (int i = 0; i < cloud->edge_count; i++)
        if (cloud->edges[i][0] == a && cloud->edges[i][1] == b) return;
    memcpy(cloud->edges[cloud->edge_count++], (int[]){a, b}, sizeof cloud->edges[0]);
}

static void find_faces(struct cloud *cloud) {
    cloud->face_count = cloud->edge_count = 0;
    if (cloud->count == 2) add_edge(cloud, 1, 0);
    for (int a = 0; a < cloud->count; a++)
        for (int b = 0; b < a; b++)
            for (int c = 0; c < b; c++) {
                if (!is_face(cloud, a, b, c)) continue;
                memcpy(cloud->faces[cloud->face_count++], (int[]){a, b, c}, sizeof cloud->faces[0]);
                add_edge(cloud, a, b);
                add_edge(cloud, a, c);
                add_edge(cloud, b, c);
            }
}

static double top_of(const struct cloud *cloud, vector axis) {
    double top = -INFINITY;
    for (int i = 0; i < cloud->count; i++)
        top = greater(top, vec_dot(cloud->points[i], axis));
    return top;
}

static double gap_along(const struct cloud *a, const struct cloud *b, vector axis) {
    if (vec_length(axis) < 1e-9) return -INFINITY;
    axis = vec_unit_or(axis, axis);
    vector back = vec_negate(axis);
    return greater(-top_of(a, axis) - top_of(b, back), -top_of(a, back) - top_of(b, axis));
}

static vector edge_of(const struct cloud *cloud, int edge) {
    return vec_sub(cloud->points[cloud->edges[edge][1]], cloud->points[cloud->edges[edge][0]]);
}

/* Over the axes of a's faces, and those from its edges to b's points. */
static double gap_from(const struct cloud *a, const struct cloud *b) {
    double gap = -INFINITY;
    for (int i = 0; i < a->face_count; i++) {
        vector corner = a->points[a->faces[i][0]];
        gap = greater(gap, gap_along(a, b,
                                     vec_cross(vec_sub(a->points[a->faces[i][1]], corner),
                                               vec_sub(a->points[a->faces[i][2]], corner))));
    }
    for (int i = 0; i < a->edge_count; i++)
        for (int j = 0; j < b->count; j++)
            gap = greater(gap, gap_along(a, b,
                                         vec_reject(vec_sub(b->points[j], a->points[a->edges[i][0]]),
                                                    vec_unit_or(edge_of(a, i), vec_zero()))));
    return gap;
}

/* Their distance, or less than 0 by the depth of their overlap. */
static double signed_gap(const struct cloud *a, const struct cloud *b) {
    double gap = greater(gap_from(a, b), gap_from(b, a));
    for (int i = 0; i < a->edge_count; i++)
        for (int j = 0; j < b->edge_count; j++)
            gap = greater(gap, gap_along(a, b, vec_cross(edge_of(a, i), edge_of(b, j))));
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++)
            gap = greater(gap, gap_along(a, b, vec_sub(a->points[i], b->points[j])));
    return gap;
}

static double point_gap(const struct cloud *cloud, vector point) {
    static struct cloud lone = {.count = 1};
    lone.points[0] = point;
    return signed_gap(cloud, &lone);
}

struct solid_cloud {
    struct cloud cloud;
    double radius;
    salvo_shape *shape; /* NULL for a ball. */
};

/* By its count of points: a ball, a capsule, a triangle, or a hull. Eight make a box. */
static void make_solid(uint64_t *seed, int count, double size, struct solid_cloud *solid) {
    struct cloud *cloud = &solid->cloud;
    vector *points = cloud->points, half = vec_add(vec_abs(random_vector(seed, size)), vec_all(size / 100));
    vector offset = count == 8 ? vec_zero() : random_vector(seed, size / 3);
    cloud->count = count;
    float floats[9];
    for (int i = 0; i < count; i++) {
        vector unit = count == 8 ? vec(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)
                                 : vec_unit_or(random_vector(seed, 1), vec(1, 0, 0));
        points[i] = vec_add(offset, vec(unit.x * half.x, unit.y * half.y, unit.z * half.z));
        if (count != 3) continue;
        vec_to_floats(points[i], &floats[3 * (size_t)i]);
        points[i] = vec_from_floats(&floats[3 * (size_t)i]);
    }
    if (count == 1) points[0] = vec_zero();
    /* Four points can happen to be too flat. */
    if (count == 4 &&
        fabs(vec_dot(vec_sub(points[3], points[0]),
                     vec_cross(vec_sub(points[1], points[0]), vec_sub(points[2], points[0])))) < 1e-3) {
        make_solid(seed, count, size, solid);
        return;
    }
    find_faces(cloud);
    solid->radius = count == 2 || (count == 1 && random_next(seed) % 2) ? random_between(seed, 0.01, 0.3) : 0;
    solid->shape = NULL;
    const struct shape_maker *maker = test_maker();
    salvo_status status = count == 1 ? SALVO_OK
                          : count == 2
                              ? shape_capsule(maker, points[0], points[1], solid->radius, &solid->shape)
                          : count == 3 ? shape_mesh(maker, floats, 3, (uint32_t[]){0, 1, 2}, 1, &solid->shape)
                          : count == 8 ? shape_box(maker, vec_scale(half, 2), &solid->shape)
                                       : shape_hull(maker, points, (size_t)count, &solid->shape);
    REQUIRE(status == SALVO_OK, "%s", maker->error->message);
}

struct trial {
    int number;
    struct solid_cloud body, own;
    struct cloud placed; /* The probe, as the body sees it. */
    struct motion motion;
    struct probe probe;
    double tolerance;
};

static double gap_at(struct trial *trial, double time) {
    vector center = arc_position(&trial->probe.arc, time);
    for (int i = 0; i < trial->own.cloud.count; i++)
        trial->placed.points[i] = seen_from(
            &trial->motion, time, vec_add(center, turned(trial->probe.rotation, trial->own.cloud.points[i])));
    return signed_gap(&trial->body.cloud, &trial->placed) - trial->body.radius - trial->own.radius;
}

static double room_at(const void *context, double time) {
    struct trial *trial = (struct trial *)context;
    return gap_at(trial, time) + 2 * trial->tolerance;
}

/* It passes near the body halfway through a sweep of 0.2 s. One in four starts there. */
static void aim(uint64_t *seed, struct trial *trial) {
    bool spins = random_next(seed) % 3 == 0;
    trial->motion = random_motion(seed, random_vector(seed, random_next(seed) % 4 ? 10 : 10000), spins);
    trial->tolerance = spins ? 1e-4 : 2e-6;
    double wait = random_next(seed) % 4 ? 0.1 : 0;
    struct arc near = arc_from(&trial->motion.arc, wait);
    near.position = vec_add(near.position, random_vector(seed, 0.7));
    near.velocity = vec_add(near.velocity, random_vector(seed, 50));
    near.acceleration = random_vector(seed, random_next(seed) % 2 ? 200 : 0);
    trial->probe = (struct probe){arc_from(&near, -wait), trial->own.shape ? 0 : trial->own.radius,
                                  trial->own.shape, random_rotation(seed), tree_walker_for(true)};
    trial->placed = trial->own.cloud;
}

/* Returns whether it hits after the start. */
static bool check_sweep(struct trial *trial) {
    struct contact contact;
    bool hits = sweep_first_contact(&trial->probe, trial->body.shape, &trial->motion, 0.2, 0.2, &contact);
    double start = gap_at(trial, 0), tolerance = trial->tolerance;
    if (start < -2 * inside_depth(trial->probe.arc.position))
        REQUIRE(hits && contact.started_inside && fabs(contact.gap - start) < 1e-7,
                "trial %d starts %g deep, not %g", trial->number, start, contact.gap);
    if (start <= 0) return false;
    REQUIRE(first_negative(room_at, trial, 300, hits ? contact.time : 0.2, 12) == INFINITY,
            "trial %d hits late or never", trial->number);
    if (!hits) return false;
    REQUIRE(fabs(gap_at(trial, contact.time)) < tolerance, "trial %d hits %g away", trial->number,
            gap_at(trial, contact.time));
    vector point = seen_from(&trial->motion, contact.time, contact.point);
    vector above = seen_from(&trial->motion, contact.time, vec_add(contact.point, contact.normal));
    REQUIRE(fabs(point_gap(&trial->body.cloud, point) - trial->body.radius) < tolerance,
            "trial %d's point is off the body", trial->number);
    REQUIRE(point_gap(&trial->placed, point) - trial->own.radius < 2 * tolerance,
            "trial %d's point is off the probe", trial->number);
    REQUIRE(point_gap(&trial->body.cloud, above) - trial->body.radius > 1 - 2 * tolerance,
            "trial %d's normal is tilted", trial->number);
    return true;
}

/* The points of the body and of the probe, and how many pairs of shapes and sweeps of each to try. */
static const int pairings[][4] = {{4, 1, 100, 10}, {14, 1, 100, 10}, {256, 1, 1, 40}, {9, 2, 40, 5},
                                  {9, 8, 15, 4},   {2, 9, 40, 5},    {3, 9, 40, 5},   {8, 9, 15, 4},
                                  {10, 7, 25, 4},  {3, 100, 1, 20},  {40, 30, 1, 10}};

START_TEST(sweeps_agree_with_a_search_of_every_axis) {
    static struct trial trial;
    uint64_t seed = (uint64_t)_i;
    int hits = 0, pairs = pairings[_i][2] * (getenv("SALVO_FULL") ? 100 : 1);
    for (int pair = 0; pair < pairs; pair++) {
        make_solid(&seed, pairings[_i][0], 2, &trial.body);
        make_solid(&seed, pairings[_i][1], 0.7, &trial.own);
        for (int sweep = 0; sweep < pairings[_i][3]; sweep++, trial.number++) {
            aim(&seed, &trial);
            hits += check_sweep(&trial);
        }
        shape_release(trial.body.shape);
        shape_release(trial.own.shape);
    }
    ck_assert_int_gt(hits, pairs * pairings[_i][3] / 12);
}
END_TEST

/* A box, and a hull of its corners with the middles of its edges and faces. */
static void make_twins(uint64_t *seed, salvo_shape *twins[2]) {
    static const double halves[] = {0x1p-10, 0.25, 0.5, 1, 32};
    double x = halves[random_next(seed) % 5], y = halves[random_next(seed) % 4],
           z = halves[1 + random_next(seed) % 3];
    vector points[27];
    for (int i = 0; i < 27; i++) {
        int place = (i * 10 + 13) % 27, row = place / 3 % 3, layer = place / 9;
        points[i] = vec(x * (place % 3 - 1), y * (row - 1), z * (layer - 1));
    }
    REQUIRE(shape_box(test_maker(), vec(2 * x, 2 * y, 2 * z), &twins[0]) == SALVO_OK &&
                shape_hull(test_maker(), points, COUNT_OF(points), &twins[1]) == SALVO_OK,
            "%s", test_maker()->error->message);
}

static vector on_a_grid(uint64_t *seed, double size) {
    vector point = random_vector(seed, 4 * size);
    return vec_scale(vec(round(point.x), round(point.y), round(point.z)), 0.25);
}

/* Random shapes never meet face to face or slide edge along edge, but these often do. */
START_TEST(a_hull_of_a_box_sweeps_as_the_box_does) {
    uint64_t seed = 3;
    int hits = 0, rounds = getenv("SALVO_FULL") ? 200000 : 3000;
    for (int round = 0; round < rounds; round++) {
        salvo_shape *bodies[2], *probes[2];
        make_twins(&seed, bodies);
        make_twins(&seed, probes);
        struct motion motion = standing_at(vec_zero());
        struct probe probe = {.arc.position = on_a_grid(&seed, 3),
                              .rotation = quat_identity(),
                              .walker = tree_walker_for(true)};
        probe.arc.velocity = vec_scale(vec_sub(on_a_grid(&seed, 0.5), probe.arc.position), 2);
        if (round % 2) probe.arc.velocity.y = 0;
        if (round % 3 == 0) probe.rotation = quat_from_turn(vec(0, random_between(&seed, 0, 3), 0));
        /* A point that only touches an edge may go either way. */
        if (round % 5 == 0) probe.arc.position = vec_add(probe.arc.position, random_vector(&seed, 0.01));
        double times[4];
        for (int i = 0; i < 4; i++) {
            struct contact contact;
            probe.shape = round % 5 ? probes[i / 2] : NULL;
            times[i] =
                sweep_first_contact(&probe, bodies[i % 2], &motion, 0.9, 0.9, &contact) ? contact.time : 9;
            REQUIRE(fabs(times[i] - times[0]) < 1e-6, "round %d, pair %d: %g, not %g", round, i, times[i],
                    times[0]);
        }
        hits += times[0] > 0 && times[0] < 1;
        for (int i = 0; i < 2; i++) {
            shape_release(bodies[i]);
            shape_release(probes[i]);
        }
    }
    ck_assert_int_gt(hits, rounds / 4);
}
END_TEST

static double volume_of(const salvo_shape *shape) {
    size_t count;
    const float *corners = shape_triangles(shape, &count);
    double volume = 0;
    for (size_t i = 0; i < count; i++, corners += 9)
        volume += vec_dot(vec_from_floats(corners),
                          vec_cross(vec_from_floats(corners + 3), vec_from_floats(corners + 6))) /
                  6;
    return volume;
}

/* Nearly every point is a repeat, or on a line or plane through others: exactly, or once turned, almost. */
START_TEST(a_lattice_in_any_order_gives_its_cube) {
    uint64_t seed = 5;
    for (int round = 0; round < 60; round++) {
        struct pose pose = {random_vector(&seed, 3), random_rotation(&seed)};
        vector points[400];
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            size_t place = random_next(&seed) % (i + 1), row = i / 5 % 5, layer = i / 25 % 5;
            points[i] = points[place];
            points[place] =
                pose_to_world(&pose, vec((double)(i % 5) - 2, (double)row - 2, (double)layer - 2));
        }
        salvo_shape *shape;
        ck_assert(shape_hull(test_maker(), points, COUNT_OF(points), &shape) == SALVO_OK);
        ck_assert_double_eq_tol(volume_of(shape), 64, 1e-4);
        for (int i = 0; i < 50; i++) {
            vector local = random_vector(&seed, 4),
                   nearest = vec_max(vec_all(-2), vec_min(local, vec_all(2)));
            vector found = shape_closest_point(tree_walker_for(true), shape, &(struct pose){.rotation.w = 1},
                                               pose_to_world(&pose, local));
            REQUIRE(vec_distance(found, pose_to_world(&pose, nearest)) < 1e-6, "round %d, point %d", round,
                    i);
        }
        shape_release(shape);
    }
}
END_TEST

START_TEST(points_without_a_volume_are_refused) {
    uint64_t seed = 9;
    for (int round = 0; round < 300; round++) {
        struct pose pose = {random_vector(&seed, round % 2 ? 1 : 1e6), random_rotation(&seed)};
        double size = round % 5 ? 1 : 1e6;
        vector points[20];
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            vector point = random_vector(&seed, size);
            points[i] =
                pose_to_world(&pose, vec(round % 3 > 0 ? point.x : 0, round % 3 > 1 ? point.y : 0, 0));
        }
        salvo_shape *shape = NULL;
        REQUIRE(shape_hull(test_maker(), points, COUNT_OF(points), &shape) == SALVO_ERROR_ARGUMENT &&
                    strstr(test_maker()->error->message, "in one plane"),
                "round %d", round);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("shape_hull");
    TCase *tests = tcase_create("shape_hull");
    tcase_set_timeout(tests, 600);
    tcase_add_loop_test(tests, sweeps_agree_with_a_search_of_every_axis, 0, COUNT_OF(pairings));
    tcase_add_test(tests, a_hull_of_a_box_sweeps_as_the_box_does);
    tcase_add_test(tests, a_lattice_in_any_order_gives_its_cube);
    tcase_add_test(tests, points_without_a_volume_are_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
