/* Shapes written to an archive and read back. */
#include "base/random.h"
#include "figure.h"
#include "geometry/shapes/heightfield.h"
#include "geometry/shapes/polyhedron.h"
#include "geometry/shapes/shape_archive.h"
#include "suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Another process: its own names, and an allocator that counts and can refuse. */
static struct {
    size_t bytes, peak;
    long allocations_left; /* Negative for no end. */
    struct names names;
    struct error error;
} other;

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    if (new_size > 0 && other.allocations_left-- == 0) return NULL;
    other.bytes += new_size - old_size;
    if (other.bytes > other.peak) other.peak = other.bytes;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static const salvo_allocator counting = {resize, NULL};
static const struct known_shapes none = {0};

/* Its names get other numbers than the writer's. */
static void open_other(void) {
    other.allocations_left = -1;
    name_id name;
    for (const char *text = "unrelated"; *text; text++)
        ck_assert(names_intern(&counting, &other.names, text, &name));
}

static void close_other(void) {
    names_free(&counting, &other.names);
    ck_assert_uint_eq(other.bytes, 0);
}

static struct archive written_with(struct names *names, const salvo_shape *shape, struct known_shapes known) {
    struct archive archive = {.mode = ARCHIVE_WRITE,
                              .allocator = test_maker()->allocator,
                              .names = names,
                              .error = test_maker()->error};
    shape_write(&archive, shape, known);
    ck_assert(archive_is_ok(&archive));
    return archive;
}

static struct archive written(const salvo_shape *shape, struct known_shapes known) {
    return written_with(test_maker()->names, shape, known);
}

static salvo_status read_within(const uint8_t *bytes, size_t size, struct known_shapes known, size_t memory,
                                salvo_shape **shape) {
    struct archive archive = {.mode = ARCHIVE_READ,
                              .allocator = &counting,
                              .names = &other.names,
                              .error = &other.error,
                              .next = bytes,
                              .end = bytes + size,
                              .memory_left = memory};
    *shape = shape_read(&archive, known);
    REQUIRE((*shape != NULL) == archive_is_ok(&archive), "the shape and the status disagree");
    return archive.status;
}

static salvo_status read_back(const struct archive *from, struct known_shapes known, salvo_shape **shape) {
    return read_within(from->written.items, from->written.count, known, (size_t)64 << 20, shape);
}

static salvo_shape *copy_of(const salvo_shape *shape) {
    struct archive archive = written(shape, none);
    salvo_shape *copy = NULL;
    ck_assert_msg(read_back(&archive, none, &copy) == SALVO_OK, "%s", other.error.message);
    archive_free(&archive);
    return copy;
}

static bool same_name(name_id ours, name_id theirs) {
    return ours && theirs
               ? strcmp(names_text(test_maker()->names, ours), names_text(&other.names, theirs)) == 0
               : ours == theirs;
}

/* Returns whether they are hit. */
static bool compare_sweep(const struct probe *probe, const struct motion *motion, const salvo_shape *shape,
                          const salvo_shape *copy) {
    struct contact a = {0}, b = {0};
    bool hits = sweep_first_contact(probe, shape, motion, 1, 1, &a);
    REQUIRE(hits == sweep_first_contact(probe, copy, motion, 1, 1, &b), "only one is hit");
    if (!hits) return false;
    REQUIRE(a.triangle == b.triangle && a.given_part == b.given_part, "the numbers differ");
    REQUIRE(same_name(a.part, b.part) && same_name(a.material, b.material), "the names differ");
    b.part = a.part;
    b.material = a.material;
    REQUIRE(contacts_are_identical(&a, &b), "the contacts differ");
    return true;
}

static struct probe random_probe(uint64_t *seed) {
    vector from = vec_scale(vec_unit_or(random_vector(seed, 1), vec(0, 1, 0)), 5);
    return (struct probe){.arc = {from, vec_scale(vec_sub(random_vector(seed, 0.7), from), 2), vec_zero()},
                          .radius = random_next(seed) % 2 ? 0.3 : 0,
                          .rotation = quat_identity(),
                          .walker = tree_walker_for(false)};
}

