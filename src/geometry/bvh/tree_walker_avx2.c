/* The walker that tests all eight children at once. */
#include "geometry/bvh/tree_walker.h"

#include <immintrin.h>
#include <stdint.h>

#define LANE_COUNT 8
typedef float lanes __attribute__((vector_size(32)));

#define lanes_load _mm256_loadu_ps
#define lanes_min _mm256_min_ps
#define lanes_max _mm256_max_ps

static inline lanes lanes_from_shorts(const int16_t *shorts) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)shorts)));
}

static inline unsigned lanes_at_most(lanes a, lanes b) {
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

#include "geometry/bvh/tree_walk_lanes.h"

const struct tree_walker tree_walker_avx2 = {walk_along, walk_near, tree_walk_rays_avx2};
