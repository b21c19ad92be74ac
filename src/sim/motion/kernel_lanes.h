/* Several doubles at once, as many as the processor that this file is compiled for can take. Every lane gets
 * the same bits at any width. */
#ifndef SALVO_SIM_MOTION_KERNEL_LANES_H
#define SALVO_SIM_MOTION_KERNEL_LANES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX2__)
#include <immintrin.h>
#define LANE_COUNT 4
#else
#define LANE_COUNT 2
#endif

typedef double lanes __attribute__((vector_size(8 * LANE_COUNT)));
/* As a mask, each lane is all ones or all zeros. */
typedef uint64_t lane_bits __attribute__((vector_size(8 * LANE_COUNT)));

#define LANES_INLINE static inline __attribute__((always_inline))
#define WHERE(comparison) ((lane_bits)(comparison))
#define SIGN_BIT (UINT64_C(1) << 63)
/* Adding this leaves no bits for a fraction, and the nearest integer in the lowest ones. */
#define ROUNDER 0x1.8p52

LANES_INLINE lanes lanes_all(double value) {
    return value - (lanes){0};
}

LANES_INLINE lanes lanes_load(const double *source) {
    lanes value;
    memcpy(&value, source, sizeof value);
    return value;
}

LANES_INLINE void lanes_store(double *target, lanes value) {
    memcpy(target, &value, sizeof value);
}

LANES_INLINE lanes lanes_select(lane_bits mask, lanes set, lanes clear) {
#if defined(__AVX2__)
    return _mm256_blendv_pd(clear, set, (lanes)mask);
#else
    return (lanes)((mask & (lane_bits)set) | (~mask & (lane_bits)clear));
#endif
}

LANES_INLINE lanes lanes_greater(lanes a, lanes b) {
#if defined(__AVX2__)
    return _mm256_max_pd(a, b);
#else
    return lanes_select(WHERE(a > b), a, b);
#endif
}

/* A bit for each lane of a mask, and back. */
LANES_INLINE uint64_t lanes_flags(lane_bits mask) {
#if defined(__AVX2__)
    return (uint64_t)_mm256_movemask_pd((lanes)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2);
#endif
}

LANES_INLINE lane_bits lanes_from_flags(uint64_t flags) {
#if defined(__AVX2__)
    return WHERE((flags & (lane_bits){1, 2, 4, 8}) != 0);
#else
    return (lane_bits){-(flags & 1), -(flags >> 1 & 1)};
#endif
}

LANES_INLINE bool lanes_every(lane_bits mask) {
    return lanes_flags(mask) == (1 << LANE_COUNT) - 1;
}

typedef float narrow_lanes __attribute__((vector_size(4 * LANE_COUNT)));

LANES_INLINE lanes lanes_widen(const float *source) {
    narrow_lanes value;
    memcpy(&value, source, sizeof value);
#if defined(__AVX2__)
    return _mm256_cvtps_pd(value);
#else
    return __builtin_convertvector(value, lanes);
#endif
}

/* Gives what it stored. */
LANES_INLINE lanes lanes_narrow(float *target, lanes value) {
    narrow_lanes rounded = __builtin_convertvector(value, narrow_lanes);
    /* Without this GCC 12 would drop a rounding that is read back. */
#if defined(__AVX2__)
    __asm__("" : "+x"(rounded));
#elif !defined(__clang__)
    __asm__("" : "+m"(rounded));
#endif
    memcpy(target, &rounded, sizeof rounded);
    return lanes_widen(target);
}

LANES_INLINE lanes lanes_narrow_where(lane_bits mask, float *target, lanes value) {
    return lanes_narrow(target, lanes_select(mask, value, lanes_widen(target)));
}

LANES_INLINE lanes lanes_abs(lanes value) {
    return (lanes)((lane_bits)value & ~SIGN_BIT);
}

/* Negates where the top bit of `sign` is set. */
LANES_INLINE lanes lanes_flip(lanes value, lane_bits sign) {
    return (lanes)((lane_bits)value ^ (sign & SIGN_BIT));
}

LANES_INLINE lanes lanes_sqrt(lanes value) {
#if defined(__AVX2__)
    return _mm256_sqrt_pd(value);
#else
    return (lanes){__builtin_sqrt(value[0]), __builtin_sqrt(value[1])};
#endif
}

LANES_INLINE lanes lanes_floor(lanes value) {
#if defined(__AVX2__)
    return _mm256_floor_pd(value);
#else
    lanes size = lanes_abs(value);
    lanes nearest =
        lanes_flip(lanes_select(WHERE(size < 0x1p52), size + 0x1p52 - 0x1p52, size), (lane_bits)value);
    return lanes_select(WHERE(nearest > value), nearest - 1, nearest);
#endif
}

#endif
