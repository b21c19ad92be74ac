/* The walks, written once for any vector width. The file that includes this defines the type `lanes`,
 * LANE_COUNT, lanes_load, lanes_from_shorts, lanes_min, lanes_max and lanes_at_most, which gives a bit a
 * lane. */
#include "geometry/bvh/tree_sift.h"
#include "geometry/bvh/tree_unpack.h"

#include <float.h>
#include <string.h>

/* Covers rounding to floats and the few operations of a box test, relative to the numbers in it. */
#define FLOAT_ERROR 0x1p-21

/* Children still to be looked at, the nearest on top. */
struct pending {
    uint32_t child;
    float key;
};

/* A box that moves along a line as the fraction goes from 0 to 1. */
struct ray {
    lanes lead[3], trail[3], inverse[3];
    size_t near[3], far[3]; /* Where in a node's bounds the rows are that it meets first and last. */
};

struct spot {
    float center[3];
    double error;
};

/* A walk orders and prunes by keys: fractions of a ray, or squared distances from a spot. */
struct walk {
    /* Where these are constants, each kind of walk is compiled on its own. */
    bool is_ray, has_triangles;
    struct ray ray;
    struct spot spot;
    struct sieve sieve;
    double per_second;
};

/* The arc stays within |a| T^2 / 16 of its chord, once that is shifted by as much towards the bulge. */
static inline void aim_ray(struct ray *ray, const struct sieve *sieve) {
    axes position = axes_of(sieve->position), half_sag = sieve->bend / 8;
    axes start = position - half_sag, travel = sieve->velocity + sieve->bend;
    axes size = axes_abs(position) + axes_abs(sieve->velocity) + (axes_abs(sieve->bend) + sieve->radius);
    axes margin = (axes_abs(half_sag) + (sieve->radius + 1e-15F)) + (float)FLOAT_ERROR * size;
    if (sieve->forced) {
        start = travel = (axes){0};
        margin = start + SIEVE_MAX;
    }
    axes_bits backwards = (axes_bits)travel >> 31, sign = backwards & INT32_MIN;
    margin = (axes)((axes_bits)margin | sign);
    axes lead = start + margin, trail = start - margin;
    axes inverse = 1 / (axes)((axes_bits)(axes_abs(travel) + 1e-20F) | sign);
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        size_t shift = (size_t)(backwards[axis] & 3 * TREE_WIDTH);
        ray->lead[axis] = lanes_of(lead[axis]);
        ray->trail[axis] = lanes_of(trail[axis]);
        ray->inverse[axis] = lanes_of(inverse[axis]);
        ray->near[axis] = axis * TREE_WIDTH + shift;
        ray->far[axis] = (3 + axis) * TREE_WIDTH - shift;
    }
}

static inline unsigned ray_test(const struct ray *ray, const struct tree_node *node, int first, float limit,
                                float *keys) {
    const float *bounds = (const float *)node->bounds + first;
    lanes enter[3], leave[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        enter[axis] = (lanes_load(bounds + ray->near[axis]) - ray->lead[axis]) * ray->inverse[axis];
        leave[axis] = (lanes_load(bounds + ray->far[axis]) - ray->trail[axis]) * ray->inverse[axis];
    }
    lanes last_in = lanes_max(lanes_max(enter[0], enter[1]), lanes_max(enter[2], lanes_of(0)));
    lanes first_out = lanes_min(lanes_min(leave[0], leave[1]), lanes_min(leave[2], lanes_of(limit)));
    memcpy(keys + first, &last_in, sizeof last_in);
    return lanes_at_most(last_in, first_out);
}

static inline unsigned spot_test(const struct spot *spot, const struct tree_node *node, int first,
                                 float limit, float *keys) {
    lanes squared = lanes_of(0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        lanes below = lanes_load(node->bounds[axis] + first) - spot->center[axis];
        lanes above = spot->center[axis] - lanes_load(node->bounds[3 + axis] + first);
        lanes outside = lanes_max(lanes_max(below, above), lanes_of(0));
        squared += outside * outside;
    }
    memcpy(keys + first, &squared, sizeof squared);
    return lanes_at_most(squared, lanes_of(limit));
}