/* A square of side x side cells, laid `layers` times over with materials that alternate, so that every hit is
 * a tie. It ends with a triangle that has no area. */
static const salvo_shape *kept_floor(int side, int layers) {
    static char text[1 << 18];
    char *end = text;
    for (int i = 0; i < (side + 1) * (side + 1); i++)
        end += sprintf(end, "v %d 0 %d\n", i % (side + 1), i / (side + 1));
    for (int i = 0; i < layers * side * side; i++) {
        int cell = i % (side * side), corner = 1 + cell + cell / side;
        if (layers > 1) end += sprintf(end, "usemtl m%d\n", i % 7);
        end += sprintf(end, "f %d %d %d %d\n", corner, corner + 1, corner + side + 2, corner + side + 1);
    }
    sprintf(end, "f 1 2 3\n");
    return kept_obj(text);
}

static const salvo_shape *kept_house(const salvo_shape *floor) {
    uint64_t seed = 3;
    salvo_compound_part inner[] = {{kept_plane(vec(1, 2, 3)), {0, -9, 0}, random_rotation(&seed), NULL},
                                   {floor, {1, 0, 0}, random_rotation(&seed), "floor"},
                                   {kept_box(vec(1, 2, 3)), {0, 1, 0}, random_rotation(&seed), NULL}};
    salvo_compound_part outer[] = {
        {kept_compound(inner, 3), {0, 0, 1}, random_rotation(&seed), "room"},
        {kept_capsule(vec(0, 0, 0), vec(0, 1, 0), 0.1), {2, 0, 0}, {0, 0, 0, 1}, "post"},
        {kept_sphere(0.4), {0, 2, 0}, {0, 0, 0, 1}, ""},
        {floor, {0, 3, 0}, {0, 0, 0, 1}, "roof"}};
    return kept_compound(outer, 4);
}

/* A heightfield of more than one run of heights, a hull, and a nest so deep that it is flattened. */
static const salvo_shape *kept_hillside(size_t columns) {
    uint64_t seed = 8;
    float heights[4 * 300];
    uint8_t cells[3 * 300];
    vector points[9];
    for (size_t i = 0; i < 4 * columns; i++)
        heights[i] = (float)random_between(&seed, -1, 0);
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        cells[i] = i % 5 == 4 ? SALVO_HOLE : i % 3;
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = random_vector(&seed, 0.5);
    salvo_heightfield_def def = {0, heights, columns, 4, 0.7, cells, (const char *[]){"sand", "clay"}, 2};
    salvo_shape *field, *hull;
    ck_assert(shape_heightfield(test_maker(), &def, &field) == SALVO_OK);
    ck_assert(shape_hull(test_maker(), points, COUNT_OF(points), &hull) == SALVO_OK);
    const salvo_shape *nest = hull;
    for (int depth = 0; depth < 3; depth++)
        nest = kept_compound(&(salvo_compound_part){.shape = nest, .position.x = 0.1}, 1);
    const salvo_shape *whole =
        kept_compound((salvo_compound_part[]){{.shape = field, .position = {-1, 0, -1}}, {.shape = nest}}, 2);
    shape_release(field);
    shape_release(hull);
    return whole;
}

START_TEST(hulls_and_heightfields_sweep_and_hash_the_same) {
    uint64_t seed = 4;
    const salvo_shape *hillside = kept_hillside(300);
    salvo_shape *copy = copy_of(hillside);
    ck_assert(shape_hash(copy, &other.names) == shape_hash(hillside, test_maker()->names));
    ck_assert(shape_hash(copy, &other.names) != shape_hash(kept_hillside(299), test_maker()->names));
    struct motion still = standing_at(vec_zero());
    int hits = 0;
    for (int i = 0; i < 400; i++) {
        struct probe probe = random_probe(&seed);
        hits += compare_sweep(&probe, &still, hillside, copy);
    }
    ck_assert_int_gt(hits, 200);
    shape_release(copy);
}
END_TEST

