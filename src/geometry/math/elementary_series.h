/* The constants of elementary.c, which the kernels' vector forms of its functions share. */
#ifndef SALVO_GEOMETRY_MATH_ELEMENTARY_SERIES_H
#define SALVO_GEOMETRY_MATH_ELEMENTARY_SERIES_H

#include "geometry/math/elementary.h"

/* What the double PI falls short by. */
#define PI_LOW 0x1.1a62633145c07p-53
/* The high part has 33 bits, so that its product with any exponent is exact. */
#define LN2_HIGH 0x1.62e42fef00000p-1
#define LN2_LOW 0x1.473de6af278edp-34

enum {
    MANTISSA_BITS = 52,
    EXPONENT_BIAS = 1023
};

/* These add up to pi / 2. All but the last have 33 bits, so their products with a count are exact. */
static const double quarter_turn_parts[] = {0x1.921fb54400000p+0, 0x1.0b4611a600000p-34,
                                            0x1.3198a2e000000p-69, 0x1.b839a252049c1p-104};

static const double sin_terms[] = {
    -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
    -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};

static const double cos_terms[] = {-1.0 / 2,       1.0 / 24,        -1.0 / 720,         1.0 / 40320,
                                   -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000};

static const double atan_of_eighths[] = {0,
                                         0x1.fd5ba9aac2f6ep-4,
                                         0x1.f5b75f92c80ddp-3,
                                         0x1.6f61941e4def1p-2,
                                         0x1.dac670561bb4fp-2,
                                         0x1.1e00babdefeb4p-1,
                                         0x1.4978fa3269ee1p-1,
                                         0x1.700a7c5784634p-1,
                                         PI / 4};

static const double atan_terms[] = {-1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13};

static const double exp_terms[] = {1.0 / 2,       1.0 / 6,        1.0 / 24,        1.0 / 120,
                                   1.0 / 720,     1.0 / 5040,     1.0 / 40320,     1.0 / 362880,
                                   1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};

static const double log_terms[] = {2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,  2.0 / 11, 2.0 / 13,
                                   2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21, 2.0 / 23, 2.0 / 25};

#endif
