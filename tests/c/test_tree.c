#include "base/random.h"
#include "figure.h"
#include "geometry/bvh/tree_packet.h"
#include "geometry/shapes/mesh.h"
#include "suite.h"

enum {
    MOST_ITEMS = 3000
};

struct record {
    unsigned char visits[MOST_ITEMS];
    size_t total;
    double limit;
};

static double note_visit(void *context, uint32_t item) {
    struct record *record = context;
    record->visits[item]++;
    record->total++;
    return record->limit;
}

static double box_distance(const struct box *box, vector point) {
    return vec_distance(point,
                        vec_max(vec_from_floats(box->low), vec_min(point, vec_from_floats(box->high))));
}

/* Some are flat, and some are points. */
static void scatter(uint64_t *seed, vector center, struct box *boxes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        vector low = vec_add(center, random_vector(seed, 20)),
               size = vec_max(random_vector(seed, 4), vec_zero());
        vec_to_floats(low, boxes[i].low);
        vec_to_floats(vec_add(low, size), boxes[i].high);
    }
}

/* The arc touches a corner of one box, and no more, at the time that the walk is limited to. */
static size_t check_walks(uint64_t *seed, const struct tree_walker *walker, const struct tree *tree,
                          const struct box *boxes) {
    size_t target = random_next(seed) % tree->item_count;
    if (boxes[target].low[0] > boxes[target].high[0]) return 0;
    double radius = random_next(seed) % 2 ? random_between(seed, 0, 1) : 0,
           duration = random_between(seed, 0, 1);
    double time = duration * clamp(random_between(seed, -0.2, 1.2), 0, 1);
    struct arc arc = {.position = vec_add(vec_from_floats(boxes[target].high), vec(radius, 0, 0))};
    arc.velocity = vec_max(random_vector(seed, 30), vec_zero());
    if (random_next(seed) % 2) arc.velocity = vec_scale(arc.velocity, -1);
    if (random_next(seed) % 2) arc.acceleration = random_vector(seed, 30);
    vector point = arc.position;
    arc = arc_from(&arc, -time);
    struct record along = {.limit = time}, near = {.limit = radius};
    walker->along(tree, &arc, duration, radius, note_visit, &along);
    walker->near(tree, point, radius + 1, note_visit, &near);
    REQUIRE(along.visits[target] == 1 && near.visits[target] == 1, "a touched box was left out");
    vector earlier = arc_position(&arc, random_between(seed, 0, time));
    for (size_t i = 0; i < tree->item_count; i++) {
        int most = boxes[i].low[0] <= boxes[i].high[0];
        REQUIRE(along.visits[i] <= most && near.visits[i] <= most, "box %zu was visited too often", i);
        REQUIRE(along.visits[i] || box_distance(&boxes[i], earlier) > radius, "box %zu is on the arc", i);
        REQUIRE(near.visits[i] || box_distance(&boxes[i], point) > radius, "box %zu is near", i);
    }
    return along.total + near.total;
}

START_TEST(walks_reach_every_box_and_prune_most) {
    static const double offsets[] = {0, 1e4, 1e6};
    const struct tree_walker *walker = _i == 2 ? &tree_walker_plain : tree_walker_for(_i);
    const salvo_allocator *allocator = test_maker()->allocator;
    static struct box boxes[MOST_ITEMS];
    struct tree tree = {0};
    uint64_t seed = 1;
    size_t visits = 0, chances = 0;
    for (size_t round = 0; round < 150; round++) {
        size_t count = round < 90 ? round + 1 : 1 + random_next(&seed) % 1000;
        vector center = random_vector(&seed, offsets[round % 3]);
        scatter(&seed, center, boxes, count);
        ck_assert(tree_build(allocator, &tree, boxes, count));
        for (int i = 0; i < 100; i++, chances += 2 * count)
            visits += check_walks(&seed, walker, &tree, boxes);
        scatter(&seed, center, boxes, count);
        for (size_t i = 0; i < count; i += 3)
            boxes[i] = box_empty();
        tree_refit(&tree, boxes);
        for (int i = 0; i < 30; i++)
            check_walks(&seed, walker, &tree, boxes);
    }
    ck_assert_uint_lt(visits, chances / 30);
    tree_free(allocator, &tree);
}
END_TEST

/* From a centimetre to 10 km across, and some as thin as a millionth of that. */
static salvo_shape *make_shards(uint64_t *seed, size_t count, bool is_lean) {
    float vertices[3 * 40][3];
    uint32_t indices[3 * 40];
    vector center = random_vector(seed, pow(10, random_between(seed, 0, 4)));
    for (size_t i = 0; i < 3 * count; i++) {
        vector from = i % 3 ? vec_from_floats(vertices[i - 1]) : center;
        vec_to_floats(vec_add(from, random_vector(seed, pow(10, random_between(seed, -2, 4)))), vertices[i]);
        indices[i] = (uint32_t)i;
    }
    salvo_shape *mesh = NULL;
    struct mesh_source source = {&vertices[0][0], 3 * count, indices, count, NULL};
    ck_assert(shape_mesh_kept_as(test_maker(), &source, is_lean, &mesh) == SALVO_OK);
    return mesh;
}

