#include "geometry/bvh/tree.h"

#include "geometry/bvh/tree_packet.h"
#include "geometry/bvh/tree_split.h"

static uint32_t build_node(struct tree *tree, const struct group *whole, int depth, bool in_runs) {
    uint32_t number = (uint32_t)tree->nodes.count++;
    struct tree_node *node = &tree->nodes.items[number];
    struct group groups[TREE_WIDTH];
    groups[0] = *whole;
    size_t count = group_divide(groups, depth >= TREE_EVEN_DEPTH, in_runs);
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
    clear_children_from(node, count);
    return number;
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

/* The union is of each box's first four floats and its last four, which are one load each. */
static struct box refit_node(struct tree *tree, uint32_t number, const struct box *boxes) {
    struct tree_node *node = &tree->nodes.items[number];
    struct bounds whole = {{INFINITY, INFINITY, INFINITY, INFINITY},
                           {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    for (size_t slot = 0; slot < TREE_WIDTH && node->children[slot] != TREE_NO_CHILD; slot++) {
        uint32_t child = node->children[slot];
        struct box below;
        const struct box *box = &below;
        if (child & TREE_ITEM_BIT)
            box = &boxes[child & ~TREE_ITEM_BIT];
        else
            below = refit_node(tree, child, boxes);
        set_child_box(node, slot, box->low, box->high);
        vec4 first, last;
        memcpy(first, box, sizeof first);
        memcpy(last, (const char *)(box + 1) - sizeof last, sizeof last);
        bounds_include(&whole, first, last);
    }
    return (struct box){{whole.low[0], whole.low[1], whole.low[2]},
                        {whole.high[1], whole.high[2], whole.high[3]}};
}

void tree_refit(struct tree *tree, const struct box *boxes) {
    if (tree->nodes.count > 0) refit_node(tree, 0, boxes);
}

bool tree_trim_nodes(const salvo_allocator *allocator, struct tree *tree) {
    size_t size = sizeof(struct tree_node);
    struct tree_node *trimmed = allocator->resize(allocator->context, tree->nodes.items,
                                                  tree->nodes.capacity * size, tree->nodes.count * size);
    if (!trimmed) return false;
    tree->nodes.items = trimmed;
    tree->nodes.capacity = tree->nodes.count;
    return true;
}

bool tree_sort_triangles(const salvo_allocator *allocator, struct tree *tree, const struct box *boxes,
                         size_t count, uint32_t *order) {
    if (count == 0) return true;
    if (!build(allocator, tree, boxes, count, true)) return false;
    for (size_t i = 0; i < count; i++)
        order[i] = tree->entries.items[i].item;
    array_free(allocator, &tree->entries);
    return tree_trim_nodes(allocator, tree);
}

void tree_free(const salvo_allocator *allocator, struct tree *tree) {
    array_free(allocator, &tree->nodes);
    array_free(allocator, &tree->entries);
    array_free(allocator, &tree->packets);
    array_free(allocator, &tree->frames);
    array_free(allocator, &tree->order);
    tree->item_count = 0;
}
