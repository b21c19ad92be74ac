/* Heightfields, checked against every one of their triangles, and used as a host would. */
#include "base/random.h"
#include "figure.h"
#include "geometry/shapes/heightfield.h"
#include "geometry/shapes/polyhedron.h"
#include "host.h"
#include "reference_walker.h"

#include <stdlib.h>

enum {
    MOST_SIDE = 24,
    MOST_HEIGHTS = MOST_SIDE * MOST_SIDE
};

static const char *const soils[] = {"grass", "rock", "mud"};

/* A heightfield, and the same triangles as a mesh. */
struct terrain {
    salvo_heightfield_def def;
    float heights[MOST_HEIGHTS], vertices[MOST_HEIGHTS][3];
    uint8_t cells[MOST_HEIGHTS];
    uint32_t indices[2 * MOST_HEIGHTS][3]; /* Those of a hole have no area. */
    size_t triangle_count;
    salvo_shape *field, *mesh;
};

static void make_terrain(uint64_t *seed, size_t most_side, struct terrain *terrain) {
    uint32_t columns = (uint32_t)(2 + random_next(seed) % (most_side - 1)),
             rows = (uint32_t)(2 + random_next(seed) % (most_side - 1));
    double cell = 0.25 * (double)(1 + random_next(seed) % 7), roughness = (double)(random_next(seed) % 3);
    terrain->def =
        (salvo_heightfield_def){0, terrain->heights, columns, rows, cell, terrain->cells, soils, 3};
    terrain->triangle_count = 0;
    for (uint32_t row = 0, i = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++, i++) {
            terrain->heights[i] = (float)(roughness * (random_between(seed, -0.5, 0.5) + 0.2 * column));
            vec_to_floats(vec(column * cell, terrain->heights[i], row * cell), terrain->vertices[i]);
            if (column + 1 == columns || row + 1 == rows) continue;
            bool is_hole = i > 0 && random_next(seed) % 6 == 0;
            terrain->cells[terrain->triangle_count / 2] =
                is_hole ? SALVO_HOLE : (uint8_t)(random_next(seed) % 4);
            uint32_t pair[6] = {i, i + columns, i + 1, i + columns + 1, i + 1, i + columns};
            for (size_t corner = 0; corner < 6; corner++)
                terrain->indices[terrain->triangle_count + corner / 3][corner % 3] =
                    is_hole ? 0 : pair[corner];
            terrain->triangle_count += 2;
        }
    REQUIRE(shape_heightfield(test_maker(), &terrain->def, &terrain->field) == SALVO_OK &&
                shape_mesh(test_maker(), terrain->vertices[0], (size_t)rows * columns, terrain->indices[0],
                           terrain->triangle_count, &terrain->mesh) == SALVO_OK,
            "%s", test_maker()->error->message);
}

static double distance_to_triangle(const struct terrain *terrain, size_t triangle, vector point) {
    static struct figure figure = {.count = 1};
    const uint32_t *corners = terrain->indices[triangle];
    if (corners[0] == corners[1]) return INFINITY;
    figure.solids[0] = (struct solid){SHAPE_MESH, .a = vec_from_floats(terrain->vertices[corners[0]]),
                                      .b = vec_from_floats(terrain->vertices[corners[1]]),
                                      .c = vec_from_floats(terrain->vertices[corners[2]])};
    return figure_distance(&figure, point);
}

static double distance_to(const struct terrain *terrain, vector point) {
    double least = INFINITY;
    for (size_t i = 0; i < terrain->triangle_count; i++)
        least = lesser(least, distance_to_triangle(terrain, i, point));
    return least;
}

struct trial {
    struct terrain terrain;
    struct motion motion;
    struct probe probe;
};

/* Halfway through a sweep of 0.1 s it passes a vertex, or a point near one. Some go along a line of the grid.
 */
