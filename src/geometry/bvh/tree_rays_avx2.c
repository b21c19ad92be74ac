/* One ray's walk mostly waits, for a node or after a branch that it guessed wrong. Here all the rays take one
 * step in turn, and no step has a branch, so the processor works on several at once. */
#include "geometry/bvh/tree_rays.h"

#include "geometry/bvh/tree_unpack.h"
#include "geometry/bvh/tree_walker.h"

#include <immintrin.h>

/* As in the walk of one ray. */
#define BOX_ERROR 0x1p-21F

enum {
    /* A ray that needs more starts again on its own. */
    STACK_SIZE = 35,
    BOTTOM = STACK_SIZE - 1
};

struct cursor {
    float inverse[4], lead[4], trail[4]; /* The last two are multiplied by the first. */
    uint32_t near[4], far[4]; /* Where in a node's bounds the rows are that it meets first and last. */
    float travel[4];
    float reach, limit;
    uint32_t ray, child, top;
    /* The stack grows down, from an entry that ends the walk. A key is the bits of a fraction, which sort as
     * integers do. A pop reads eight keys, so near the bottom it reads some of the children, and ignores
     * them. */
    int32_t keys[STACK_SIZE];
    uint32_t children[STACK_SIZE];
};

struct ray_list {
    size_t count;
    struct cursor *cursors[MOST_RAYS + 1];
};

static inline __m128 floats_of(vector v) {
    return _mm256_cvtpd_ps(_mm256_setr_pd(v.x, v.y, v.z, 0));
}

static inline __m128 magnitudes(__m128 values) {
    return _mm_andnot_ps(_mm_set1_ps(-0.0F), values);
}

static inline float sum_of(__m128 values) {
    __m128 pairs = _mm_add_ps(values, _mm_movehl_ps(values, values));
    return _mm_cvtss_f32(_mm_add_ss(pairs, _mm_movehdup_ps(pairs)));
}

static inline float limit_of(const struct tree_ray *ray) {
    return (float)lesser(ray->limit + BOX_ERROR, 1);
}

static inline void start(struct cursor *cursor, const struct tree_ray *ray) {
    __m128 origin = floats_of(ray->origin), travel = floats_of(ray->travel);
    __m128 radius = _mm_set1_ps((float)ray->radius + 1e-15F), length = magnitudes(travel);
    __m128 size = _mm_add_ps(_mm_add_ps(magnitudes(origin), length), radius);
    __m128 sign = _mm_and_ps(travel, _mm_set1_ps(-0.0F));
    __m128 margin = _mm_or_ps(_mm_fmadd_ps(size, _mm_set1_ps(2 * BOX_ERROR), radius), sign);
    __m128 inverse = _mm_div_ps(_mm_set1_ps(1), _mm_or_ps(_mm_add_ps(length, _mm_set1_ps(1e-20F)), sign));
    _mm_storeu_ps(cursor->inverse, inverse);
    _mm_storeu_ps(cursor->lead, _mm_mul_ps(_mm_add_ps(origin, margin), inverse));
    _mm_storeu_ps(cursor->trail, _mm_mul_ps(_mm_sub_ps(origin, margin), inverse));
    __m128i half = _mm_set1_epi32(3 * TREE_WIDTH), rows = _mm_setr_epi32(0, TREE_WIDTH, 2 * TREE_WIDTH, 0);
    __m128i shift = _mm_and_si128(_mm_srai_epi32(_mm_castps_si128(sign), 31), half);
    _mm_storeu_si128((__m128i *)cursor->near, _mm_add_epi32(rows, shift));
    _mm_storeu_si128((__m128i *)cursor->far, _mm_sub_epi32(_mm_add_epi32(rows, half), shift));
    _mm_storeu_ps(cursor->travel, travel);
    cursor->reach = (float)ray->radius * (1 + PACKET_ERROR) + PACKET_ERROR * sum_of(length);
    cursor->limit = limit_of(ray);
    cursor->child = 0;
    cursor->top = BOTTOM;
    cursor->children[BOTTOM] = TREE_NO_CHILD;
    cursor->keys[BOTTOM] = 0;
    memset(cursor->children, 0, TREE_WIDTH * sizeof *cursor->children);
}

/* Each lane is compared with its partner, and those in the mask take the larger. */
#define EXCHANGE(keys, partners, mask)                                                                       \
    _mm256_blend_epi32(_mm256_min_epi32(keys, partners), _mm256_max_epi32(keys, partners), mask)