START_TEST(walks_reach_every_triangle_that_is_just_touched) {
    const struct tree_walker *walker = _i % 3 == 2 ? &tree_walker_plain : tree_walker_for(_i % 3);
    uint64_t seed = 3;
    for (int round = 0; round < 300; round++) {
        salvo_shape *shards = make_shards(&seed, 1 + round % 40, _i / 3);
        const struct mesh *mesh = shards->as.mesh;
        for (size_t shot = 0; shot < 100 && mesh->tree.item_count > 0; shot++) {
            size_t target = shot % mesh->tree.item_count;
            const float *corners = mesh_corner(mesh, target, 0);
            vector from = vec_from_floats(corners + 3 * (shot % 3)),
                   to = vec_from_floats(corners + 3 * ((shot + 1) % 3));
            vector offset = random_vector(&seed, greater(random_between(&seed, -1, 1), 0));
            vector point = vec_add_scaled(vec_add(from, offset), vec_sub(to, from),
                                          greater(random_between(&seed, -1, 1), 0));
            double radius = vec_length(offset), time = clamp(random_between(&seed, -0.2, 1.2), 0, 1);
            struct arc arc = {.position = point, .velocity = vec_sub(to, from)};
            if (shot % 4) arc.velocity = random_vector(&seed, pow(10, random_between(&seed, -3, 4)));
            if (shot % 5) arc.acceleration = random_vector(&seed, pow(10, random_between(&seed, -3, 3)));
            arc = arc_from(&arc, -time);
            struct record along = {.limit = time}, near = {.limit = radius};
            walker->along(&mesh->tree, &arc, 1, radius, note_visit, &along);
            walker->near(&mesh->tree, point, radius, note_visit, &near);
            REQUIRE(along.visits[target] == 1 && near.visits[target] == 1,
                    "shot %zu of round %d passes it by", shot, round);
        }
        shape_release(shards);
    }
}
END_TEST

static int depth_below(const struct tree *tree, uint32_t child) {
    if (child & TREE_ITEM_BIT) return 0;
    int deepest = 0;
    for (int slot = 0; slot < TREE_WIDTH; slot++) {
        int depth = depth_below(tree, tree->nodes.items[child].children[slot]);
        if (depth > deepest) deepest = depth;
    }
    return deepest + 1;
}

/* All in one place, each far larger than the last, or in distant pairs. */
START_TEST(awkward_boxes_give_a_sound_tree) {
    static struct box boxes[MOST_ITEMS];
    for (int i = 0; i < MOST_ITEMS; i++) {
        float size = _i == 0 ? 1 : ldexpf(1, _i == 1 ? i % 170 - 140 : i / 2 % 30);
        boxes[i] = (struct box){{size, 0, 0}, {size * 1.5F, size, _i == 2 ? 0 : size}};
    }
    struct tree tree = {0};
    ck_assert(tree_build(test_maker()->allocator, &tree, boxes, MOST_ITEMS));
    ck_assert_int_le(depth_below(&tree, 0), TREE_MAX_DEPTH);
    ck_assert_uint_le(tree.nodes.count, tree.nodes.capacity);
    struct record record = {.limit = INFINITY};
    tree_walker_for(true)->near(&tree, vec_zero(), INFINITY, note_visit, &record);
    tree_walker_for(true)->along(&tree, &(struct arc){.velocity = {1e9, 0, 0}}, 1e300, 0, note_visit,
                                 &record);
    for (int i = 0; i < MOST_ITEMS; i++)
        REQUIRE(record.visits[i] == 2, "box %d was visited %d times", i, record.visits[i]);

    record = (struct record){.limit = -1};
    tree_walker_for(true)->near(&tree, vec_zero(), INFINITY, note_visit, &record);
    ck_assert_uint_eq(record.total, 1);
    tree_free(test_maker()->allocator, &tree);
}
END_TEST

static void *refuse(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context, (void)block, (void)old_size, (void)new_size;
    return NULL;
}

START_TEST(rebuilding_allocates_only_to_grow) {
    static struct box boxes[1000];
    salvo_allocator refusing = {refuse, NULL};
    struct tree tree = {0};
    uint64_t seed = 2;
    ck_assert(tree_build(test_maker()->allocator, &tree, boxes, 500));
    scatter(&seed, vec_zero(), boxes, 1000);
    ck_assert(tree_build(&refusing, &tree, boxes, 500));
    ck_assert(!tree_build(&refusing, &tree, boxes, 1000));
    struct record record = {.limit = INFINITY};
    tree_walker_for(false)->near(&tree, vec_zero(), INFINITY, note_visit, &record);
    ck_assert_uint_eq(record.total, 0);
    tree_free(test_maker()->allocator, &tree);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("tree");
    TCase *tests = tcase_create("tree");
    tcase_add_loop_test(tests, walks_reach_every_box_and_prune_most, 0, 3);
    tcase_add_loop_test(tests, walks_reach_every_triangle_that_is_just_touched, 0, 6);
    tcase_add_loop_test(tests, awkward_boxes_give_a_sound_tree, 0, 3);
    tcase_add_test(tests, rebuilding_allocates_only_to_grow);
    suite_add_tcase(suite, tests);
    return suite;
}
