/* The walker for any processor, four lanes wide, and the choice between walkers. */
#include "geometry/bvh/tree_walker.h"

#include "base/compiler.h"

#if HAS_EXTENSIONS

#define LANE_COUNT 4
typedef float lanes __attribute__((vector_size(16)));
typedef int32_t lane_bits __attribute__((vector_size(16)));

static inline lanes lanes_load(const float *floats) {
    lanes loaded;
    memcpy(&loaded, floats, sizeof loaded);
    return loaded;
}

static inline lanes lanes_from_shorts(const int16_t *shorts) {
    return __builtin_convertvector(((lane_bits){shorts[0], shorts[1], shorts[2], shorts[3]}), lanes);
}

#ifdef __SSE2__
#include <emmintrin.h>

#define lanes_min _mm_min_ps
#define lanes_max _mm_max_ps

static inline unsigned lanes_at_most(lanes a, lanes b) {
    return (unsigned)_mm_movemask_ps(_mm_cmple_ps(a, b));
}
#else
static inline lanes lanes_choose(lane_bits choice, lanes if_set, lanes if_clear) {
    return (lanes)((choice & (lane_bits)if_set) | (~choice & (lane_bits)if_clear));
}

static inline lanes lanes_min(lanes a, lanes b) {
    return lanes_choose(a < b, a, b);
}

static inline lanes lanes_max(lanes a, lanes b) {
    return lanes_choose(a > b, a, b);
}

static inline unsigned lanes_at_most(lanes a, lanes b) {
    lane_bits bits = (a <= b) & (lane_bits){1, 2, 4, 8};
    return (unsigned)(bits[0] + bits[1] + bits[2] + bits[3]);
}
#endif

#include "geometry/bvh/tree_walk_lanes.h"

#endif

bool processor_has_avx2(void) {
#ifdef SALVO_HAVE_AVX2
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

const struct tree_walker *tree_walker_for(bool use_avx2) {
#if HAS_EXTENSIONS
    static const struct tree_walker portable = {walk_along, walk_near, NULL};
#ifdef SALVO_HAVE_AVX2
    if (use_avx2 && processor_has_avx2()) return &tree_walker_avx2;
#endif
    (void)use_avx2;
    return &portable;
#else
    (void)use_avx2;
    return &tree_walker_plain;
#endif
}