static void aim(uint64_t *seed, bool spins, struct trial *trial) {
    const struct terrain *terrain = &trial->terrain;
    trial->motion = random_motion(seed, random_vector(seed, random_next(seed) % 4 ? 0 : 10000), spins);
    struct pose pose = motion_pose(&trial->motion, 0.05);
    vector vertex =
        vec_from_floats(terrain->vertices[random_next(seed) % (terrain->def.columns * terrain->def.rows)]);
    vector velocity = random_vector(seed, random_next(seed) % 2 ? 20 : 400);
    if (random_next(seed) % 4 == 0) velocity.x = 0;
    if (random_next(seed) % 4 == 0) velocity.z = 0;
    struct arc middle = {
        pose_to_world(&pose, vec_add(vertex, random_vector(seed, random_next(seed) % 3 ? 1 : 0))),
        vec_add(trial->motion.arc.velocity, velocity), random_vector(seed, random_next(seed) % 2 ? 3000 : 0)};
    trial->probe = (struct probe){
        .arc = arc_from(&middle, -0.05), .rotation = random_rotation(seed), .walker = reference_walker()};
}

static void check_label(const struct trial *trial, const struct contact *contact) {
    const struct terrain *terrain = &trial->terrain;
    size_t triangle = contact->triangle - 1;
    REQUIRE(triangle < terrain->triangle_count &&
                distance_to_triangle(terrain, triangle,
                                     seen_from(&trial->motion, contact->time, contact->point)) < 2e-6,
            "the point is not on triangle %zu", triangle);
    uint8_t soil = terrain->cells[triangle / 2];
    REQUIRE(soil ? strcmp(names_text(test_maker()->names, contact->material), soils[soil - 1]) == 0
                 : !contact->material,
            "triangle %zu has the wrong material", triangle);
}

/* The reference walker visits every triangle of the mesh. */
START_TEST(sweeps_match_those_of_every_triangle) {
    static struct trial trial;
    uint64_t seed = (uint64_t)_i;
    vector points[] = {{0, 0, 0.4}, {0.3, 0, 0}, {-0.1, 0.2, 0}, {-0.1, -0.2, 0}, {0, 0, -0.1}};
    salvo_shape *hull;
    ck_assert(shape_hull(test_maker(), points, COUNT_OF(points), &hull) == SALVO_OK);
    int hits = 0, count = 0;
    for (int round = 0; round < (_i == 2 ? 10 : 60) * (getenv("SALVO_FULL") ? 100 : 1); round++) {
        make_terrain(&seed, MOST_SIDE, &trial.terrain);
        for (int sweep = 0; sweep < 50; sweep++, count++) {
            aim(&seed, sweep % 25 == 0, &trial);
            trial.probe.radius = _i == 1 ? random_between(&seed, 0, 1) : 0;
            trial.probe.shape = _i == 2 ? hull : NULL;
            /* A spin is followed in substeps, which depend on the shape's bounds. */
            double tolerance = vec_is_zero(trial.motion.spin) ? 0 : 1e-5;
            struct contact ours, theirs;
            bool hit = sweep_first_contact(&trial.probe, trial.terrain.field, &trial.motion, 0.1, 0.1, &ours);
            REQUIRE(hit == sweep_first_contact(&trial.probe, trial.terrain.mesh, &trial.motion, 0.1, 0.1,
                                               &theirs) &&
                        (!hit || fabs(ours.time - theirs.time) <= tolerance),
                    "sweep %d differs", count);
            if (hit) check_label(&trial, &ours);
            hits += hit;
        }
        shape_release(trial.terrain.field);
        shape_release(trial.terrain.mesh);
    }
    shape_release(hull);
    ck_assert(hits > count / 4 && hits < count - count / 20);
}
END_TEST

static double room_at(const void *context, double time) {
    const struct trial *trial = context;
    vector center = seen_from(&trial->motion, time, arc_position(&trial->probe.arc, time));
    return distance_to(&trial->terrain, center) - trial->probe.radius + 2e-6;
}

