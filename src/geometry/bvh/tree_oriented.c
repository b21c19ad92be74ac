#include "geometry/bvh/tree_oriented.h"

#include "geometry/bvh/tree_split.h"

enum {
    /* A triangle is a sliver if half its box's surface is this many times its own area. */
    SLIVER_RATIO = 16,
    /* The tree is built again if a ray through some node enters this many leaves of slivers, on average. */
    CROWDED_LEAVES = 12,
    /* How many of a group's triangles are used to compare frames, and how many of those propose one. */
    SAMPLES = 16,
    PROPOSALS = 4,
    /* Splitting by direction leaves at least this many triangles on each side, which bounds the count of
     * nodes. */
    SMALLEST_BUNDLE = 32
};

struct builder {
    struct tree *tree;
    const struct triangles *triangles;
};

static vector corner_of(const struct triangles *triangles, size_t triangle, size_t corner) {
    return vec_from_floats(triangle_corner(triangles, triangle, corner % 3));
}

/* Its length is twice the triangle's area. */
static vector area_normal(const struct triangles *triangles, size_t triangle) {
    vector a = corner_of(triangles, triangle, 0);
    return vec_cross(vec_sub(corner_of(triangles, triangle, 1), a),
                     vec_sub(corner_of(triangles, triangle, 2), a));
}

/* A unit vector along the longest edge. */
static vector direction_of(const struct triangles *triangles, size_t triangle) {
    vector longest = vec_zero();
    for (size_t i = 0; i < 3; i++) {
        vector edge = vec_sub(corner_of(triangles, triangle, i + 1), corner_of(triangles, triangle, i));
        if (vec_dot(edge, edge) > vec_dot(longest, longest)) longest = edge;
    }
    return vec_unit_or(longest, vec(1, 0, 0));
}

static struct bounds bounds_in_frame(const struct triangles *triangles, size_t triangle, quaternion frame) {
    vector low = vec_all(INFINITY), high = vec_all(-INFINITY);
    for (size_t i = 0; i < 3; i++) {
        vector corner = quat_rotate(frame, corner_of(triangles, triangle, i));
        low = vec_min(low, corner);
        high = vec_max(high, corner);
    }
    struct box box = box_around(low, high, 0);
    return (struct bounds){{box.low[0], box.low[1], box.low[2], 0},
                           {box.high[0], box.high[1], box.high[2], 0}};
}

static bool is_sliver(const struct triangles *triangles, size_t triangle, quaternion frame) {
    struct bounds bounds = bounds_in_frame(triangles, triangle, frame);
    return half_area(&bounds) > SLIVER_RATIO * vec_length(area_normal(triangles, triangle)) / 2;
}

static struct bounds child_bounds(const struct tree_node *node, size_t slot) {
    struct bounds bounds = no_bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.low[axis] = node->bounds[axis][slot];
        bounds.high[axis] = node->bounds[3 + axis][slot];
    }
    return bounds;
}

/* The chance that a ray enters a box is in proportion to its area, so this stands for the cost of a walk. */
static double total_area(const struct tree *tree) {
    double area = 0;
    for (size_t number = 0; number < tree->nodes.count; number++) {
        const struct tree_node *node = &tree->nodes.items[number];
        for (size_t slot = 0; slot < TREE_WIDTH && node->children[slot] != TREE_NO_CHILD; slot++) {
            struct bounds bounds = child_bounds(node, slot);
            area += half_area(&bounds);
        }
    }
    return area;
}

/* Returns the area of the boxes of the leaves of slivers below a node. */
static double weigh_slivers(const struct tree *tree, const struct triangles *triangles, uint32_t number,
                            bool *is_crowded) {
    const struct tree_node *node = &tree->nodes.items[number];
    struct bounds whole = no_bounds;
    double area = 0;
    for (size_t slot = 0; slot < TREE_WIDTH && node->children[slot] != TREE_NO_CHILD; slot++) {
        struct bounds bounds = child_bounds(node, slot);
        bounds_include(&whole, bounds.low, bounds.high);
        uint32_t child = node->children[slot];
        if (!(child & TREE_ITEM_BIT))
            area += weigh_slivers(tree, triangles, child, is_crowded);
        else if (is_sliver(triangles, run_first(child), quat_identity()))
            area += half_area(&bounds);
    }
    *is_crowded |= area > CROWDED_LEAVES * half_area(&whole);
    return area;
}

static uint32_t sample_of(const struct group *group, size_t number, size_t sample_count) {
    return group->entries[(2 * number + 1) * group->count / (2 * sample_count)].item;
}

static double cost_of_frame(const struct builder *builder, const struct group *group, quaternion frame) {
    double area = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        struct bounds bounds = bounds_in_frame(builder->triangles, sample_of(group, i, SAMPLES), frame);
        area += half_area(&bounds);
    }
    return area;
}

/* Changes `frame` to that of one of the group's triangles, if that shrinks their boxes by enough to be worth
 * the change that each walk must then make. */
static bool improve_frame(const struct builder *builder, const struct group *group, quaternion *frame) {
    double cost_to_beat = 0.6 * cost_of_frame(builder, group, *frame);
    bool improved = false;
    for (size_t i = 0; i < PROPOSALS; i++) {
        uint32_t triangle = sample_of(group, i, PROPOSALS);
        vector normal = vec_unit_or(area_normal(builder->triangles, triangle), vec(0, 1, 0));
        quaternion proposed =
            quat_inverse(quat_normalize(quat_look(direction_of(builder->triangles, triangle), normal)));
        double cost = cost_of_frame(builder, group, proposed);
        if (cost >= cost_to_beat) continue;
        cost_to_beat = cost;
        *frame = proposed;
        improved = true;
    }
    return improved;
}