START_TEST(random_shapes_sweep_and_hash_the_same) {
    uint64_t seed = 11 + (uint64_t)_i;
    int hits = 0;
    for (int round = 0; round < 40; round++) {
        struct figure figure;
        random_figure(&seed, (enum shape_kind)_i, 1, false, &figure);
        salvo_shape *copy = copy_of(figure.shape);
        ck_assert(shape_hash(copy, &other.names) == shape_hash(figure.shape, test_maker()->names));
        ck_assert(copy->reach == figure.shape->reach && copy->is_thin == figure.shape->is_thin &&
                  copy->can_fly == figure.shape->can_fly);
        for (int i = 0; i < 20; i++) {
            struct probe probe = random_probe(&seed);
            struct motion motion = random_motion(&seed, vec_zero(), false);
            hits += compare_sweep(&probe, &motion, figure.shape, copy);
        }
        shape_release(copy);
        shape_release(figure.shape);
    }
    ck_assert_int_gt(hits, 40);
}
END_TEST

START_TEST(ties_between_triangles_last_through_two_generations) {
    const salvo_shape *floor = kept_floor(12, 3);
    salvo_shape *child = copy_of(floor), *grandchild = NULL;
    struct archive first = written(floor, none), second = written_with(&other.names, child, none);
    ck_assert_uint_eq(first.written.count, second.written.count);
    ck_assert_mem_eq(first.written.items, second.written.items, first.written.count);
    ck_assert(read_back(&second, none, &grandchild) == SALVO_OK);
    ck_assert(shape_hash(grandchild, &other.names) == shape_hash(floor, test_maker()->names));
    struct motion still = standing_at(vec_zero());
    for (int x = 0; x <= 24; x++)
        for (int z = 0; z <= 24; z++) {
            struct probe probe = {.arc = {{x / 2.0, 1, z / 2.0}, {0, -2, 0}, {0, 0, 0}},
                                  .walker = tree_walker_for(false)};
            ck_assert(compare_sweep(&probe, &still, floor, child) &&
                      compare_sweep(&probe, &still, floor, grandchild));
        }
    shape_release(child);
    shape_release(grandchild);
    archive_free(&first);
    archive_free(&second);
}
END_TEST

START_TEST(nested_parts_keep_their_names_and_poses) {
    const salvo_shape *house = kept_house(kept_floor(3, 2));
    salvo_shape *copy = copy_of(house);
    ck_assert_uint_eq(copy->as.compound->parts.count, 6);
    for (size_t i = 0; i < 6; i++) {
        const struct compound_part *a = &house->as.compound->parts.items[i],
                                   *b = &copy->as.compound->parts.items[i];
        ck_assert(same_name(a->name, b->name));
        ck_assert_mem_eq(&a->pose, &b->pose, sizeof a->pose);
    }
    ck_assert_uint_eq(copy->as.compound->given.count, 4);
    ck_assert_uint_eq(copy->as.compound->given.items[0].shape->as.compound->given.count, 3);
    /* The room's plane comes last. */
    for (size_t i = 0; i < 6; i++)
        ck_assert_uint_eq(copy->as.compound->parts.items[i].given_part, ((uint32_t[]){1, 1, 2, 3, 4, 1})[i]);
    ck_assert_ptr_eq(copy->as.compound->parts.items[0].shape, copy->as.compound->parts.items[4].shape);
    shape_release(copy);
}
END_TEST

