/* Many rays, all hits and overlaps through salvo.h, against distances to every body worked out another way.
 */
#include "figure.h"
#include "host.h"

#define OK(call) ASSERT_OK(&host, call)
/* What comes this near to touching may count either way. */
#define DOUBT 1e-3

enum {
    BODIES = 24,
    RAYS = 60
};

static struct host host;
static struct placed {
    struct figure figure;
    struct motion motion;
    salvo_id id;
    bool is_target, is_masked;
} bodies[BODIES];
static uint64_t usual_layers;

static void start(void) {
    host_start(&host, NULL, NULL);
    memset(bodies, 0, sizeof bodies);
}

static void stop(void) {
    host_stop(&host);
    for (size_t i = 0; i < BODIES; i++)
        shape_release(bodies[i].figure.shape);
}

/* Some stand still, some move, and the last few are too new to be in a tree. */
static void build_level(uint64_t *seed) {
    static const enum shape_kind kinds[] = {SHAPE_SPHERE, SHAPE_BOX, SHAPE_CAPSULE, SHAPE_COMPOUND,
                                            SHAPE_MESH};
    for (size_t i = 0; i < BODIES; i++) {
        struct placed *body = &bodies[i];
        if (i == BODIES - 4) host_run(&host, 20, 0.05);
        random_figure(seed, kinds[i % 5], 1.5, true, &body->figure);
        salvo_body_def def = salvo_body_def_default();
        def.shape = body->figure.shape;
        def.position = random_vector(seed, 3);
        def.rotation = random_rotation(seed);
        if (i % 4 == 0) def.velocity = random_vector(seed, 1);
        body->is_target = i % 3 == 0;
        body->is_masked = i % 7 == 6;
        def.layer = body->is_masked ? "glass" : "world";
        OK((body->is_target ? salvo_target_add : salvo_collider_add)(host.world, &def, &body->id));
        body->motion = standing_at(vec_add_scaled(def.position, def.velocity, i < BODIES - 4 ? 1 : 0));
        body->motion.rotation = def.rotation;
    }
    OK(salvo_layer_mask(host.engine, "world", &usual_layers));
}

static salvo_sweep_def random_sweep(uint64_t *seed, double radius) {
    salvo_sweep_def def = salvo_sweep_def_default();
    def.origin = random_vector(seed, 5);
    def.translation = vec_sub(random_vector(seed, 4), def.origin);
    def.radius = radius;
    def.mask = usual_layers;
    def.ignore = bodies[(size_t)random_between(seed, 0, BODIES)].id;
    return def;
}

static vector middle_of_any_solid(uint64_t *seed, const struct placed *body) {
    const struct solid *solid = &body->figure.solids[(int)random_between(seed, 0, body->figure.count)];
    vector local = solid->kind == SHAPE_BOX ? solid->origin
                   : solid->kind == SHAPE_MESH
                       ? vec_scale(vec_add(solid->a, vec_add(solid->b, solid->c)), 1.0 / 3)
                       : solid->a;
    return vec_add(body->motion.arc.position, turned(body->motion.rotation, local));
}

/* A random line seldom enters one body twice, so this turns it through two pieces of one. */
static void aim_through(uint64_t *seed, const struct placed *body, salvo_sweep_def *def) {
    vector first = middle_of_any_solid(seed, body), second = middle_of_any_solid(seed, body);
    vector direction = vec_unit_or(vec_sub(second, first), vec_unit_or(def->translation, vec(1, 0, 0)));
    def->origin = vec_add_scaled(first, direction, -5);
    def->translation = vec_scale(direction, 10);
}

static double gap_at(const struct placed *body, const salvo_sweep_def *def, double fraction) {
    vector point = vec_add_scaled(def->origin, def->translation, fraction);
    return figure_distance(&body->figure, seen_from(&body->motion, 0, point)) - def->radius;
}

/* Walks the line in steps that are no longer than the gap, and notes each place where the gap turns negative.
 * Gives -1 for a graze, which sampling cannot judge. */
static int march(const struct placed *body, const salvo_sweep_def *def, double *entries) {
    double length = vec_length(def->translation), doubtful = 0;
    int count = 0, side = 0;
    for (double along = 0;;) {
        double gap = gap_at(body, def, along / length);
        int now = gap > 2 * DOUBT ? 1 : gap < -2 * DOUBT ? -1 : 0;
        if (now == 0 && (along == 0 || along == length)) return -1;
        if (now == 0 && doubtful == 0) doubtful = along;
        if (now != 0 && doubtful > 0 && now == side) return -1;
        if (now == -1 && side != -1) entries[count++] = along / length;
        if (now != 0) side = now, doubtful = 0;
        if (along == length || (count > 0 && body->is_target)) return count;
        along = fmin(length, along + fmax(fabs(gap) - DOUBT, DOUBT / 2));
    }
}

