#include "geometry/bvh/tree_split.h"

enum {
    MAX_BINS = 16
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

struct group group_of(struct tree_entry *entries, size_t count) {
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

/* A group that fits in one node is not split, which would leave
 * two nodes half empty; its items move up instead, if there is room for them all. */
size_t group_divide(struct group groups[TREE_WIDTH], bool evenly, bool in_runs) {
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