START_TEST(shapes_that_differ_have_different_hashes) {
    const salvo_shape *ball = kept_sphere(1);
    const salvo_shape *shapes[] = {ball,
                                   kept_sphere(2),
                                   kept_box(vec(1, 2, 3)),
                                   kept_box(vec(2, 1, 3)),
                                   kept_plane(vec(0, 1, 0)),
                                   kept_capsule(vec_zero(), vec_zero(), 1),
                                   kept_obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
                                   kept_obj("v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n"),
                                   kept_obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl wood\nf 1 2 3\n"),
                                   kept_obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl iron\nf 1 2 3\n"),
                                   kept_compound(&(salvo_compound_part){.shape = ball}, 1),
                                   kept_compound(&(salvo_compound_part){.shape = kept_sphere(2)}, 1),
                                   kept_compound(&(salvo_compound_part){.shape = ball, .name = "head"}, 1),
                                   kept_compound(&(salvo_compound_part){.shape = ball, .position.x = 1}, 1),
                                   kept_compound(&(salvo_compound_part){.shape = ball, .rotation.x = 1}, 1)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (size_t j = 0; j < i; j++)
            ck_assert(shape_hash(shapes[i], test_maker()->names) !=
                      shape_hash(shapes[j], test_maker()->names));
}
END_TEST

START_TEST(a_grid_takes_half_a_vertex_and_three_short_indices_a_triangle) {
    struct archive archive = written(kept_floor(40, 1), none);
    ck_assert_uint_lt(archive.written.count, 41 * 41 * 12 + (2 * 40 * 40 + 1) * 3 * 2);
    archive_free(&archive);
}
END_TEST

START_TEST(a_known_shape_is_stored_as_its_hash) {
    const salvo_shape *floor = kept_floor(20, 1), *house = kept_house(floor);
    const salvo_shape *street = kept_compound(&(salvo_compound_part){.shape = house, .position.x = 5}, 1);
    const salvo_shape *saved[] = {floor, house, house, street}, *known[] = {floor, floor, house, house};
    const char *missing = _i >= 2 ? "a compound of 6 parts" : "a mesh of 801 triangles";
    struct archive archive = written(saved[_i], (struct known_shapes){&known[_i], 1});
    ck_assert_uint_lt(archive.written.count, 801);

    salvo_shape *theirs = copy_of(known[_i]), *copy = NULL;
    const salvo_shape *given[] = {kept_sphere(7), theirs};
    ck_assert(read_back(&archive, (struct known_shapes){given, 1}, &copy) == SALVO_ERROR_FILE);
    ck_assert_msg(strstr(other.error.message, missing), "%s", other.error.message);
    ck_assert(read_back(&archive, (struct known_shapes){given, 2}, &copy) == SALVO_OK);
    ck_assert(shape_hash(copy, &other.names) == shape_hash(saved[_i], test_maker()->names));
    ck_assert((copy == theirs) == (saved[_i] == known[_i]));
    shape_release(theirs);
    shape_release(copy);
    archive_free(&archive);
}
END_TEST

START_TEST(a_type_from_a_later_release_is_named) {
    salvo_shape *shape = NULL;
    ck_assert(read_within((const uint8_t *)"\5torus\0", 7, none, 1000, &shape) == SALVO_ERROR_FILE);
    ck_assert_ptr_nonnull(strstr(other.error.message, "\"torus\""));
}
END_TEST

START_TEST(compounds_nested_too_deeply_are_refused) {
    /* One part at the origin, with the rotation (0, 0, 0, 1), no name, no material and a new shape. */
    static const char level[] = "\10compound\0\1"
                                "\0\0\0"
                                "\0\0\0\2\x3f\xf0"
                                "\0\0\0";
    static uint8_t bytes[100000 * (sizeof level - 1)];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)level[i % (sizeof level - 1)];
    bytes[2 * (sizeof level - 1) - 1] = 1;
    salvo_shape *shape = NULL;
    ck_assert(read_within(bytes, sizeof bytes, none, (size_t)1 << 30, &shape) == SALVO_ERROR_FILE);
    ck_assert_ptr_nonnull(strstr(other.error.message, "nested too deeply"));
}
END_TEST

START_TEST(reading_stays_within_its_memory) {
    struct archive archive = written(kept_house(kept_floor(20, 1)), none);
    salvo_shape *shape = NULL;
    size_t limit = 0;
    /* The first reading interns the names, which last. */
    ck_assert(read_back(&archive, none, &shape) == SALVO_OK);
    shape_release(shape);
    for (shape = NULL; !shape; limit += 997) {
        size_t before = other.peak = other.bytes;
        salvo_status status = read_within(archive.written.items, archive.written.count, none, limit, &shape);
        ck_assert(status == SALVO_OK || status == SALVO_ERROR_LIMIT);
        ck_assert_uint_le(other.peak - before, limit);
    }
    ck_assert_uint_gt(limit, 801 * 36);
    shape_release(shape);
    archive_free(&archive);
}
END_TEST

