/* Rays that are cast together, and meshes that are kept lean, must change no bit of any hit. */
#include "base/random.h"
#include "figure.h"
#include "geometry/shapes/mesh.h"
#include "geometry/shapes/shape_archive.h"
#include "geometry/sweep/sweep.h"
#include "host.h"
#include "reference_walker.h"

#define OK(call) ASSERT_OK(&host, call)

enum {
    RAYS = 500,
    SIDE = 24,
    GRID_TRIANGLES = 2 * SIDE * SIDE
};

enum mesh_style {
    TERRACES, /* Whole numbers, so that rays meet edges and corners exactly, and tie. */
    TANGLE,   /* Every box overlaps every other. */
    PLANKS,   /* Its tree has turned boxes. */
    STYLE_COUNT
};

static struct host host;

static void start(void) {
    host_start(&host, NULL, NULL);
}

static void stop(void) {
    host_stop(&host);
}

static vector grid_vertex(uint64_t *seed, enum mesh_style style, int x, int z) {
    if (style == TANGLE) return random_vector(seed, 6);
    if (style == TERRACES) return vec(x - SIDE / 2.0, (double)(random_next(seed) % 5 == 0), z - SIDE / 2.0);
    double along = z % 2 ? 8 : -8, across = (x + z * (SIDE + 1) / 2.0) * 0.02 - 3;
    return vec(along + across, 0, along - across);
}

static struct mesh_source draw_grid(uint64_t *seed, enum mesh_style style) {
    static float vertices[SIDE + 1][SIDE + 1][3];
    static uint32_t indices[SIDE][SIDE][6];
    for (int z = 0; z <= SIDE; z++)
        for (int x = 0; x <= SIDE; x++)
            vec_to_floats(grid_vertex(seed, style, x, z), vertices[z][x]);
    for (uint32_t z = 0; z < SIDE; z++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            uint32_t a = z * (SIDE + 1) + x, b = a + SIDE + 1;
            memcpy(indices[z][x], (uint32_t[]){a, b, a + 1, a + 1, b, b + 1}, sizeof indices[z][x]);
        }
    }
    return (struct mesh_source){(const float *)vertices, (size_t)(SIDE + 1) * (SIDE + 1),
                                (const uint32_t *)indices, GRID_TRIANGLES, NULL};
}

static salvo_shape *make_grid(uint64_t seed, enum mesh_style style, bool is_lean) {
    struct mesh_source source = draw_grid(&seed, style);
    salvo_shape *shape = NULL;
    ck_assert(shape_mesh_kept_as(test_maker(), &source, is_lean, &shape) == SALVO_OK);
    return shape;
}

/* It takes over the shape. */
static salvo_id add_body(uint64_t *seed, salvo_shape *shape, vector position, bool is_askew) {
    salvo_body_def def = salvo_body_def_default();
    def.shape = shape;
    def.position = position;
    if (is_askew) def.rotation = random_rotation(seed);
    if (is_askew && random_next(seed) % 2) def.velocity = random_vector(seed, 2);
    def.layer = random_next(seed) % 8 ? "world" : "glass";
    def.gives_no_cover = random_next(seed) % 8 == 0;
    salvo_id id;
    OK((random_next(seed) % 2 ? salvo_target_add : salvo_collider_add)(host.world, &def, &id));
    shape_release(shape);
    return id;
}

static salvo_id add_figures(uint64_t *seed, vector middle, int count) {
    static const enum shape_kind kinds[] = {SHAPE_SPHERE, SHAPE_BOX, SHAPE_CAPSULE, SHAPE_COMPOUND,
                                            SHAPE_MESH};
    salvo_id last = 0;
    for (int i = 0; i < count; i++) {
        struct figure figure;
        random_figure(seed, kinds[i % 5], 1, true, &figure);
        last = add_body(seed, figure.shape, vec_add(middle, random_vector(seed, 10)), true);
    }
    return last;
}

static vector whole_vector(uint64_t *seed, double size) {
    vector v = random_vector(seed, size);
    return vec(round(v.x), round(v.y), round(v.z));
}

