/* The walker for a compiler without vector types. It tests one box at a time, in doubles, and visits every
 * triangle of a packet that it reaches. */
#include "geometry/bvh/tree_walker.h"

#include "geometry/bvh/tree_packet.h"

/* Relative to the numbers in a test. It is as wide as the other walkers' allowance for floats. */
#define MARGIN 0x1p-20
/* Beyond this every box is taken to be reached. */
#define LARGEST 1e25

/* A walk orders and prunes by keys: times along an arc, or distances from its position. */
struct walk {
    const struct tree *tree;
    bool is_along;
    struct arc arc;
    double duration, radius;
    double limit;
    tree_visit *visit;
    void *context;
};

/* A box that moves along a line, as the fraction goes from 0 to 1. */
struct ray {
    double start[3], travel[3], half_size[3];
};

static double coordinate(vector v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* The arc stays within |a| T^2 / 16 of its chord, once that is shifted by as much towards the bulge. */
static struct ray ray_of(const struct walk *walk, const struct arc *arc) {
    struct ray ray;
    for (int axis = 0; axis < 3; axis++) {
        double position = coordinate(arc->position, axis);
        double velocity = coordinate(arc->velocity, axis) * walk->duration;
        double bend = coordinate(arc->acceleration, axis) * (walk->duration * walk->duration / 2);
        double travel_size = fabs(velocity) + fabs(bend) + walk->radius;
        bool is_sound = travel_size < LARGEST;
        ray.start[axis] = is_sound ? position - bend / 8 : 0;
        ray.travel[axis] = is_sound ? velocity + bend : 0;
        ray.half_size[axis] =
            is_sound ? fabs(bend) / 8 + walk->radius + MARGIN * (fabs(position) + travel_size) + 1e-15
                     : INFINITY;
    }
    return ray;
}

/* NaN if the box is never reached. */
static double key_of(const struct walk *walk, const struct ray *ray, const struct tree_node *node, int slot) {
    double enter = 0, leave = 1, squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = node->bounds[axis][slot] - ray->half_size[axis] - ray->start[axis];
        double high = node->bounds[3 + axis][slot] + ray->half_size[axis] - ray->start[axis];
        double travel = ray->travel[axis], outside = greater(greater(low, -high), 0);
        if (travel == 0) {
            squared += outside * outside;
            continue;
        }
        enter = greater(enter, (travel > 0 ? low : high) / travel);
        leave = lesser(leave, (travel > 0 ? high : low) / travel);
    }
    if (!walk->is_along) return sqrt(squared) * (1 - MARGIN);
    if (squared > 0 || enter > leave) return NAN;
    return enter > MARGIN ? (enter - MARGIN) * walk->duration : 0;
}

static void visit_item(struct walk *walk, uint32_t item) {
    const struct tree *tree = walk->tree;
    if (!tree->triangles.vertices) {
        walk->limit = walk->visit(walk->context, item);
        return;
    }
    bool is_packed = tree->packets.count > 0;
    uint32_t first = is_packed ? tree->packets.items[item].first : (uint32_t)run_first(item);
    uint32_t end = first + (is_packed ? tree->packets.items[item].count : (uint32_t)run_count(item));
    for (uint32_t place = first; place < end && walk->limit >= 0; place++)
        walk->limit = walk->visit(walk->context, tree_triangle_at(tree, place));
}

/* It calls itself at most TREE_MAX_DEPTH deep. */
static void walk_node(struct walk *walk, uint32_t number) {
    const struct tree *tree = walk->tree;
    const struct tree_node *node = &tree->nodes.items[number];
    struct arc arc = tree->frames.count > 0 ? arc_rotated(&walk->arc, tree->frames.items[number]) : walk->arc;
    struct ray ray = ray_of(walk, &arc);
    struct {
        uint32_t child;
        double key;
    } reached[TREE_WIDTH];
    int count = 0;
    for (int slot = 0; slot < TREE_WIDTH; slot++) {
        if (node->bounds[0][slot] > node->bounds[3][slot]) continue;
        double key = key_of(walk, &ray, node, slot);
        if (!(key <= walk->limit)) continue;
        int place = count++;
        for (; place > 0 && reached[place - 1].key > key; place--)
            reached[place] = reached[place - 1];
        reached[place].child = node->children[slot];
        reached[place].key = key;
    }
    for (int i = 0; i < count && reached[i].key <= walk->limit; i++) {
        if (reached[i].child & TREE_ITEM_BIT)
            visit_item(walk, reached[i].child & ~TREE_ITEM_BIT);
        else
            walk_node(walk, reached[i].child);
    }
}

static void walk_along(const struct tree *tree, const struct arc *arc, double duration, double radius,
                       tree_visit *visit, void *context) {
    struct walk walk = {tree, true, *arc, duration, radius, duration, visit, context};
    if (tree->nodes.count > 0) walk_node(&walk, 0);
}

static void walk_near(const struct tree *tree, vector point, double distance, tree_visit *visit,
                      void *context) {
    struct walk walk = {tree, false, {.position = point}, 0, 0, distance, visit, context};
    if (tree->nodes.count > 0) walk_node(&walk, 0);
}

const struct tree_walker tree_walker_plain = {.along = walk_along, .near = walk_near};