START_TEST(balls_and_closest_points_agree_with_sampled_distances) {
    static struct trial trial;
    uint64_t seed = 7;
    int hits = 0;
    for (int round = 0; round < 1000; round++) {
        make_terrain(&seed, 11, &trial.terrain);
        aim(&seed, false, &trial);
        trial.probe.radius = random_between(&seed, 0.05, 0.5);
        const salvo_shape *field = trial.terrain.field;
        struct pose pose = motion_pose(&trial.motion, 0);
        vector start = trial.probe.arc.position,
               nearest = shape_closest_point(trial.probe.walker, field, &pose, start);
        double distance = distance_to(&trial.terrain, seen_from(&trial.motion, 0, start));
        REQUIRE(fabs(vec_distance(start, nearest) - distance) < 1e-8, "round %d has the wrong closest point",
                round);
        if (distance > trial.probe.radius) {
            struct contact contact;
            bool hit = sweep_first_contact(&trial.probe, field, &trial.motion, 0.1, 0.1, &contact);
            REQUIRE(first_negative(room_at, &trial, 1000, hit ? contact.time : 0.1, 100) == INFINITY,
                    "round %d hits late", round);
            REQUIRE(!hit || room_at(&trial, contact.time) < 4e-6, "round %d hits early", round);
            hits += hit;
        }
        shape_release(trial.terrain.field);
        shape_release(trial.terrain.mesh);
    }
    ck_assert_int_gt(hits, 300);
}
END_TEST

static const salvo_hit *cast_down(struct host *host, salvo_world *world, double x, double z) {
    salvo_sweep_def def = salvo_sweep_def_default();
    def.origin = vec(x, 5000, z);
    def.translation.y = -6000;
    const salvo_hit *hit;
    ASSERT_OK(host, salvo_world_sweep(world, &def, &hit));
    return hit;
}

static void add_collider(struct host *host, const salvo_shape *shape) {
    salvo_body_def def = salvo_body_def_default();
    def.shape = shape;
    salvo_id id;
    ASSERT_OK(host, salvo_collider_add(host->world, &def, &id));
}

START_TEST(a_field_of_4097_squared_takes_under_100_megabytes) {
    const size_t side = 4097;
    float *heights = calloc(side * side, sizeof *heights);
    uint8_t *cells = calloc(side * side, 1);
    if (!heights || !cells) abort();
    heights[side * side - 1] = 8;
    cells[(side - 1) * (side - 1) - 1] = 2;
    struct host host = {0};
    host_start(&host, NULL, NULL);
    size_t before = host.bytes, count;
    salvo_shape *shape;
    salvo_heightfield_def def = {sizeof def, heights, side, side, 1, cells, soils, 3};
    ASSERT_OK(&host, salvo_shape_heightfield(host.engine, &def, &shape));
    free(heights);
    free(cells);
    add_collider(&host, shape);
    ck_assert_uint_lt(host.bytes - before, 87000000);
    const salvo_hit *hit = cast_down(&host, host.world, 4095.75, 4095.75);
    ck_assert(hit->has_triangle && hit->triangle == 2 * 4096 * 4096 - 1);
    ck_assert_str_eq(hit->material, "rock");
    ck_assert_double_eq_tol(hit->point.y, 4, 1e-9);
    ck_assert_ptr_nonnull(salvo_shape_triangles(shape, &count));
    ck_assert_uint_eq(count, (size_t)2 * 256 * 256);
    ck_assert_uint_lt(host.bytes - before, 100000000);
    host_stop(&host);
}
END_TEST