/* A bitonic network. */
static inline __m256i smallest_first(__m256i keys) {
    keys = EXCHANGE(keys, _mm256_shuffle_epi32(keys, 0xb1), 0xaa);
    keys = EXCHANGE(keys, _mm256_shuffle_epi32(keys, 0x1b), 0xcc);
    keys = EXCHANGE(keys, _mm256_shuffle_epi32(keys, 0xb1), 0xaa);
    __m256i mirrored = _mm256_shuffle_epi32(_mm256_permute2x128_si256(keys, keys, 1), 0x1b);
    keys = EXCHANGE(keys, mirrored, 0xf0);
    keys = EXCHANGE(keys, _mm256_shuffle_epi32(keys, 0x4e), 0xcc);
    return EXCHANGE(keys, _mm256_shuffle_epi32(keys, 0xb1), 0xaa);
}

static inline __m256 crossing(const float *row, float inverse, float offset) {
    return _mm256_fmsub_ps(_mm256_loadu_ps(row), _mm256_set1_ps(inverse), _mm256_set1_ps(offset));
}

static inline __m256 entering(const struct cursor *cursor, const float *bounds, int axis) {
    return crossing(bounds + cursor->near[axis], cursor->inverse[axis], cursor->lead[axis]);
}

static inline __m256 leaving(const struct cursor *cursor, const float *bounds, int axis) {
    return crossing(bounds + cursor->far[axis], cursor->inverse[axis], cursor->trail[axis]);
}

/* Stacks the children that it reaches, the nearest on top. */
static inline void open_node(struct cursor *cursor, const struct tree_node *node) {
    const float *bounds = (const float *)node->bounds;
    __m256 enter = _mm256_max_ps(_mm256_max_ps(entering(cursor, bounds, 0), entering(cursor, bounds, 1)),
                                 _mm256_max_ps(entering(cursor, bounds, 2), _mm256_setzero_ps()));
    __m256 leave = _mm256_min_ps(_mm256_min_ps(leaving(cursor, bounds, 0), leaving(cursor, bounds, 1)),
                                 _mm256_min_ps(leaving(cursor, bounds, 2), _mm256_set1_ps(cursor->limit)));
    __m256 missed = _mm256_cmp_ps(enter, leave, _CMP_NLE_UQ);
    /* The lowest bits of a key become its slot, and a miss becomes -1. */
    __m256i keys = _mm256_and_si256(_mm256_castps_si256(enter), _mm256_set1_epi32(INT32_MAX - 7));
    keys = _mm256_or_si256(keys, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    keys = smallest_first(_mm256_or_si256(keys, _mm256_castps_si256(missed)));
    __m256i children = _mm256_loadu_si256((const __m256i *)node->children);
    uint32_t first = cursor->top - TREE_WIDTH;
    _mm256_storeu_si256((__m256i *)(cursor->keys + first), keys);
    _mm256_storeu_si256((__m256i *)(cursor->children + first), _mm256_permutevar8x32_epi32(children, keys));
    cursor->top = first + (uint32_t)_mm_popcnt_u32((unsigned)_mm256_movemask_ps(missed));
}

/* Takes the nearest that is still within the limit, or else the eighth, which does no harm. */
static inline void pop(struct cursor *cursor) {
    __m256i limit = _mm256_or_si256(_mm256_castps_si256(_mm256_set1_ps(cursor->limit)), _mm256_set1_epi32(7));
    const char *keys = (const char *)cursor + offsetof(struct cursor, keys) + cursor->top * sizeof(int32_t);
    __m256i beyond = _mm256_cmpgt_epi32(_mm256_loadu_si256((const __m256i *)keys), limit);
    uint32_t taken =
        cursor->top + _tzcnt_u32(~(unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(beyond)) | 0x80);
    cursor->child = cursor->children[taken];
    cursor->top = taken + 1;
}

static inline __m256 along_normals(const struct tree_packet *packet, const __m256 v[3]) {
    __m256 sum = _mm256_mul_ps(_mm256_loadu_ps(packet->normals[0]), v[0]);
    sum = _mm256_fmadd_ps(_mm256_loadu_ps(packet->normals[1]), v[1], sum);
    return _mm256_fmadd_ps(_mm256_loadu_ps(packet->normals[2]), v[2], sum);
}

static inline __m256 from_shorts(const int16_t *shorts) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)shorts)));
}

