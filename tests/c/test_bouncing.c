/* Perfectly elastic projectiles stay inside a closed mesh, alive and at their speed. */
#include "bare_world.h"
#include "geometry/math/elementary.h"
#include "globe.h"
#include "suite.h"

#include <stdlib.h>

/* The solid angles of a closed mesh's triangles add up to a sphere from inside, and to nothing from outside
 * (Van Oosterom and Strackee, 1983). */
static bool is_inside(const salvo_shape *mesh, vector point) {
    size_t count;
    const float *triangles = shape_triangles(mesh, &count);
    double angle = 0;
    for (const float *corners = triangles; corners < triangles + 9 * count; corners += 9) {
        vector a = vec_sub(vec_from_floats(corners), point), b = vec_sub(vec_from_floats(corners + 3), point),
               c = vec_sub(vec_from_floats(corners + 6), point);
        double la = vec_length(a), lb = vec_length(b), lc = vec_length(c);
        angle += 2 * atan2(vec_dot(a, vec_cross(b, c)),
                           la * lb * lc + vec_dot(a, b) * lc + vec_dot(b, c) * la + vec_dot(c, a) * lb);
    }
    return fabs(angle) > 2 * PI;
}

/* In full each takes over ten minutes, so CK_RUN_CASE can pick one by name. */
static const struct trial {
    const char *name;
    double distance;
    bool aims_at_edges, moves_vertices;
    uint64_t seed;
    bool is_brief; /* Many first impacts, instead of long lives. */
} trials[] = {
    {"origin", 0, false, false, 11, false},          {"far", 10000, false, false, 12, false},
    {"far_vertices", 10000, false, true, 13, false}, {"edges", 0, true, false, 14, false},
    {"far_edges", 10000, true, true, 15, false},     {"far_first_impacts", 10000, true, true, 15, true}};

static double launch_one(struct bare_world *bare, uint64_t *seed, const salvo_shape *globe, vector center,
                         const struct trial *trial, size_t index) {
    vector position = vec_add(center, random_vector(seed, 1.5));
    vector direction =
        trial->aims_at_edges ? vec_sub(point_on_an_edge(seed, globe), position) : random_vector(seed, 1);
    salvo_launch_def def = bare_launch_def(position, direction);
    def.speed = pow(2000, random_between(seed, 0, 1));
    def.user_id = index;
    bare_launch(bare, &bare->prefabs[index % bare->catalog.prefabs.count], def);
    return def.speed;
}

START_TEST(nothing_leaks_or_stops) {
    const struct trial *trial = &trials[_i];
    size_t count = runs_in_full() ? 100000 : trial->is_brief ? 20000 : 500;
    int steps = trial->is_brief ? 6 : runs_in_full() ? 3600 : 300;
    uint64_t seed = trial->seed;
    vector center = vec_scale(vec(0.6, 0.1, -0.8), trial->distance);
    vector placed_at = trial->moves_vertices ? vec_zero() : center;
    salvo_shape *globe = make_globe(&seed, vec_sub(center, placed_at));
    struct bare_world *bare = bare_world_open(PATH_FAST, NULL);
    world_want_events(bare->world, 0);
    bare_add(bare, bare_body_def(globe, placed_at), false);
    static const double radii[] = {0, 0, 1e-5, 0.002, 0.05};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        struct prefab *prefab = bare_prefab(bare);
        prefab->response = RESPONSE_BOUNCE;
        prefab->bounciness = 1;
        prefab->radius = radii[i];
    }
    double *speeds = calloc(count, sizeof *speeds);
    if (!speeds) abort();
    for (size_t i = 0; i < count; i++)
        speeds[i] = launch_one(bare, &seed, globe, center, trial, i);
    for (int step = 0; step < steps; step++)
        REQUIRE_OK(world_step(bare->world, 1.0 / 60));

    id_list ids = {0};
    REQUIRE_OK(projectile_list(bare->world, &ids));
    ck_assert_uint_eq(ids.count, count);
    for (size_t i = 0; i < ids.count; i++) {
        salvo_projectile_info info;
        projectile_read(bare->world, ids.items[i], &info);
        double launched = speeds[info.user_id], speed = vec_length(info.velocity);
        REQUIRE(is_inside(globe, vec_sub(info.position, placed_at)), "number %zu got out",
                (size_t)info.user_id);
        /* Each rebound slower than 0.1 m/s is lost to a slide, which only slow ones notice. */
        REQUIRE(info.state == SALVO_FLYING && speed > 0.9 * launched && speed < 1.001 * launched,
                "number %zu went from %g to %g m/s", (size_t)info.user_id, launched, speed);
    }
    array_free(&bare->catalog.allocator, &ids);
    free(speeds);
    bare_world_close(bare);
    shape_release(globe);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("bouncing");
    for (int i = 0; i < (int)COUNT_OF(trials); i++) {
        TCase *tests = tcase_create(trials[i].name);
        tcase_set_timeout(tests, 7200);
        tcase_add_loop_test(tests, nothing_leaks_or_stops, i, i + 1);
        suite_add_tcase(suite, tests);
    }
    return suite;
}
