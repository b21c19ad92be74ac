/* The functions of geometry/elementary.c over lanes, operation for operation, so that a kernel takes the
 * branches that its Lua would. Lanes with rare arguments go to the scalar function. */
#ifndef SALVO_SIM_MOTION_KERNEL_LANE_FUNCTIONS_H
#define SALVO_SIM_MOTION_KERNEL_LANE_FUNCTIONS_H

#include "base/memory.h"
#include "geometry/math/elementary_series.h"
#include "sim/motion/kernel_lanes.h"

#include <float.h>
#include <math.h>

/* Returns `result`, with `scalar` of the lane `i` wherever `usual` is clear. */
#define RETURN_WITH_RARE_LANES(result, usual, scalar)                                                        \
    do {                                                                                                     \
        lanes whole = (result);                                                                              \
        if (__builtin_expect(lanes_every(usual), 1)) return whole;                                           \
        double mended[LANE_COUNT];                                                                           \
        for (int i = 0; i < LANE_COUNT; i++)                                                                 \
            mended[i] = (usual)[i] ? whole[i] : (scalar);                                                    \
        return lanes_load(mended);                                                                           \
    } while (0)

LANES_INLINE lanes lanes_series(const double *terms, int count, lanes x) {
    lanes square = x * x, even = lanes_all(terms[count - 2]), odd = lanes_all(terms[count - 1]);
#pragma GCC unroll 8
    for (int i = count - 4; i >= 0; i -= 2) {
        even = even * square + terms[i];
        odd = odd * square + terms[i + 1];
    }
    return even + odd * x;
}

#define LANES_SERIES(terms, x) lanes_series(terms, (int)COUNT_OF(terms), x)

/* An angle as whole quarter turns, and the sine and cosine of the rest. */
struct lanes_turn {
    lane_bits quarters, usual;
    lanes sine, cosine;
};

LANES_INLINE struct lanes_turn lanes_reduce(lanes angle) {
    lanes size = lanes_abs(angle);
    lanes rounded = (lanes)((lane_bits)(angle * (2 / PI)) & WHERE(size > PI / 4)) + ROUNDER;
    lanes count = rounded - ROUNDER, rest = angle;
#pragma GCC unroll 4
    for (size_t i = 0; i < COUNT_OF(quarter_turn_parts); i++)
        rest -= count * quarter_turn_parts[i];
    lanes square = rest * rest;
    lanes sine = rest + rest * square * LANES_SERIES(sin_terms, square);
    return (struct lanes_turn){(lane_bits)rounded, WHERE(size <= 0x1p20),
                               lanes_select(WHERE(angle == 0), angle, sine),
                               1 + square * LANES_SERIES(cos_terms, square)};
}

LANES_INLINE lanes lanes_sin_after(struct lanes_turn turn, lane_bits quarters) {
    return lanes_flip(lanes_select(-(quarters & 1), turn.cosine, turn.sine), quarters << 62);
}

LANES_INLINE lanes lanes_sin(lanes angle) {
    struct lanes_turn turn = lanes_reduce(angle);
    RETURN_WITH_RARE_LANES(lanes_sin_after(turn, turn.quarters), turn.usual, elementary_sin(angle[i]));
}

LANES_INLINE lanes lanes_cos(lanes angle) {
    struct lanes_turn turn = lanes_reduce(angle);
    RETURN_WITH_RARE_LANES(lanes_sin_after(turn, turn.quarters + 1), turn.usual, elementary_cos(angle[i]));
}

LANES_INLINE lanes lanes_tan(lanes angle) {
    struct lanes_turn turn = lanes_reduce(angle);
    lanes ratio = lanes_sin_after(turn, turn.quarters) / lanes_sin_after(turn, turn.quarters + 1);
    RETURN_WITH_RARE_LANES(ratio, turn.usual, elementary_tan(angle[i]));
}

LANES_INLINE lanes lanes_gentle_atan(lanes slope) {
    lanes rounded = slope * 8 + ROUNDER, near = (rounded - ROUNDER) / 8, start = {0};
    lanes rest = (slope - near) / (1 + slope * near), square = rest * rest;
#pragma GCC unroll 4
    for (int i = 0; i < LANE_COUNT; i++)
        start[i] = atan_of_eighths[((lane_bits)rounded)[i] & 15];
    return start + (rest + rest * square * LANES_SERIES(atan_terms, square));
}