/* The least that a ray is beyond an edge between two fractions, in PACKET_UNITs. */
static inline __m256 beyond_edge(const struct tree_packet *packet, int edge, const __m256 origin[3],
                                 const __m256 travel[3], __m256 enter, __m256 leave) {
    const int16_t(*normals)[TREE_WIDTH] = packet->edge_normals[edge];
    __m256 x = from_shorts(normals[0]), y = from_shorts(normals[1]), z = from_shorts(normals[2]);
    __m256 first = _mm256_fmsub_ps(x, origin[0], _mm256_loadu_ps(packet->edge_offsets[edge]));
    first = _mm256_fmadd_ps(z, origin[2], _mm256_fmadd_ps(y, origin[1], first));
    __m256 rate = _mm256_fmadd_ps(z, travel[2], _mm256_fmadd_ps(y, travel[1], _mm256_mul_ps(x, travel[0])));
    return _mm256_min_ps(_mm256_fmadd_ps(rate, enter, first), _mm256_fmadd_ps(rate, leave, first));
}

/* A bit for each triangle that the ray may reach, as in tree_sift.h. */
static inline unsigned sift(const struct cursor *cursor, const struct tree_ray *ray,
                            const struct tree_packet *packet) {
    __m128 offset = _mm256_cvtpd_ps(_mm256_sub_pd(
        _mm256_setr_pd(ray->origin.x, ray->origin.y, ray->origin.z, 0),
        _mm256_cvtps_pd(_mm_setr_ps(packet->origin[0], packet->origin[1], packet->origin[2], 0))));
    __m256 reach = _mm256_set1_ps(cursor->reach + PACKET_ERROR * (sum_of(magnitudes(offset)) + packet->size));
    const __m256 origin[] = {_mm256_broadcastss_ps(offset), _mm256_broadcastss_ps(_mm_movehdup_ps(offset)),
                             _mm256_broadcastss_ps(_mm_movehl_ps(offset, offset))};
    const __m256 travel[] = {_mm256_set1_ps(cursor->travel[0]), _mm256_set1_ps(cursor->travel[1]),
                             _mm256_set1_ps(cursor->travel[2])};
    __m256 depth = _mm256_sub_ps(_mm256_loadu_ps(packet->offsets), along_normals(packet, origin));
    __m256 per_slope = _mm256_div_ps(_mm256_set1_ps(1), along_normals(packet, travel));
    __m256 one = _mm256_mul_ps(_mm256_sub_ps(depth, reach), per_slope);
    __m256 other = _mm256_mul_ps(_mm256_add_ps(depth, reach), per_slope);
    __m256 enter = _mm256_max_ps(_mm256_min_ps(one, other), _mm256_setzero_ps());
    __m256 leave = _mm256_min_ps(_mm256_max_ps(one, other), _mm256_set1_ps(cursor->limit));
    __m256 beyond = _mm256_max_ps(beyond_edge(packet, 0, origin, travel, enter, leave),
                                  _mm256_max_ps(beyond_edge(packet, 1, origin, travel, enter, leave),
                                                beyond_edge(packet, 2, origin, travel, enter, leave)));
    __m256 reached =
        _mm256_and_ps(_mm256_cmp_ps(enter, leave, _CMP_LE_OQ),
                      _mm256_cmp_ps(beyond, _mm256_mul_ps(reach, _mm256_set1_ps(PACKET_UNIT)), _CMP_LE_OQ));
    return _bzhi_u32((unsigned)_mm256_movemask_ps(reached), packet->count);
}

struct wave {
    const struct tree *tree;
    const struct tree_ray *rays;
    tree_visit_many *visit;
    void *context;
    struct ray_list at_nodes, at_items;
    struct cursor cursors[MOST_RAYS];
};

struct lone_walk {
    const struct wave *wave;
    uint32_t ray;
};

static double visit_alone(void *context, uint32_t item) {
    const struct lone_walk *walk = context;
    walk->wave->visit(walk->wave->context, &(struct tree_find){walk->ray, item}, 1);
    return walk->wave->rays[walk->ray].limit;
}

static void walk_alone(const struct wave *wave, uint32_t number) {
    const struct tree_ray *ray = &wave->rays[number];
    tree_walker_avx2.along(wave->tree, &(struct arc){ray->origin, ray->travel, vec_zero()}, ray->limit,
                           ray->radius, visit_alone, &(struct lone_walk){wave, number});
}