static struct group measure_in_frame(const struct builder *builder, struct tree_entry *entries, size_t count,
                                     quaternion frame) {
    for (size_t i = 0; i < count; i++)
        entries[i].bounds = bounds_in_frame(builder->triangles, entries[i].item, frame);
    return group_of(entries, count);
}

/* The direction, among the samples', that is furthest from being parallel to `other`. */
static vector most_unlike(const struct builder *builder, const struct group *group, vector other) {
    vector furthest = other;
    for (size_t i = 0; i < SAMPLES; i++) {
        vector direction = direction_of(builder->triangles, sample_of(group, i, SAMPLES));
        if (fabs(vec_dot(direction, other)) < fabs(vec_dot(furthest, other))) furthest = direction;
    }
    return furthest;
}

/* No frame fits slivers that cross, and their centres do not tell them apart, so this parts groups[0] in two
 * by their directions. False if there is no need, or they all run one way. */
static bool split_by_direction(const struct builder *builder, struct group groups[2], quaternion frame) {
    struct group whole = groups[0];
    /* Boxes that are this large beside the group's would overlap however they were divided by position. */
    if (whole.count < 2 * SMALLEST_BUNDLE ||
        cost_of_frame(builder, &whole, frame) < SAMPLES * half_area(&whole.bounds) / 8)
        return false;
    vector one = most_unlike(builder, &whole, direction_of(builder->triangles, whole.entries[0].item));
    vector other = most_unlike(builder, &whole, one);
    if (fabs(vec_dot(one, other)) > 0.99) return false;
    size_t left = 0;
    for (size_t i = 0; i < whole.count; i++) {
        struct tree_entry entry = whole.entries[i];
        vector direction = direction_of(builder->triangles, entry.item);
        if (fabs(vec_dot(direction, one)) < fabs(vec_dot(direction, other))) continue;
        whole.entries[i] = whole.entries[left];
        whole.entries[left++] = entry;
    }
    if (left < SMALLEST_BUNDLE || whole.count - left < SMALLEST_BUNDLE) return false;
    groups[0] = group_of(whole.entries, left);
    groups[1] = group_of(whole.entries + left, whole.count - left);
    return true;
}

/* The group's bounds are in the parent's frame. */
static uint32_t build_node(struct builder *builder, const struct group *whole, quaternion frame, int depth) {
    struct tree *tree = builder->tree;
    uint32_t number = (uint32_t)tree->nodes.count++;
    struct group groups[TREE_WIDTH];
    groups[0] = *whole;
    if (improve_frame(builder, whole, &frame))
        groups[0] = measure_in_frame(builder, whole->entries, whole->count, frame);
    tree->frames.items[tree->frames.count++] = frame;
    bool evenly = depth >= TREE_EVEN_DEPTH;
    size_t count =
        !evenly && split_by_direction(builder, groups, frame) ? 2 : group_divide(groups, evenly, true);
    struct tree_node *node = &tree->nodes.items[number];
    for (size_t slot = 0; slot < count; slot++) {
        const struct group *group = &groups[slot];
        set_child_box(node, slot, group->bounds.low, group->bounds.high);
        node->children[slot] =
            group->count > TREE_WIDTH
                ? build_node(builder, group, frame, depth + 1)
                : TREE_ITEM_BIT | tree_run(group->entries - tree->entries.items, group->count);
    }
    clear_children_from(node, count);
    return number;
}

static bool build(const salvo_allocator *allocator, struct builder *builder) {
    struct tree *tree = builder->tree;
    size_t count = tree->item_count, node_count = most_nodes(count, true) + count / SMALLEST_BUNDLE;
    if (!array_reserve(allocator, &tree->nodes, node_count) ||
        !array_reserve(allocator, &tree->frames, node_count) ||
        !array_reserve(allocator, &tree->entries, count) || !array_reserve(allocator, &tree->order, count))
        return false;
    for (size_t i = 0; i < count; i++)
        tree->entries.items[i].item = (uint32_t)i;
    struct group whole = measure_in_frame(builder, tree->entries.items, count, quat_identity());
    build_node(builder, &whole, quat_identity(), 0);
    for (size_t i = 0; i < count; i++)
        tree->order.items[tree->order.count++] = tree->entries.items[i].item;
    array_free(allocator, &tree->entries);
    return tree_trim_nodes(allocator, tree);
}

bool tree_orient_triangles(const salvo_allocator *allocator, struct tree *tree) {
    const struct triangles *triangles = &tree->triangles;
    bool is_crowded = false;
    if (tree->nodes.count > 0) weigh_slivers(tree, triangles, 0, &is_crowded);
    if (!is_crowded) return true;
    struct tree oriented = {.triangles = *triangles, .item_count = tree->item_count};
    struct builder builder = {&oriented, triangles};
    bool built = build(allocator, &builder),
         is_better = built && total_area(&oriented) < total_area(tree) / 2;
    tree_free(allocator, is_better ? tree : &oriented);
    if (is_better) *tree = oriented;
    return built;
}