static salvo_sweep_def random_ray(uint64_t *seed, vector middle, salvo_id ignored) {
    salvo_sweep_def def = salvo_sweep_def_default();
    uint64_t kind = random_next(seed) % 64;
    vector from = kind % 2 ? whole_vector(seed, 8) : random_vector(seed, 12);
    vector to = kind % 2 ? whole_vector(seed, 8) : random_vector(seed, 12);
    if (kind % 8 == 1) to = vec(from.x, -from.y, from.z);
    if (kind % 8 == 3) to.y = 0;
    def.origin = vec_add(middle, from);
    def.translation = vec_scale(vec_sub(to, from), kind == 4 ? 0 : kind == 6 ? 1e7 : 1);
    def.radius = kind == 8 ? 0.1 : 0;
    def.only_cover = kind % 5 == 0;
    def.ignore = kind % 3 == 0 ? ignored : 0;
    if (kind % 7 == 0) OK(salvo_layer_mask(host.engine, "world", &def.mask));
    return def;
}

static bool have_same_bits(double a, double b) {
    return a == b && !signbit(a) == !signbit(b);
}

static bool are_same_vectors(vector a, vector b) {
    return have_same_bits(a.x, b.x) && have_same_bits(a.y, b.y) && have_same_bits(a.z, b.z);
}

static bool are_same_hits(const salvo_hit *a, const salvo_hit *b) {
    return are_same_vectors(a->point, b->point) && are_same_vectors(a->normal, b->normal) &&
           have_same_bits(a->fraction, b->fraction) && a->body == b->body && a->part == b->part &&
           a->material == b->material && a->is_target == b->is_target &&
           a->started_inside == b->started_inside && a->has_triangle == b->has_triangle &&
           a->triangle == b->triangle;
}

static void compare_rays(uint64_t *seed, vector middle, salvo_id ignored) {
    static salvo_sweep_def defs[RAYS];
    static salvo_hit copies[RAYS];
    const salvo_hit *hits[RAYS];
    for (size_t i = 0; i < RAYS; i++)
        defs[i] = random_ray(seed, middle, ignored);
    OK(salvo_world_sweep_many(host.world, defs, RAYS, hits));
    size_t misses = 0;
    for (size_t i = 0; i < RAYS; i++) {
        copies[i] = hits[i] ? *hits[i] : (salvo_hit){0};
        misses += !hits[i];
    }
    ck_assert(misses > 0 && misses < RAYS * 9 / 10);
    for (size_t i = 0; i < RAYS; i++) {
        const salvo_hit *hit;
        OK(salvo_world_sweep(host.world, &defs[i], &hit));
        REQUIRE(are_same_hits(hit ? hit : &(salvo_hit){0}, &copies[i]), "ray %zu has another hit", i);
    }
}

START_TEST(rays_together_hit_as_they_do_singly) {
    uint64_t seed = 1 + (uint64_t)_i;
    enum mesh_style style = (enum mesh_style)(_i % STYLE_COUNT);
    vector middle = whole_vector(&seed, _i % 4 == 3 ? 1e6 : 0);
    /* Two in one place tie everywhere. */
    salvo_id level = add_body(&seed, make_grid(seed, style, _i % 2), middle, false);
    add_body(&seed, make_grid(seed, style, _i % 2), middle, _i % 5 == 0);
    compare_rays(&seed, middle, level);

    add_body(&seed, shape_retain(kept_plane(vec(0, 1, 0))), vec_add(middle, vec(0, -9, 0)), false);
    salvo_zone_def zone = salvo_zone_def_default();
    zone.shape = kept_sphere(5);
    zone.position = middle;
    salvo_id id;
    OK(salvo_zone_add(host.world, NULL, &zone, &id));
    salvo_id figure = add_figures(&seed, middle, 120);
    for (int round = 0; round < 3; round++) {
        host_run(&host, 7, 0.02);
        compare_rays(&seed, middle, figure);
        salvo_body_remove(host.world, figure);
        figure = add_figures(&seed, middle, 10);
        compare_rays(&seed, middle, level);
    }
}
END_TEST

enum {
    HEAPED_BOXES = 50000
};

static void note_finds(void *context, const struct tree_find *finds, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)context)[finds[i].item] |= (uint8_t)(1 << finds[i].ray);
}

/* Each ray is in every box of a tree five deep, which is more than its stack holds. */
START_TEST(rays_reach_every_box_of_a_heap) {
    const struct tree_walker *walker = tree_walker_for(true);
    if (!walker->rays) SKIP_TEST("this processor casts rays one by one");
    static struct box boxes[HEAPED_BOXES];
    static uint8_t visitors[HEAPED_BOXES];
    uint64_t seed = 2;
    for (size_t i = 0; i < HEAPED_BOXES; i++) {
        vector middle = random_vector(&seed, 1);
        boxes[i] = box_around(middle, middle, 3);
    }
    struct tree tree = {0};
    ck_assert(tree_build(test_maker()->allocator, &tree, boxes, HEAPED_BOXES));
    struct tree_ray rays[8];
    for (size_t i = 0; i < 8; i++)
        rays[i] = (struct tree_ray){random_vector(&seed, 1), random_vector(&seed, 5), 0, 1};
    walker->rays(&tree, rays, 8, note_finds, visitors);
    for (size_t i = 0; i < HEAPED_BOXES; i++)
        REQUIRE(visitors[i] == 0xff, "a ray passes box %zu by", i);
    tree_free(test_maker()->allocator, &tree);
}
END_TEST