static int check_body(const struct placed *body, const salvo_sweep_def *def, salvo_hits hits) {
    double entries[128], last = -1;
    int expected = body->is_masked || body->id == def->ignore ? 0 : march(body, def, entries), count = 0;
    if (expected < 0) return 0;
    for (size_t i = 0; i < hits.count; i++) {
        const salvo_hit *hit = salvo_hit_at(hits, i);
        if (hit->body != body->id) continue;
        REQUIRE(count < expected, "a hit too many, at %g", hit->fraction);
        REQUIRE(hit->fraction > last && hit->fraction <= entries[count],
                "a hit at %g is not the entry before %g", hit->fraction, entries[count]);
        double gap = gap_at(body, def, hit->fraction);
        REQUIRE(hit->started_inside ? hit->fraction == 0 && gap < 0 : fabs(gap) < 1e-4,
                "a hit is %g from the surface", gap);
        last = entries[count++];
    }
    REQUIRE(count == expected, "%d hits, not %d", count, expected);
    return count;
}

START_TEST(all_hits_are_the_entries_that_marching_finds) {
    uint64_t seed = 100 + (uint64_t)_i;
    build_level(&seed);
    int total = 0, repeats = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        salvo_sweep_def def = random_sweep(&seed, ray % 2 ? random_between(&seed, 0.02, 0.3) : 0);
        aim_through(&seed, &bodies[ray / 2 % BODIES], &def);
        salvo_hits hits;
        OK(salvo_world_sweep_all(host.world, &def, &hits));
        for (size_t i = 1; i < hits.count; i++)
            REQUIRE(salvo_hit_at(hits, i - 1)->fraction <= salvo_hit_at(hits, i)->fraction, "out of order");
        for (size_t i = 0; i < BODIES; i++) {
            int count = check_body(&bodies[i], &def, hits);
            total += count;
            repeats += count > 1;
        }
    }
    ck_assert_int_gt(total, RAYS);
    ck_assert_int_gt(repeats, 0);
}
END_TEST

START_TEST(many_rays_and_the_first_of_all_hits_are_as_one_ray) {
    uint64_t seed = 7;
    build_level(&seed);
    salvo_sweep_def defs[RAYS];
    const salvo_hit *hits[RAYS];
    salvo_hit copies[RAYS] = {0};
    for (int i = 0; i < RAYS; i++)
        defs[i] = random_sweep(&seed, i % 2 * 0.1);
    OK(salvo_world_sweep_many(host.world, defs, RAYS, hits));
    int misses = 0;
    for (int i = 0; i < RAYS; i++) {
        if (hits[i]) copies[i] = *hits[i];
        misses += !hits[i];
    }
    ck_assert(misses > 0 && misses < RAYS);
    for (int i = 0; i < RAYS; i++) {
        const salvo_hit *one;
        salvo_hits all;
        OK(salvo_world_sweep(host.world, &defs[i], &one));
        ck_assert(one ? one->body == copies[i].body && one->fraction == copies[i].fraction : !copies[i].body);
        OK(salvo_world_sweep_all(host.world, &defs[i], &all));
        ck_assert_uint_eq(all.count ? salvo_hit_at(all, 0)->body : 0, copies[i].body);
    }
    defs[5].origin.y = NAN;
    ASSERT_FAILS(&host, salvo_world_sweep_many(host.world, defs, RAYS, hits), SALVO_ERROR_ARGUMENT,
                 "defs[5]: origin");
}
END_TEST

START_TEST(a_ray_meets_each_wall_of_a_mesh_once_even_on_its_edges) {
    enum {
        WALLS = 50
    };
    double far = _i ? 1e6 : 0;
    float vertices[WALLS][4][3];
    uint32_t indices[WALLS][6];
    for (uint32_t wall = 0; wall < WALLS; wall++) {
        float x = (float)wall + 1;
        uint32_t a = 4 * wall;
        memcpy(vertices[wall], (float[]){x, -1, -1, x, 1, -1, x, 1, 1, x, -1, 1}, sizeof *vertices);
        memcpy(indices[wall], (uint32_t[]){a, a + 1, a + 2, a, a + 2, a + 3}, sizeof *indices);
    }
    salvo_shape *shape;
    OK(salvo_shape_mesh(host.engine, (const float *)vertices, (size_t)4 * WALLS, (const uint32_t *)indices,
                        (size_t)2 * WALLS, &shape));
    salvo_body_def body = salvo_body_def_default();
    body.shape = shape;
    body.position.x = far;
    OK(salvo_collider_add(host.world, &body, NULL));
    salvo_sweep_def def = salvo_sweep_def_default();
    def.origin.x = far;
    def.translation.x = 1000;
    salvo_hits hits;
    OK(salvo_world_sweep_all(host.world, &def, &hits));
    ck_assert_uint_eq(hits.count, WALLS);
    for (size_t i = 0; i < WALLS; i++)
        ck_assert_double_eq_tol(salvo_hit_at(hits, i)->point.x - far, (double)i + 1, 1e-4);
}
END_TEST