/* Always finite, so that an empty box fails. */
static inline float key_limit(const struct walk *walk, double limit) {
    if (walk->is_ray) return (float)lesser(limit * walk->per_second + FLOAT_ERROR, 1);
    double distance = limit * (1 + FLOAT_ERROR) + walk->spot.error;
    return (float)lesser(distance * distance, FLT_MAX);
}

static inline unsigned test_children(const struct walk *walk, const struct tree_node *node, float limit,
                                     float *keys) {
    unsigned reached = 0;
#pragma GCC unroll 2
    for (int first = 0; first < TREE_WIDTH; first += LANE_COUNT)
        reached |= (walk->is_ray ? ray_test(&walk->ray, node, first, limit, keys)
                                 : spot_test(&walk->spot, node, first, limit, keys))
                   << first;
    return reached;
}

/* Returns the nearest of the children reached, and stacks the others in order. */
static inline uint32_t take_nearest(const struct tree_node *node, const float *keys, unsigned reached,
                                    struct pending **top) {
    int slot = __builtin_ctz(reached);
    if (!(reached &= reached - 1)) return node->children[slot];
    if (!(reached & (reached - 1))) {
        /* Which of two is nearer cannot be predicted, so it is chosen without a branch. */
        int other = __builtin_ctz(reached), swap = (slot ^ other) & -(keys[other] <= keys[slot]);
        *(*top)++ = (struct pending){node->children[other ^ swap], keys[other ^ swap]};
        return node->children[slot ^ swap];
    }
    struct pending *bottom = *top, *end = bottom;
    *end++ = (struct pending){node->children[slot], keys[slot]};
    do {
        slot = __builtin_ctz(reached);
        struct pending *place = end++;
        for (; place > bottom && place[-1].key < keys[slot]; place--)
            *place = place[-1];
        *place = (struct pending){node->children[slot], keys[slot]};
    } while (reached &= reached - 1);
    *top = end - 1;
    return end[-1].child;
}

/* Prefetches all of it at once, rather than a cache line at a time as it is read. */
static inline void fetch(const void *memory, size_t size) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size; offset += 64)
        memory_fetch((const char *)memory + offset);
}

/* Which of a packet's triangles may be in reach. */
__attribute__((always_inline)) static inline unsigned
sift_packet(const struct walk *walk, const struct tree_packet *packet, double reach, float limit) {
    unsigned reached = 0;
    for (int first = 0; first < TREE_WIDTH && first < (int)packet->count; first += LANE_COUNT)
        reached |= (!walk->is_ray ? sift_near(&walk->sieve, packet, first, (float)lesser(reach, SIEVE_MAX))
                    : walk->sieve.is_straight ? sift_straight(&walk->sieve, packet, first, limit)
                                              : sift_along(&walk->sieve, packet, first, limit))
                   << first;
    return (reached | walk->sieve.forced) & ((1U << packet->count) - 1);
}

/* Returns how far the walk must still look. */
__attribute__((always_inline)) static inline double
visit_item(const struct tree *tree, const struct walk *walk, uint32_t item, double reach, float limit,
           const uint32_t *order, tree_visit *visit, void *context) {
    if (!walk->has_triangles) return visit(context, item);
    struct tree_packet room;
    const struct tree_packet *packet = packet_of(tree, item, &room);
    fetch(packet, sizeof *packet);
    if (!order && !tree->triangles.indices)
        fetch(tree->triangles.vertices + 9 * (size_t)packet->first, sizeof(float[TREE_WIDTH][9]));
    for (unsigned reached = sift_packet(walk, packet, reach, limit); reached && reach >= 0;
         reached &= reached - 1) {
        uint32_t place = packet->first + (uint32_t)__builtin_ctz(reached);
        reach = visit(context, order ? order[place] : place);
    }
    return reach;
}

/* What a walk needs to follow a tree whose nodes have frames of their own. */
struct turning {
    struct arc arc; /* On the tree's axes. For a spot, only the position counts. */
    double duration, radius;
    quaternion frame; /* That of the walk's ray or spot. */
};