START_TEST(a_bad_ray_among_many_is_named) {
    salvo_sweep_def defs[100];
    const salvo_hit *hits[100];
    for (size_t i = 0; i < 100; i++)
        defs[i] = salvo_sweep_def_default();
    defs[80].translation.z = INFINITY;
    ASSERT_FAILS(&host, salvo_world_sweep_many(host.world, defs, 100, hits), SALVO_ERROR_ARGUMENT,
                 "defs[80]: translation");
}
END_TEST

START_TEST(a_lean_mesh_is_the_same_mesh) {
    uint64_t seed = 3;
    salvo_shape *packed = make_grid(seed, (enum mesh_style)_i, false),
                *lean = make_grid(seed, (enum mesh_style)_i, true);
    ck_assert(lean->as.mesh->triangles.indices && lean->as.mesh->tree.packets.count == 0);
    ck_assert((lean->as.mesh->tree.frames.count > 0) == (_i == PLANKS));
    ck_assert(shape_hash(lean, test_maker()->names) == shape_hash(packed, test_maker()->names));
    size_t count;
    const float *expected = shape_triangles(packed, &count), *drawn = shape_triangles(lean, &count);
    ck_assert_uint_eq(count, GRID_TRIANGLES);
    ck_assert_mem_eq(drawn, expected, count * 9 * sizeof(float));

    struct motion still = standing_at(vec_zero());
    for (int shot = 0; shot < 200; shot++) {
        struct arc arc = {vec_from_floats(expected + 3 * (random_next(&seed) % (3 * count))),
                          random_vector(&seed, 10), random_vector(&seed, shot % 3 ? 0 : 10)};
        struct probe probe = {arc_from(&arc, -0.5), shot % 4 ? 0 : 0.05, .walker = reference_walker()};
        struct contact wanted, got;
        REQUIRE(sweep_first_contact(&probe, packed, &still, 1, 1, &wanted), "shot %d misses its mark", shot);
        probe.walker = shot % 5 == 0 ? &tree_walker_plain : tree_walker_for(shot % 5 > 2);
        REQUIRE(sweep_first_contact(&probe, lean, &still, 1, 1, &got) &&
                    contacts_are_identical(&got, &wanted),
                "shot %d has another hit", shot);
    }
    shape_release(packed);
    shape_release(lean);
}
END_TEST

static long allocations_left, bytes_held;

static void *resize_for_a_while(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    if (new_size > old_size && allocations_left-- == 0) return NULL;
    bytes_held += (long)new_size - (long)old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

START_TEST(a_lean_mesh_survives_any_lack_of_memory) {
    uint64_t seed = 5;
    struct mesh_source source = draw_grid(&seed, PLANKS);
    struct shape_maker maker = *test_maker();
    maker.allocator = &(salvo_allocator){resize_for_a_while, NULL};
    bool is_drawn = false;
    for (long allowed = 0; !is_drawn; allowed++) {
        allocations_left = allowed;
        salvo_shape *shape = NULL;
        salvo_status status = shape_mesh_kept_as(&maker, &source, true, &shape);
        ck_assert(status == SALVO_OK || status == SALVO_ERROR_MEMORY);
        size_t count = 0;
        is_drawn = status == SALVO_OK && shape_triangles(shape, &count);
        ck_assert_uint_eq(count, is_drawn ? GRID_TRIANGLES : 0);
        shape_release(shape);
        ck_assert_int_eq(bytes_held, 0);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("many rays");
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, rays_together_hit_as_they_do_singly, 0, 12);
    tcase_add_test(tests, rays_reach_every_box_of_a_heap);
    tcase_add_test(tests, a_bad_ray_among_many_is_named);
    tcase_add_loop_test(tests, a_lean_mesh_is_the_same_mesh, 0, STYLE_COUNT);
    tcase_add_test(tests, a_lean_mesh_survives_any_lack_of_memory);
    suite_add_tcase(suite, tests);
    return suite;
}