START_TEST(a_host_makes_draws_and_hits_each_shape) {
    struct host host = {0};
    host_start(&host, NULL, SCRIPT("salvo.projectile 'dart' { startSpeed = 100 }"));
    salvo_shape *field, *hull, *mesh, *all;
    salvo_heightfield_def def = salvo_heightfield_def_default();
    def.heights = (float[]){-3, -3, -3, -3, -3, -3};
    def.columns = 3;
    def.rows = 2;
    def.cells = (uint8_t[]){SALVO_HOLE, 0};
    ASSERT_OK(&host, salvo_shape_heightfield(host.engine, &def, &field));
    ASSERT_OK(&host, salvo_shape_hull(host.engine, (vector[]){{0, 0, 9}, {1, 0, 9}, {0, 1, 9}, {0, 0, 10}}, 4,
                                      &hull));
    ASSERT_OK(&host, salvo_shape_mesh_with_materials(
                         host.engine, (float[]){5, -1, -1, 5, 1, -1, 5, 0, 1, 5, 9, -1}, 4,
                         (uint32_t[]){1, 2, 3, 0, 1, 2}, 2, (const char *[]){NULL, "glass"}, &mesh));
    salvo_compound_part parts[] = {{.shape = field}, {.shape = hull}, {.shape = mesh}};
    ASSERT_OK(&host, salvo_shape_compound_with_materials(host.engine, parts, 3, soils, &all));
    add_collider(&host, all);

    salvo_shape_part part;
    for (size_t i = 0, count; i < 3; i++) {
        ck_assert(salvo_shape_part_at(all, i, &part) && part.type == SALVO_SHAPE_MESH);
        ck_assert_ptr_nonnull(salvo_shape_triangles(part.shape, &count));
        ck_assert_uint_eq(count, part.shape == hull ? 4 : 2);
        ck_assert((salvo_shape_heights(part.shape) != NULL) == (part.shape == field));
    }
    ck_assert(salvo_shape_heights(field)->heights[5] == -3 &&
              salvo_shape_heights(field)->cells[0] == SALVO_HOLE);
    ck_assert_ptr_null(cast_down(&host, host.world, 0.5, 0.5));
    ck_assert_uint_eq(cast_down(&host, host.world, 1.2, 0.2)->triangle, 2);
    ck_assert_str_eq(cast_down(&host, host.world, 1.2, 0.2)->material, "grass");
    ck_assert(!cast_down(&host, host.world, 0.2, 9.2)->has_triangle);
    ck_assert_str_eq(cast_down(&host, host.world, 0.2, 9.2)->material, "rock");

    host_launch(&host, "dart");
    host_run(&host, 1, 0.1);
    salvo_events events = salvo_world_events(host.world);
    size_t collision = 0;
    while (collision < events.count && salvo_event_at(events, collision)->type != SALVO_EVENT_COLLISION)
        collision++;
    ck_assert_uint_lt(collision, events.count);
    const salvo_event *event = salvo_event_at(events, collision);
    ck_assert(event->has_triangle && event->triangle == 1);
    ck_assert_str_eq(event->material, "glass");
    host_stop(&host);
}
END_TEST

START_TEST(a_bad_def_is_refused) {
    struct host host = {0};
    host_start(&host, NULL, NULL);
    const float flat[4] = {0}, broken[4] = {0, 0, NAN, 0};
    const struct {
        salvo_heightfield_def def;
        const char *words;
    } cases[] = {
        {{.heights = flat, .columns = 4, .rows = 1, .cell_size = 1}, "at least 2 columns and 2 rows"},
        {{.heights = flat, .columns = SIZE_MAX, .rows = 2, .cell_size = 1}, "at most 100000000 heights"},
        {{.heights = flat, .columns = 2, .rows = 2}, "cell size"},
        {{.columns = 2, .rows = 2, .cell_size = 1}, "heights must not be NULL"},
        {{.heights = broken, .columns = 2, .rows = 2, .cell_size = 1}, "height 2"},
        {{0, flat, 2, 2, 1, (const uint8_t[]){4}, soils, 3}, "has material 4"},
        {{0, flat, 2, 2, 1, NULL, soils, 3}, "cells must not be NULL"},
        {{0, flat, 2, 2, 1, NULL, soils, 255}, "at most 254 materials"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        salvo_heightfield_def def = cases[i].def;
        def.size = sizeof def;
        salvo_shape *shape;
        ck_assert(salvo_shape_heightfield(host.engine, &def, &shape) != SALVO_OK);
        ASSERT_HAS(salvo_engine_error(host.engine), cases[i].words);
    }
    host_stop(&host);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("shape_heightfield");
    TCase *tests = tcase_create("shape_heightfield");
    tcase_set_timeout(tests, 600);
    tcase_add_loop_test(tests, sweeps_match_those_of_every_triangle, 0, 3);
    tcase_add_test(tests, balls_and_closest_points_agree_with_sampled_distances);
    tcase_add_test(tests, a_field_of_4097_squared_takes_under_100_megabytes);
    tcase_add_test(tests, a_host_makes_draws_and_hits_each_shape);
    tcase_add_test(tests, a_bad_def_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