/* Gives each its next child, and lists it by what that is. In one loop,
 * each load would wait to learn where the stores before it go. */
static inline void advance(struct wave *wave, struct ray_list *list) {
    size_t count = list->count;
    list->count = 0;
    struct cursor *listed[MOST_RAYS];
    uint32_t children[MOST_RAYS];
    for (size_t i = 0; i < count; i++) {
        pop(listed[i] = list->cursors[i]);
        children[i] = listed[i]->child;
    }
    size_t nodes = wave->at_nodes.count, items = wave->at_items.count;
    for (size_t i = 0; i < count; i++) {
        wave->at_nodes.cursors[nodes] = wave->at_items.cursors[items] = listed[i];
        nodes += children[i] < TREE_ITEM_BIT;
        items += children[i] - TREE_ITEM_BIT < TREE_NO_CHILD - TREE_ITEM_BIT;
    }
    wave->at_nodes.count = nodes;
    wave->at_items.count = items;
}

static void open_nodes(struct wave *wave) {
    const struct tree_node *nodes = wave->tree->nodes.items;
    size_t count = wave->at_nodes.count;
    for (size_t i = 0; i < count; i++) {
        struct cursor *cursor = wave->at_nodes.cursors[i];
        if (cursor->top >= TREE_WIDTH) {
            open_node(cursor, &nodes[cursor->child]);
        } else {
            walk_alone(wave, cursor->ray);
            cursor->top = BOTTOM;
        }
    }
    advance(wave, &wave->at_nodes);
}

static size_t sift_packets(const struct wave *wave, struct tree_find *finds) {
    unsigned reached[MOST_RAYS];
    uint32_t firsts[MOST_RAYS];
    size_t count = wave->at_items.count, found = 0;
    for (size_t i = 0; i < count; i++) {
        const struct cursor *cursor = wave->at_items.cursors[i];
        struct tree_packet room;
        const struct tree_packet *packet = packet_of(wave->tree, cursor->child & ~TREE_ITEM_BIT, &room);
        reached[i] = sift(cursor, &wave->rays[cursor->ray], packet);
        firsts[i] = packet->first;
    }
    for (size_t i = 0; i < count; i++) {
        unsigned left = reached[i];
        do {
            finds[found] = (struct tree_find){wave->at_items.cursors[i]->ray, firsts[i] + _tzcnt_u32(left)};
            found += left != 0;
        } while (left &= left - 1);
    }
    return found;
}

static void visit_items(struct wave *wave) {
    struct tree_find finds[MOST_RAYS * TREE_WIDTH + 1];
    struct cursor *const *cursors = wave->at_items.cursors;
    size_t count = wave->at_items.count, found = 0;
    if (wave->tree->triangles.vertices)
        found = sift_packets(wave, finds);
    else
        for (; found < count; found++)
            finds[found] = (struct tree_find){cursors[found]->ray, cursors[found]->child & ~TREE_ITEM_BIT};
    if (found > 0) wave->visit(wave->context, finds, found);
    for (size_t i = 0; i < found; i++)
        wave->cursors[finds[i].ray].limit = limit_of(&wave->rays[finds[i].ray]);
    advance(wave, &wave->at_items);
}

void tree_walk_rays_avx2(const struct tree *tree, const struct tree_ray *rays, size_t count,
                         tree_visit_many *visit, void *context) {
    if (tree->nodes.count == 0) return;
    struct wave wave;
    wave.tree = tree;
    wave.rays = rays;
    wave.visit = visit;
    wave.context = context;
    wave.at_nodes.count = wave.at_items.count = 0;
    for (uint32_t ray = 0; ray < count; ray++) {
        if (tree->frames.count > 0) {
            walk_alone(&wave, ray);
        } else {
            start(&wave.cursors[ray], &rays[ray]);
            wave.cursors[ray].ray = ray;
            wave.at_nodes.cursors[wave.at_nodes.count++] = &wave.cursors[ray];
        }
    }
    while (wave.at_nodes.count + wave.at_items.count > 0) {
        /* The longer list has more to overlap. */
        if (wave.at_nodes.count > wave.at_items.count)
            open_nodes(&wave);
        else
            visit_items(&wave);
    }
}
