/* Meshes of long, thin triangles, whose trees have turned boxes. */
#include "base/random.h"
#include "figure.h"
#include "geometry/bvh/tree_packet.h"
#include "reference_walker.h"
#include "suite.h"

#include <stdlib.h>

enum pattern {
    PLANKS,
    LATTICE,
    FAN,
    BUNDLE,
    PLANKS_AND_RUBBLE,
    PATTERN_COUNT
};

static void draw_sliver(uint64_t *seed, enum pattern pattern, size_t index, size_t count, vector corners[3]) {
    double width = 100.0 / (double)count, place = width * (double)index - 50;
    double side = pattern == LATTICE && index % 2 ? -1 : 1;
    corners[0] = vec(place - 50, 0, side * (-place - 50));
    corners[1] = vec(place + 50, 0, side * (-place + 50));
    corners[2] = vec_add(corners[1], vec(width, 0, -side * width));
    if (pattern == FAN) {
        corners[0] = vec_zero();
        corners[1] = vec(70 * cos(place / 16), 0, 70 * sin(place / 16));
        corners[2] = vec(70 * cos((place + width) / 16), 0, 70 * sin((place + width) / 16));
    } else if (pattern == BUNDLE) {
        corners[0] = vec_add(random_vector(seed, 10), vec(-50, -50, -50));
        corners[1] = vec_add(corners[0], vec(100, 100, 100));
        corners[2] = vec_add(corners[1], random_vector(seed, 0.05));
    } else if (pattern == PLANKS_AND_RUBBLE && index % 3 == 0) {
        corners[0] = random_vector(seed, 50);
        corners[1] = vec_add(corners[0], random_vector(seed, 1));
        corners[2] = vec_add(corners[0], random_vector(seed, 1));
    }
}

static salvo_shape *make_slivers(uint64_t *seed, enum pattern pattern, size_t count,
                                 const struct pose *pose) {
    float *vertices = calloc(9 * count, sizeof *vertices);
    uint32_t *indices = calloc(3 * count, sizeof *indices);
    if (!vertices || !indices) abort();
    for (size_t i = 0; i < count; i++) {
        vector corners[3];
        draw_sliver(seed, pattern, i, count, corners);
        for (size_t corner = 3 * i; corner < 3 * i + 3; corner++) {
            vec_to_floats(pose_to_world(pose, corners[corner % 3]), vertices + 3 * corner);
            indices[corner] = (uint32_t)corner;
        }
    }
    salvo_shape *mesh = NULL;
    ck_assert(shape_mesh(test_maker(), vertices, 3 * count, indices, count, &mesh) == SALVO_OK);
    free(vertices);
    free(indices);
    return mesh;
}

static vector point_on_an_edge(uint64_t *seed, const struct mesh *mesh) {
    const float *corners = mesh_corner(mesh, random_next(seed) % mesh->tree.item_count, 0);
    size_t edge = random_next(seed) % 3;
    vector from = vec_from_floats(corners + 3 * edge), to = vec_from_floats(corners + 3 * ((edge + 1) % 3));
    return vec_add_scaled(from, vec_sub(to, from), greater(random_between(seed, -0.2, 1), 0));
}

START_TEST(hits_are_those_of_trying_every_triangle) {
    uint64_t seed = 5 + (uint64_t)_i;
    struct pose pose = {random_vector(&seed, _i % 2 ? 3000 : 0), quat_from_turn(random_vector(&seed, 0.2))};
    salvo_shape *slivers = make_slivers(&seed, (enum pattern)(_i / 2), 2000, &pose);
    ck_assert_uint_gt(slivers->as.mesh->tree.frames.count, 0);
    struct motion still = {.rotation = quat_identity()};
    struct pose origin = {.rotation = quat_identity()};
    for (int shot = 0; shot < 300; shot++) {
        struct arc arc = {point_on_an_edge(&seed, slivers->as.mesh), random_vector(&seed, 40),
                          random_vector(&seed, shot % 3 ? 10 : 0)};
        struct probe probe = {arc_from(&arc, -0.5), shot % 4 ? 0 : 0.05, .walker = reference_walker()};
        struct contact wanted, got;
        REQUIRE(sweep_first_contact(&probe, slivers, &still, 1, 1, &wanted), "shot %d misses its mark", shot);
        vector nearest = shape_closest_point(probe.walker, slivers, &origin, probe.arc.position);
        for (int use_avx2 = 0; use_avx2 < 2; use_avx2++) {
            probe.walker = tree_walker_for(use_avx2);
            REQUIRE(sweep_first_contact(&probe, slivers, &still, 1, 1, &got) && got.time == wanted.time &&
                        vec_equal(got.point, wanted.point) && vec_equal(got.normal, wanted.normal),
                    "shot %d has another hit", shot);
            REQUIRE(
                vec_equal(shape_closest_point(probe.walker, slivers, &origin, probe.arc.position), nearest),
                "shot %d has another nearest point", shot);
        }
    }
    shape_release(slivers);
}
END_TEST

/* How many leaves have a box that holds the point. */
static size_t leaves_around(const struct tree *tree, uint32_t child, vector point) {
    if (child & TREE_ITEM_BIT) return 1;
    const struct tree_node *node = &tree->nodes.items[child];
    float local[3];
    vec_to_floats(tree->frames.count > 0 ? quat_rotate(tree->frames.items[child], point) : point, local);
    size_t count = 0;
    for (int slot = 0; slot < TREE_WIDTH; slot++) {
        bool holds = true;
        for (int axis = 0; axis < 3; axis++)
            holds = holds && node->bounds[axis][slot] <= local[axis] &&
                    local[axis] <= node->bounds[3 + axis][slot];
        if (holds) count += leaves_around(tree, node->children[slot], point);
    }
    return count;
}

/* With axis-aligned boxes, a point on the planks is inside those of most of the 2,500 leaves. */
START_TEST(few_boxes_overlap) {
    uint64_t seed = 7;
    salvo_shape *slivers =
        make_slivers(&seed, (enum pattern)_i, 20000, &(struct pose){.rotation = quat_identity()});
    const struct mesh *mesh = slivers->as.mesh;
    size_t total = 0, points = 200;
    for (size_t i = 0; i < points; i++) {
        /* Every triangle of a fan is at its hub, so no tree could help there. */
        vector point = point_on_an_edge(&seed, mesh);
        while (vec_length(point) < 5)
            point = point_on_an_edge(&seed, mesh);
        total += leaves_around(&mesh->tree, 0, point);
    }
    ck_assert_uint_ge(total, points);
    ck_assert_uint_le(total, 10 * points);
    shape_release(slivers);
}
END_TEST

START_TEST(planks_along_an_axis_keep_plain_boxes) {
    uint64_t seed = 9;
    struct pose straightened = {.rotation = quat_axis_angle(vec(0, 1, 0), atan(1))};
    salvo_shape *slivers = make_slivers(&seed, PLANKS, 2000, &straightened);
    ck_assert_uint_eq(slivers->as.mesh->tree.frames.count, 0);
    shape_release(slivers);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("slivers");
    TCase *tests = tcase_create("slivers");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, hits_are_those_of_trying_every_triangle, 0, 2 * PATTERN_COUNT);
    tcase_add_loop_test(tests, few_boxes_overlap, 0, PATTERN_COUNT);
    tcase_add_test(tests, planks_along_an_axis_keep_plain_boxes);
    suite_add_tcase(suite, tests);
    return suite;
}
