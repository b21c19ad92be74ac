/* Each function reduces its argument to a short range and sums a Taylor series there. Only operations that
 * IEEE 754 defines to the bit are used. NaN is returned as a constant, since a computed one's sign depends on
 * the processor. */
#include "geometry/math/elementary.h"

#include "geometry/math/elementary_series.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int exponent_of(double positive) {
    return (int)(bits_of(positive) >> MANTISSA_BITS) - EXPONENT_BIAS;
}

static uint64_t mantissa_of(double value) {
    return bits_of(value) & ((UINT64_C(1) << MANTISSA_BITS) - 1);
}

static double power_of_two(int exponent) {
    return from_bits((uint64_t)(exponent + EXPONENT_BIAS) << MANTISSA_BITS);
}

/* For magnitudes below 2^51, where the sum has no bits left for a fraction. */
static double nearest_integer(double value) {
    return (value + 0x1.8p52) - 0x1.8p52;
}

/* terms[0] + terms[1] x + ..., as two chains that the processor can overlap. `count` is even. */
static inline double series(const double *terms, int count, double x) {
    double square = x * x, even = terms[count - 2], odd = terms[count - 1];
#pragma GCC unroll 8
    for (int i = count - 4; i >= 0; i -= 2) {
        even = even * square + terms[i];
        odd = odd * square + terms[i + 1];
    }
    return even + odd * x;
}

#define SERIES(terms, x) series(terms, (int)(sizeof(terms) / sizeof((terms)[0])), x)

/* ---- Sine, cosine and tangent ---- */

/* An angle as whole quarter turns, of which only the last two bits count, and a rest within pi / 4. */
struct reduced {
    unsigned quarters;
    double rest;
};

/* 32 bits of 2 / pi, the first of them worth 2^-(position + 1). `position` is at least -64. */
static uint64_t two_over_pi_bits(int position) {
    static const uint32_t words[] = {
        0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
        0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e,
        0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b,
        0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d,
        0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
    int word = (position + 64) / 32, shift = (position + 64) % 32;
    return (((uint64_t)words[word] << 32 | words[word + 1]) >> (32 - shift)) & UINT32_MAX;
}

/* Payne and Hanek's method: multiply in integers by only those bits of 2 / pi that affect the result. */
static struct reduced reduce_huge(double positive) {
    enum {
        LIMBS = 6
    };
    uint64_t mantissa = mantissa_of(positive) | UINT64_C(1) << MANTISSA_BITS;
    int first = exponent_of(positive) - MANTISSA_BITS - 2;
    uint32_t turns[LIMBS]; /* The fraction of a whole turn, least significant limb first. */
    uint64_t carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        uint64_t limb = two_over_pi_bits(first + 32 * (LIMBS - 1 - i));
        uint64_t low = limb * (mantissa & UINT32_MAX) + (carry & UINT32_MAX);
        turns[i] = (uint32_t)low;
        carry = limb * (mantissa >> 32) + (low >> 32) + (carry >> 32);
    }

    bool round_up = turns[LIMBS - 1] >> 29 & 1;
    unsigned quarters = (turns[LIMBS - 1] >> 30) + round_up;
    double rest = 0;
    for (int i = 0; i < LIMBS; i++) {
        uint32_t limb = round_up ? ~turns[i] : turns[i];
        rest = (rest + (i == LIMBS - 1 ? limb & UINT32_MAX >> 2 : limb)) * 0x1p-32;
    }
    return (struct reduced){quarters, rest * (round_up ? -2 * PI : 2 * PI)};
}

static inline struct reduced reduce(double angle) {
    if (fabs(angle) <= PI / 4) return (struct reduced){0, angle};
    if (fabs(angle) > 0x1p20) {
        struct reduced huge = reduce_huge(fabs(angle));
        return angle > 0 ? huge : (struct reduced){0U - huge.quarters, -huge.rest};
    }
    double count = nearest_integer(angle * (2 / PI));
    double rest = angle - count * quarter_turn_parts[0] - count * quarter_turn_parts[1] -
                  count * quarter_turn_parts[2] - count * quarter_turn_parts[3];
    return (struct reduced){(unsigned)(int)count, rest};
}

static inline double small_sin(double angle) {
    double square = angle * angle;
    return angle + angle * square * SERIES(sin_terms, square);
}

static inline double small_cos(double angle) {
    double square = angle * angle;
    return 1 + square * SERIES(cos_terms, square);
}

static inline double sin_after_quarters(double angle, unsigned quarters) {
    if (!isfinite(angle)) return NAN;
    struct reduced reduced = reduce(angle);
    quarters += reduced.quarters;
    double value = quarters & 1 ? small_cos(reduced.rest) : small_sin(reduced.rest);
    return quarters & 2 ? -value : value;
}

double elementary_sin(double angle) {
    return angle == 0 ? angle : sin_after_quarters(angle, 0);
}

double elementary_cos(double angle) {
    return sin_after_quarters(angle, 1);
}

double elementary_tan(double angle) {
    if (!isfinite(angle)) return NAN;
    if (angle == 0) return angle;
    struct reduced reduced = reduce(angle);
    double sine = small_sin(reduced.rest), cosine = small_cos(reduced.rest);
    return reduced.quarters & 1 ? -cosine / sine : sine / cosine;
}

/* ---- Their inverses ---- */

