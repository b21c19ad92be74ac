/* Builds the tree from the top, by the surface area heuristic over bins (Wald, 2007). */
#include "geometry/bvh/tree.h"

#include "geometry/bvh/tree_packet.h"

/* A host's allocator need not align to 16 bytes. */
#define CGLM_ALL_UNALIGNED
#include <cglm/vec4.h>

enum {
    MAX_BINS = 16
};

/* The fourth lane is zero, and is there so that a corner is one vector register. */
struct bounds {
    vec4 low, high;
};

struct tree_entry {
    struct bounds bounds;
    uint32_t item;
};

/* A run of entries. Centres are kept doubled, as low + high. */
struct group {
    struct tree_entry *entries;
    size_t count;
    struct bounds bounds, centers;
};

struct bin {
    struct bounds bounds;
    uint32_t count;
};

/* Entries whose bin along `axis` is below `first_right` go left. */
struct split {
    vec4 origin, scale;
    int bin_count, axis, first_right;
    int cost_shift; /* Items cost the same in blocks of two to this power. */
};

static const struct bounds no_bounds = {{INFINITY, INFINITY, INFINITY, 0},
                                        {-INFINITY, -INFINITY, -INFINITY, 0}};

static inline void bounds_include(struct bounds *bounds, float *low, float *high) {
    glm_vec4_minv(bounds->low, low, bounds->low);
    glm_vec4_maxv(bounds->high, high, bounds->high);
}

static inline float half_area(struct bounds *bounds) {
    vec4 size;
    glm_vec4_sub(bounds->high, bounds->low, size);
    return size[0] * size[1] + size[2] * (size[0] + size[1]);
}

static struct group group_of(struct tree_entry *entries, size_t count) {
    struct bounds bounds = no_bounds, centers = no_bounds;
    for (size_t i = 0; i < count; i++) {
        vec4 center;
        glm_vec4_add(entries[i].bounds.low, entries[i].bounds.high, center);
        bounds_include(&bounds, entries[i].bounds.low, entries[i].bounds.high);
        bounds_include(&centers, center, center);
    }
    return (struct group){entries, count, bounds, centers};
}

static void fill_bins(const struct group *group, struct split *split, struct bin bins[3][MAX_BINS]) {
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < split->bin_count; i++)
            bins[axis][i] = (struct bin){no_bounds, 0};
    for (size_t i = 0; i < group->count; i++) {
        struct bounds bounds = group->entries[i].bounds;
        vec4 place;
        glm_vec4_add(bounds.low, bounds.high, place);
        glm_vec4_sub(place, split->origin, place);
        glm_vec4_mul(place, split->scale, place);
        glm_vec4_maxv(place, (vec4){0, 0, 0, 0}, place);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            struct bin *bin = &bins[axis][(int)place[axis] & (MAX_BINS - 1)];
            bounds_include(&bin->bounds, bounds.low, bounds.high);
            bin->count++;
        }
    }
}

/* Takes the cheapest cut along one axis, if it beats `best_cost`. */
static void weigh_cuts(struct bin *bins, int axis, size_t total, struct split *split, float *best_cost) {
    float right_areas[MAX_BINS];
    struct bounds side = no_bounds;
    for (int i = split->bin_count - 1; i > 0; i--) {
        bounds_include(&side, bins[i].bounds.low, bins[i].bounds.high);
        right_areas[i] = half_area(&side);
    }
    side = no_bounds;
    uint32_t left = 0;
    for (int i = 1; i < split->bin_count; i++) {
        bounds_include(&side, bins[i - 1].bounds.low, bins[i - 1].bounds.high);
        left += bins[i - 1].count;
        if (left == 0 || left == total) continue;
        uint32_t left_blocks = ((left - 1) >> split->cost_shift) + 1;
        uint32_t right_blocks = (((uint32_t)total - left - 1) >> split->cost_shift) + 1;
        float cost = half_area(&side) * (float)left_blocks + right_areas[i] * (float)right_blocks;
        if (cost < *best_cost) {
            *best_cost = cost;
            split->axis = axis;
            split->first_right = i;
        }
    }
}