/* Keys mean the same in every frame, so those that are on the stack stay valid. */
static inline void enter_frame(struct walk *walk, struct turning *turning, quaternion frame) {
    quaternion old = turning->frame;
    if (frame.x == old.x && frame.y == old.y && frame.z == old.z && frame.w == old.w) return;
    turning->frame = frame;
    if (!walk->is_ray) {
        vec_to_floats(quat_rotate(frame, turning->arc.position), walk->spot.center);
        return;
    }
    struct arc arc = arc_rotated(&turning->arc, frame);
    struct sieve sieve;
    sieve_along(&sieve, &arc, turning->duration, turning->radius);
    aim_ray(&walk->ray, &sieve);
}

/* `turning` is NULL for a tree without frames. */
__attribute__((always_inline)) static inline void walk_tree(const struct tree *tree, struct walk *walk,
                                                            struct turning *turning, double reach,
                                                            tree_visit *visit, void *context) {
    if (tree->nodes.count == 0) return;
    struct pending stack[TREE_MAX_DEPTH * TREE_WIDTH], *top = stack;
    float limit = key_limit(walk, reach);
    for (uint32_t child = 0;;) {
        if (child & TREE_ITEM_BIT) {
            reach = visit_item(tree, walk, child & ~TREE_ITEM_BIT, reach, limit,
                               turning ? tree->order.items : NULL, visit, context);
            if (reach < 0) return;
            limit = key_limit(walk, reach);
        } else {
            const struct tree_node *node = &tree->nodes.items[child];
            if (turning) enter_frame(walk, turning, tree->frames.items[child]);
            float keys[TREE_WIDTH];
            unsigned reached = test_children(walk, node, limit, keys);
            if (reached) {
                child = take_nearest(node, keys, reached, &top);
                continue;
            }
        }
        do {
            if (top == stack) return;
        } while ((--top)->key > limit);
        child = top->child;
    }
}

/* Kept out of line, so that other trees pay nothing for it. */
__attribute__((noinline)) static void walk_oriented(const struct tree *tree, bool is_ray,
                                                    const struct arc *arc, double reach, double radius,
                                                    tree_visit *visit, void *context) {
    /* No frame is all zeros, so the root's is always entered. */
    struct turning turning = {*arc, reach, radius, {0, 0, 0, 0}};
    struct walk walk = {.is_ray = is_ray, .has_triangles = true, .sieve.position = arc->position};
    if (is_ray) {
        walk.per_second = 1 / greater(reach, 1e-300);
        sieve_along(&walk.sieve, arc, reach, radius);
    } else {
        walk.spot.error = FLOAT_ERROR * vec_length(arc->position) + 1e-15;
    }
    walk_tree(tree, &walk, &turning, reach, visit, context);
}

static void walk_along(const struct tree *tree, const struct arc *arc, double duration, double radius,
                       tree_visit *visit, void *context) {
    /* A level is often one mesh, and setting up the ray costs more than one needless visit. */
    if (tree->item_count == 1) {
        const struct tree_node *root = tree->nodes.items;
        if (root->bounds[0][0] <= root->bounds[3][0]) visit(context, 0);
        return;
    }
    if (tree->frames.count > 0) {
        walk_oriented(tree, true, arc, duration, radius, visit, context);
        return;
    }
    struct walk walk;
    walk.is_ray = true;
    walk.spot.error = 0;
    walk.per_second = 1 / greater(duration, 1e-300);
    sieve_along(&walk.sieve, arc, duration, radius);
    aim_ray(&walk.ray, &walk.sieve);
    if (!tree->triangles.vertices) {
        walk.has_triangles = false;
        walk_tree(tree, &walk, NULL, duration, visit, context);
        return;
    }
    walk.has_triangles = true;
    walk_tree(tree, &walk, NULL, duration, visit, context);
}

static void walk_near(const struct tree *tree, vector point, double distance, tree_visit *visit,
                      void *context) {
    if (tree->frames.count > 0) {
        walk_oriented(tree, false, &(struct arc){.position = point}, distance, 0, visit, context);
        return;
    }
    struct walk walk;
    walk.is_ray = false;
    walk.per_second = 0;
    walk.has_triangles = tree->triangles.vertices != NULL;
    vec_to_floats(point, walk.spot.center);
    walk.spot.error = FLOAT_ERROR * vec_largest_magnitude(point) + 1e-15;
    walk.sieve.position = point;
    walk.sieve.forced = 0;
    walk_tree(tree, &walk, NULL, distance, visit, context);
}