/* For a slope from 0 to 1: the angle of the nearest eighth, plus the small angle from there. */
static double gentle_atan(double slope) {
    double eighths = nearest_integer(slope * 8), near = eighths / 8;
    double rest = (slope - near) / (1 + slope * near), square = rest * rest;
    return atan_of_eighths[(int)eighths] + (rest + rest * square * SERIES(atan_terms, square));
}

double elementary_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;
    double rise = fabs(y), run = fabs(x), angle;
    if (rise > run) {
        double from_vertical = gentle_atan(run / rise);
        angle = PI / 2 + (PI_LOW / 2 + (signbit(x) ? from_vertical : -from_vertical));
    } else {
        angle = rise == 0 ? 0 : gentle_atan(isinf(rise) ? 1 : rise / run);
        if (signbit(x)) angle = PI + (PI_LOW - angle);
    }
    return signbit(y) ? -angle : angle;
}

static double other_leg(double leg) {
    return fabs(leg) <= 1 ? sqrt((1 - leg) * (1 + leg)) : NAN;
}

double elementary_asin(double value) {
    return elementary_atan2(value, other_leg(value));
}

double elementary_acos(double value) {
    return elementary_atan2(other_leg(value), value);
}

/* ---- Exponentials and logarithms ---- */

/* high + low, to about twice a double's precision (Dekker, 1971). */
struct wide {
    double high, low;
};

static inline struct wide exact_sum(double a, double b) {
    double sum = a + b, b_part = sum - a;
    return (struct wide){sum, (a - (sum - b_part)) + (b - b_part)};
}

static inline struct wide halves(double value) {
    double spread = value * (0x1p27 + 1), high = spread - (spread - value);
    return (struct wide){high, value - high};
}

static inline struct wide exact_product(double a, double b) {
    struct wide x = halves(a), y = halves(b);
    double product = a * b;
    return (struct wide){product,
                         x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static double wide_exp(struct wide power) {
    if (power.high > 710) return INFINITY;
    if (power.high < -746) return 0;
    double doublings = nearest_integer(power.high * (1 / (LN2_HIGH + LN2_LOW)));
    double coarse = power.high - doublings * LN2_HIGH, fine = power.low - doublings * LN2_LOW;
    struct wide rest = exact_sum(coarse, fine), start = exact_sum(1, rest.high);
    double value = start.high + (start.low + rest.low + rest.high * rest.high * SERIES(exp_terms, rest.high));
    /* In two steps, since the whole factor may be out of range when the result is not. */
    int half = (int)doublings / 2;
    return value * power_of_two(half) * power_of_two((int)doublings - half);
}

double elementary_exp(double power) {
    return isnan(power) ? NAN : wide_exp((struct wide){power, 0});
}

/* For a finite value above 0. It uses log m = 2 atanh((m - 1) / (m + 1)), with m near 1. */
static struct wide wide_log(double value) {
    int exponent = 0;
    if (!isnormal(value)) {
        value *= 0x1p54;
        exponent = -54;
    }
    exponent += exponent_of(value);
    double mantissa = from_bits(mantissa_of(value) | bits_of(1));
    if (mantissa * mantissa > 2) {
        mantissa /= 2;
        exponent++;
    }

    struct wide divisor = exact_sum(mantissa, 1);
    double ratio = (mantissa - 1) / divisor.high, square = ratio * ratio;
    struct wide back = exact_product(ratio, divisor.high);
    double ratio_low = (mantissa - 1 - back.high - back.low - ratio * divisor.low) / divisor.high;
    double tail = 2 * ratio_low * (1 + square) + ratio * square * SERIES(log_terms, square);
    struct wide head = exact_sum(exponent * LN2_HIGH, 2 * ratio);
    return exact_sum(head.high, head.low + (tail + exponent * LN2_LOW));
}

double elementary_log(double value) {
    if (!(value >= 0)) return NAN;
    if (value == 0) return -INFINITY;
    return isinf(value) ? value : wide_log(value).high;
}

/* Exact whenever the result fits a double. */
static double multiply_out(double base, unsigned count) {
    double result = 1;
    for (; count > 0; count /= 2) {
        if (count & 1) result *= base;
        base *= base;
    }
    return result;
}

static double pow_of_magnitude(double base, double power) {
    if (base == 1) return 1;
    /* So large a power takes even the neighbours of 1 out of range. */
    if (base == 0 || isinf(base) || fabs(power) > 0x1p70) return (base > 1) == (power > 0) ? INFINITY : 0;
    if (power == 0.5) return sqrt(base);
    if (fabs(power) <= 64 && power == (int)power) {
        double product = multiply_out(base, (unsigned)fabs(power));
        if (isnormal(product)) return power > 0 ? product : 1 / product;
    }
    struct wide logarithm = wide_log(base), scaled = exact_product(logarithm.high, power);
    return wide_exp((struct wide){scaled.high, scaled.low + logarithm.low * power});
}

double elementary_pow(double base, double power) {
    if (power == 0 || base == 1) return 1;
    if (isnan(base) || isnan(power)) return NAN;
    double magnitude = pow_of_magnitude(fabs(base), power);
    if (!signbit(base)) return magnitude;
    if (floor(power) != power) return base == 0 || isinf(base) ? magnitude : NAN;
    bool odd = floor(power / 2) != power / 2;
    return odd ? -magnitude : magnitude;
}