static vector into_frame(const void *motion, vector point) {
    return seen_from(motion, 0, point);
}

static vector out_of_frame(const void *def, vector point) {
    const salvo_overlap_def *overlap = def;
    return vec_add(overlap->position, turned(overlap->rotation, point));
}

START_TEST(overlaps_are_the_bodies_at_no_distance) {
    uint64_t seed = 200 + (uint64_t)_i;
    build_level(&seed);
    size_t total = 0;
    for (int trial = 0; trial < 45; trial++) {
        static struct figure volume;
        salvo_overlap_def def = salvo_overlap_def_default();
        def.position = random_vector(&seed, 4);
        def.rotation = random_rotation(&seed);
        def.mask = usual_layers;
        def.ignore = bodies[trial % BODIES].id;
        random_figure(&seed, trial % 3 == 1 ? SHAPE_BOX : SHAPE_CAPSULE, 2, true, &volume);
        def.shape = trial % 3 ? volume.shape : NULL;
        def.radius = trial % 2 ? random_between(&seed, 0, 1.5) : 0;
        salvo_hits hits;
        OK(salvo_world_overlap(host.world, &def, &hits));
        size_t next = 0;
        for (const struct placed *body = bodies; body < bodies + BODIES; body++) {
            bool is_listed = next < hits.count && salvo_hit_at(hits, next)->body == body->id;
            next += is_listed;
            vector center = into_frame(&body->motion, def.position);
            double gap = figure_distance(&body->figure, center);
            if (def.shape && gap < def.shape->reach + def.radius + 1) {
                struct solid solid = solid_placed(solid_placed(volume.solids[0], out_of_frame, &def),
                                                  into_frame, &body->motion);
                gap = figure_gap(&body->figure, &solid);
            }
            bool counts = !body->is_masked && body->id != def.ignore;
            if (gap <= 0 || fabs(gap - def.radius) > DOUBT)
                REQUIRE(is_listed == (counts && gap <= def.radius),
                        "trial %d, body %d: a gap of %g at a radius of %g", trial, (int)(body - bodies), gap,
                        def.radius);
        }
        REQUIRE(next == hits.count, "the hits are not in the order of the bodies");
        total += hits.count;
        shape_release(volume.shape);
    }
    ck_assert_uint_gt(total, 20);
}
END_TEST

START_TEST(each_of_many_rays_has_its_own_time) {
    salvo_world_def settings = salvo_world_def_default();
    settings.history = 1;
    OK(salvo_world_create(host.engine, &settings, &host.world));
    salvo_body_def body = salvo_body_def_default();
    body.shape = kept_sphere(1);
    body.velocity.x = 10;
    OK(salvo_target_add(host.world, &body, NULL));
    host_run(&host, 20, 0.1);
    salvo_sweep_def defs[3];
    bool clamped[3];
    for (int i = 0; i < 3; i++) {
        defs[i] = salvo_sweep_def_default();
        defs[i].translation.x = 100;
        defs[i].at = 1.55 * i;
        defs[i].has_at = i < 2;
        defs[i].clamped = &clamped[i];
    }
    const salvo_hit *hits[3];
    OK(salvo_world_sweep_many(host.world, defs, 3, hits));
    ck_assert(clamped[0] && !clamped[1] && !clamped[2]);
    ck_assert_double_eq_tol(hits[1]->point.x, 14.5, 1e-4);
    ck_assert_double_eq_tol(hits[2]->point.x, 19, 1e-4);
}
END_TEST

START_TEST(a_plane_cannot_be_the_volume) {
    salvo_overlap_def def = salvo_overlap_def_default();
    def.shape = kept_plane(vec(0, 1, 0));
    salvo_hits hits;
    ASSERT_FAILS(&host, salvo_world_overlap(host.world, &def, &hits), SALVO_ERROR_ARGUMENT,
                 "no plane or mesh");
    ck_assert_uint_eq(hits.count, 0);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("hit queries");
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, all_hits_are_the_entries_that_marching_finds, 0, 3);
    tcase_add_test(tests, many_rays_and_the_first_of_all_hits_are_as_one_ray);
    tcase_add_loop_test(tests, a_ray_meets_each_wall_of_a_mesh_once_even_on_its_edges, 0, 2);
    tcase_add_loop_test(tests, overlaps_are_the_bodies_at_no_distance, 0, 3);
    tcase_add_test(tests, each_of_many_rays_has_its_own_time);
    tcase_add_test(tests, a_plane_cannot_be_the_volume);
    suite_add_tcase(suite, tests);
    return suite;
}