LANES_INLINE lanes lanes_atan2(lanes y, lanes x) {
    lanes rise = lanes_abs(y), run = lanes_abs(x);
    lane_bits steep = WHERE(rise > run), backwards = -((lane_bits)x >> 63);
    lanes slope = lanes_select(steep, run, rise) / lanes_select(steep, rise, run);
    lane_bits usual = WHERE(slope <= 1);
    lanes gentle = lanes_gentle_atan((lanes)((lane_bits)slope & usual));
    lanes angle = lanes_select(steep, PI / 2 + (PI_LOW / 2 + lanes_flip(gentle, ~backwards)),
                               lanes_select(backwards, PI + (PI_LOW - gentle), gentle));
    RETURN_WITH_RARE_LANES(lanes_flip(angle, (lane_bits)y), usual, elementary_atan2(y[i], x[i]));
}

struct wide_lanes {
    lanes high, low;
};

LANES_INLINE struct wide_lanes lanes_exact_sum(lanes a, lanes b) {
    lanes sum = a + b, b_part = sum - a;
    return (struct wide_lanes){sum, (a - (sum - b_part)) + (b - b_part)};
}

LANES_INLINE struct wide_lanes lanes_halves(lanes value) {
    lanes spread = value * (0x1p27 + 1), high = spread - (spread - value);
    return (struct wide_lanes){high, value - high};
}

LANES_INLINE struct wide_lanes lanes_exact_product(lanes a, lanes b) {
    struct wide_lanes x = lanes_halves(a), y = lanes_halves(b);
    lanes high = a * b;
    return (struct wide_lanes){high,
                               x.high * y.high - high + x.high * y.low + x.low * y.high + x.low * y.low};
}

LANES_INLINE lanes lanes_exp(lanes power) {
    lanes rounded = power * (1 / (LN2_HIGH + LN2_LOW)) + ROUNDER, doublings = rounded - ROUNDER;
    struct wide_lanes rest = lanes_exact_sum(power - doublings * LN2_HIGH, 0 - doublings * LN2_LOW);
    struct wide_lanes start = lanes_exact_sum(lanes_all(1), rest.high);
    lanes tail = rest.high * rest.high * LANES_SERIES(exp_terms, rest.high);
    lanes scale = (lanes)(((lane_bits)rounded + EXPONENT_BIAS) << MANTISSA_BITS);
    lane_bits usual = WHERE(lanes_abs(power) < 700);
    RETURN_WITH_RARE_LANES((start.high + (start.low + rest.low + tail)) * scale, usual,
                           elementary_exp(power[i]));
}

LANES_INLINE lanes lanes_log(lanes value) {
    lane_bits bits = (lane_bits)value, usual = WHERE(value >= DBL_MIN) & WHERE(value <= DBL_MAX);
    lanes exponent =
        (lanes)(bits >> MANTISSA_BITS | (lane_bits)lanes_all(ROUNDER)) - (ROUNDER + EXPONENT_BIAS);
    lanes mantissa = (lanes)((bits & ((UINT64_C(1) << MANTISSA_BITS) - 1)) | (lane_bits)lanes_all(1));
    lane_bits large = WHERE(mantissa * mantissa > 2);
    mantissa = lanes_select(large, mantissa / 2, mantissa);
    exponent = lanes_select(large, exponent + 1, exponent);

    struct wide_lanes divisor = lanes_exact_sum(mantissa, lanes_all(1));
    lanes ratio = (mantissa - 1) / divisor.high, square = ratio * ratio;
    struct wide_lanes back = lanes_exact_product(ratio, divisor.high);
    lanes ratio_low = (mantissa - 1 - back.high - back.low - ratio * divisor.low) / divisor.high;
    lanes tail = 2 * ratio_low * (1 + square) + ratio * square * LANES_SERIES(log_terms, square);
    struct wide_lanes head = lanes_exact_sum(exponent * LN2_HIGH, 2 * ratio);
    RETURN_WITH_RARE_LANES(head.high + (head.low + (tail + exponent * LN2_LOW)), usual,
                           elementary_log(value[i]));
}

/* The remainder is exact, so a repeating pattern turns over on the same tick as in Lua. The quotient may have
 * been rounded up, which shows as a remainder below zero. */
LANES_INLINE lanes lanes_fmod(lanes dividend, lanes divisor) {
    lanes size = lanes_abs(dividend), period = lanes_abs(divisor), quotient = lanes_floor(size / period);
    lane_bits usual = WHERE(quotient < 0x1p50) & WHERE(period > 0x1p-500) & WHERE(period < 0x1p500);
    struct wide_lanes taken = lanes_exact_product(quotient, period);
    lanes rest = size - taken.high - taken.low;
    rest = lanes_select(WHERE(rest < 0), rest + period, rest);
    RETURN_WITH_RARE_LANES(lanes_flip(rest, (lane_bits)dividend), usual, fmod(dividend[i], divisor[i]));
}

LANES_INLINE lanes lanes_pow(lanes base, lanes power) {
    for (int i = 0; i < LANE_COUNT; i++)
        base[i] = elementary_pow(base[i], power[i]);
    return base;
}

#endif
