#include "reference_walker.h"

#include "geometry/bvh/tree_packet.h"

static void visit_all(const struct tree *tree, tree_visit *visit, void *context) {
    if (tree->triangles.vertices) {
        for (uint32_t triangle = 0; triangle < tree->item_count; triangle++)
            if (visit(context, triangle) < 0) break;
        return;
    }
    for (size_t number = 0; number < tree->nodes.count; number++) {
        const struct tree_node *node = &tree->nodes.items[number];
        for (int slot = 0; slot < TREE_WIDTH; slot++) {
            bool is_empty = node->bounds[0][slot] > node->bounds[3][slot];
            if (is_empty || !(node->children[slot] & TREE_ITEM_BIT)) continue;
            if (visit(context, node->children[slot] & ~TREE_ITEM_BIT) < 0) return;
        }
    }
}

static void visit_all_along(const struct tree *tree, const struct arc *arc, double duration, double radius,
                            tree_visit *visit, void *context) {
    (void)arc, (void)duration, (void)radius;
    visit_all(tree, visit, context);
}

static void visit_all_near(const struct tree *tree, vector point, double distance, tree_visit *visit,
                           void *context) {
    (void)point, (void)distance;
    visit_all(tree, visit, context);
}

const struct tree_walker *reference_walker(void) {
    static const struct tree_walker walker = {visit_all_along, visit_all_near, NULL};
    return &walker;
}