/* False if the centres cannot be told apart. */
static bool choose_split(const struct group *group, bool in_runs, struct split *split) {
    *split = (struct split){.bin_count = group->count < 64 ? MAX_BINS / 2 : MAX_BINS,
                            .cost_shift = in_runs ? 3 : 0};
    for (int axis = 0; axis < 3; axis++) {
        float size = group->centers.high[axis] - group->centers.low[axis];
        split->origin[axis] = group->centers.low[axis];
        split->scale[axis] = size > 1e-30F ? 0.999F * (float)split->bin_count / size : 0;
    }
    struct bin bins[3][MAX_BINS];
    fill_bins(group, split, bins);
    float best_cost = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        weigh_cuts(bins[axis], axis, group->count, split, &best_cost);
    return best_cost < INFINITY;
}

/* Swaps on every turn, because a branch here could not be predicted. Gives the count on the left. */
static size_t partition(const struct group *group, const struct split *split) {
    int axis = split->axis;
    float origin = split->origin[axis], scale = split->scale[axis], cut = (float)split->first_right;
    size_t left = 0;
    for (size_t i = 0; i < group->count; i++) {
        struct tree_entry entry = group->entries[i];
        bool goes_left =
            (group->entries[i].bounds.low[axis] + group->entries[i].bounds.high[axis] - origin) * scale < cut;
        group->entries[i] = group->entries[left];
        group->entries[left] = entry;
        left += goes_left;
    }
    return left;
}

/* Keeps the left part in `group`, and returns the right. */
static struct group split_group(struct group *group, bool evenly, bool in_runs) {
    struct split split;
    size_t left = !evenly && choose_split(group, in_runs, &split) ? partition(group, &split) : 0;
    if (left == 0 || left == group->count) left = group->count / 2;
    struct group right = group_of(group->entries + left, group->count - left);
    *group = group_of(group->entries, left);
    return right;
}

/* The largest group with from `least` to `most` entries, or NULL. */
static struct group *largest_group(struct group *groups, size_t count, size_t least, size_t most,
                                   bool by_count) {
    struct group *largest = NULL;
    float largest_size = 0;
    for (size_t i = 0; i < count; i++) {
        if (groups[i].count < least || groups[i].count > most) continue;
        float size = by_count ? (float)groups[i].count : half_area(&groups[i].bounds);
        if (largest && size <= largest_size) continue;
        largest = &groups[i];
        largest_size = size;
    }
    return largest;
}

/* Divides groups[0] among a node's children. A group that fits in one node is not split, which would leave
 * two nodes half empty; its items move up instead, if there is room for them all. */
static size_t divide(struct group groups[TREE_WIDTH], bool evenly, bool in_runs) {
    size_t count = 1;
    struct group *next;
    while (count < TREE_WIDTH && (next = largest_group(groups, count, TREE_WIDTH + 1, SIZE_MAX, evenly)))
        groups[count++] = split_group(next, evenly, in_runs);
    while (!in_runs && (next = largest_group(groups, count, 2, TREE_WIDTH - count + 1, false))) {
        for (size_t i = 1; i < next->count; i++)
            groups[count++] = group_of(next->entries + i, 1);
        *next = group_of(next->entries, 1);
    }
    return count;
}

static void set_child_box(struct tree_node *node, size_t slot, const float *low, const float *high) {
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[axis][slot] = low[axis];
        node->bounds[3 + axis][slot] = high[axis];
    }
}