START_TEST(any_allocation_can_fail) {
    const salvo_shape *house = _i < 2 ? kept_house(kept_floor(6, 2)) : kept_hillside(5);
    struct archive whole = written(house, none);
    long failures = 0;
    for (salvo_status status = SALVO_ERROR_MEMORY; status != SALVO_OK; failures++) {
        other.allocations_left = failures;
        struct archive archive = {.mode = ARCHIVE_WRITE,
                                  .allocator = &counting,
                                  .names = test_maker()->names,
                                  .error = &other.error};
        salvo_shape *shape = NULL;
        if (_i % 2 == 0) shape_write(&archive, house, none);
        status = _i % 2 == 0 ? archive.status : read_back(&whole, none, &shape);
        ck_assert_int_eq(status, other.allocations_left < 0 ? SALVO_ERROR_MEMORY : SALVO_OK);
        shape_release(shape);
        archive_free(&archive);
        names_free(&counting, &other.names);
        other.names = (struct names){0};
        ck_assert_uint_eq(other.bytes, 0);
    }
    ck_assert_int_gt(failures, 2);
    archive_free(&whole);
}
END_TEST

START_TEST(damaged_bytes_give_an_error_or_a_shape_that_works) {
    const salvo_shape *floor = kept_floor(3, 2), *known[] = {kept_sphere(0.4)};
    const salvo_shape *shapes[] = {floor, kept_house(floor), kept_hillside(5)};
    struct archive archive = written(shapes[_i], (struct known_shapes){known, 1});
    size_t size = archive.written.count;
    salvo_shape *shape = NULL;
    for (size_t length = 0; length < size; length++)
        REQUIRE(read_within(archive.written.items, length, (struct known_shapes){known, 1}, 1 << 20,
                            &shape) == SALVO_ERROR_FILE,
                "%zu bytes were enough", length);
    uint8_t *bytes = size > 0 ? malloc(size) : NULL;
    if (!bytes) abort();
    uint64_t seed = 77;
    int opened = 0, rounds = 6000;
    for (int round = 0; round < rounds; round++) {
        memcpy(bytes, archive.written.items, size);
        for (int i = 0; i <= round % 3; i++)
            bytes[random_next(&seed) % size] ^=
                (uint8_t)(round % 2 ? random_next(&seed) : 1U << random_next(&seed) % 8);
        salvo_status status = read_within(bytes, size, (struct known_shapes){known, 1}, 1 << 20, &shape);
        REQUIRE(status == SALVO_OK || status == SALVO_ERROR_FILE, "%s", other.error.message);
        if (!shape) continue;
        opened++;
        struct probe probe = random_probe(&seed);
        struct motion still = standing_at(vec_zero());
        struct contact contact;
        if (sweep_first_contact(&probe, shape, &still, 1, 1, &contact))
            REQUIRE(contact.time >= 0 && contact.time <= 1 && isfinite(vec_length(contact.point)), "round %d",
                    round);
        shape_release(shape);
    }
    ck_assert(opened > 100 && opened < rounds - 100);
    free(bytes);
    archive_free(&archive);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("shape_archive");
    TCase *tests = tcase_create("shape_archive");
    tcase_add_checked_fixture(tests, open_other, close_other);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, random_shapes_sweep_and_hash_the_same, SHAPE_SPHERE, SHAPE_COMPOUND + 1);
    tcase_add_test(tests, hulls_and_heightfields_sweep_and_hash_the_same);
    tcase_add_test(tests, ties_between_triangles_last_through_two_generations);
    tcase_add_test(tests, nested_parts_keep_their_names_and_poses);
    tcase_add_test(tests, shapes_that_differ_have_different_hashes);
    tcase_add_test(tests, a_grid_takes_half_a_vertex_and_three_short_indices_a_triangle);
    tcase_add_loop_test(tests, a_known_shape_is_stored_as_its_hash, 0, 4);
    tcase_add_test(tests, a_type_from_a_later_release_is_named);
    tcase_add_test(tests, compounds_nested_too_deeply_are_refused);
    tcase_add_test(tests, reading_stays_within_its_memory);
    tcase_add_loop_test(tests, any_allocation_can_fail, 0, 4);
    tcase_add_loop_test(tests, damaged_bytes_give_an_error_or_a_shape_that_works, 0, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