static uint32_t build_node(struct tree *tree, const struct group *whole, int depth, bool in_runs) {
    uint32_t number = (uint32_t)tree->nodes.count++;
    struct tree_node *node = &tree->nodes.items[number];
    struct group groups[TREE_WIDTH];
    groups[0] = *whole;
    size_t count = divide(groups, depth >= TREE_EVEN_DEPTH, in_runs);
    for (size_t slot = 0; slot < count; slot++) {
        const struct group *group = &groups[slot];
        set_child_box(node, slot, group->bounds.low, group->bounds.high);
        if (group->count > (in_runs ? TREE_WIDTH : 1))
            node->children[slot] = build_node(tree, group, depth + 1, in_runs);
        else
            node->children[slot] =
                TREE_ITEM_BIT | (in_runs ? tree_run(group->entries - tree->entries.items, group->count)
                                         : group->entries->item);
    }
    for (size_t slot = count; slot < TREE_WIDTH; slot++) {
        set_child_box(node, slot, no_bounds.low, no_bounds.high);
        node->children[slot] = TREE_NO_CHILD;
    }
    return number;
}

/* At worst the lowest nodes hold pairs. A node above them has at least five children or, with fewer, at
 * least five items in each node below it. With runs, the lowest hold nine items or more. */
static size_t most_nodes(size_t item_count, bool in_runs) {
    return (in_runs ? 0 : item_count / 2) + item_count / 7 + 2;
}

static bool build(const salvo_allocator *allocator, struct tree *tree, const struct box *boxes, size_t count,
                  bool in_runs) {
    tree->nodes.count = tree->item_count = 0;
    if (count == 0) return true;
    if (count > TREE_MAX_ITEMS || !array_reserve(allocator, &tree->nodes, most_nodes(count, in_runs)) ||
        !array_reserve(allocator, &tree->entries, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const float *low = boxes[i].low, *high = boxes[i].high;
        tree->entries.items[i] =
            (struct tree_entry){{{low[0], low[1], low[2], 0}, {high[0], high[1], high[2], 0}}, (uint32_t)i};
    }
    struct group whole = group_of(tree->entries.items, count);
    build_node(tree, &whole, 0, in_runs);
    tree->item_count = count;
    return true;
}

bool tree_build(const salvo_allocator *allocator, struct tree *tree, const struct box *boxes, size_t count) {
    return build(allocator, tree, boxes, count, false);
}

static struct box node_box(const struct tree_node *node) {
    struct box box = box_empty();
    for (int axis = 0; axis < 3; axis++)
        for (int slot = 0; slot < TREE_WIDTH; slot++) {
            box.low[axis] = glm_min(box.low[axis], node->bounds[axis][slot]);
            box.high[axis] = glm_max(box.high[axis], node->bounds[3 + axis][slot]);
        }
    return box;
}

void tree_refit(struct tree *tree, const struct box *boxes) {
    for (size_t number = tree->nodes.count; number-- > 0;) {
        struct tree_node *node = &tree->nodes.items[number];
        for (size_t slot = 0; slot < TREE_WIDTH && node->children[slot] != TREE_NO_CHILD; slot++) {
            uint32_t child = node->children[slot];
            struct box box =
                child & TREE_ITEM_BIT ? boxes[child & ~TREE_ITEM_BIT] : node_box(&tree->nodes.items[child]);
            set_child_box(node, slot, box.low, box.high);
        }
    }
}

bool tree_sort_triangles(const salvo_allocator *allocator, struct tree *tree, const struct box *boxes,
                         size_t count, uint32_t *order) {
    if (count == 0) return true;
    if (!build(allocator, tree, boxes, count, true)) return false;
    for (size_t i = 0; i < count; i++)
        order[i] = tree->entries.items[i].item;
    array_free(allocator, &tree->entries);
    size_t size = sizeof(struct tree_node);
    struct tree_node *trimmed = allocator->resize(allocator->context, tree->nodes.items,
                                                  tree->nodes.capacity * size, tree->nodes.count * size);
    if (!trimmed) return false;
    tree->nodes.items = trimmed;
    tree->nodes.capacity = tree->nodes.count;
    return true;
}

void tree_free(const salvo_allocator *allocator, struct tree *tree) {
    array_free(allocator, &tree->nodes);
    array_free(allocator, &tree->entries);
    array_free(allocator, &tree->packets);
    tree->item_count = 0;
}
