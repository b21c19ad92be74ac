/* The C library is the reference: it is accurate, though its last bit differs between machines. */
#include "suite.h"

#include "base/memory.h"
#include "base/random.h"
#include "geometry/math/elementary.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define TOLERANCE 1e-15
#define POW_TOLERANCE 1e-14

static const struct unary {
    const char *name;
    double (*ours)(double), (*reference)(double);
    double usual_range;
} functions[] = {
    {"sin", elementary_sin, sin, 20},   {"cos", elementary_cos, cos, 20},   {"tan", elementary_tan, tan, 20},
    {"asin", elementary_asin, asin, 1}, {"acos", elementary_acos, acos, 1}, {"exp", elementary_exp, exp, 750},
    {"log", elementary_log, log, 3},
};

static const double special_magnitudes[] = {0,    DBL_TRUE_MIN, DBL_MIN, 1e-155,   0.5,        1 - 0x1p-53,
                                            1,    1 + 0x1p-52,  2,       2.5,      3,          709.78,
                                            745,  1023,         1074,    0x1p20,   0x1p53 - 1, 0x1p53,
                                            1e22, 1e155,        DBL_MAX, INFINITY, NAN};

static double special(size_t index) {
    return index % 2 ? -special_magnitudes[index / 2] : special_magnitudes[index / 2];
}

static int sample_count(void) {
    return getenv("SALVO_FULL") ? 5000000 : 100000;
}

static double within(uint64_t *seed, double range) {
    return (2 * random_unit(random_next(seed)) - 1) * range;
}

static double of_any_size(uint64_t *seed) {
    double mantissa = within(seed, 1);
    return ldexp(mantissa, (int)within(seed, 1074));
}

static bool agrees(double value, double expected, double tolerance) {
    if (isnan(expected)) return isnan(value) && !signbit(value);
    if (!signbit(value) != !signbit(expected)) return false;
    if (isinf(expected)) return value == expected;
    return fabs(value - expected) <= tolerance * fabs(expected) + (expected == 0 ? 0 : DBL_TRUE_MIN);
}

/* These fail by hand, since each passing ck_assert costs a system call. */
static void compare_unary(const struct unary *function, double x) {
    double value = function->ours(x), expected = function->reference(x);
    if (!agrees(value, expected, TOLERANCE))
        ck_abort_msg("%s(%a) is %.17g, not %.17g", function->name, x, value, expected);
}

static void compare_binary(double a, double b) {
    if (!agrees(elementary_atan2(a, b), atan2(a, b), TOLERANCE))
        ck_abort_msg("atan2(%a, %a) is %.17g, not %.17g", a, b, elementary_atan2(a, b), atan2(a, b));
    if (!agrees(elementary_pow(a, b), pow(a, b), POW_TOLERANCE))
        ck_abort_msg("pow(%a, %a) is %.17g, not %.17g", a, b, elementary_pow(a, b), pow(a, b));
}

START_TEST(functions_of_one_argument_match_libm) {
    const struct unary *function = &functions[_i];
    uint64_t seed = 1;
    for (int i = sample_count(); i > 0; i--) {
        compare_unary(function, within(&seed, function->usual_range));
        compare_unary(function, within(&seed, 2e6));
        compare_unary(function, 1 + within(&seed, 1e-6));
        compare_unary(function, of_any_size(&seed));
        compare_unary(function, i * (PI / 2));
    }
    for (size_t i = 0; i < 2 * COUNT_OF(special_magnitudes); i++)
        compare_unary(function, special(i));
}
END_TEST

/* The double nearest to a multiple of pi / 2. glibc is 8 ulp out here, so this comes from exact fractions. */
START_TEST(the_hardest_angle_is_reduced_in_full) {
    ck_assert(agrees(elementary_cos(6381956970095103 * 0x1p797), -4.687165924254628e-19, TOLERANCE));
}
END_TEST

START_TEST(functions_of_two_arguments_match_libm) {
    uint64_t seed = 2;
    for (int i = sample_count(); i > 0; i--) {
        double usual = within(&seed, 10), any = of_any_size(&seed), near_one = 1 + within(&seed, 0.45);
        compare_binary(usual, within(&seed, 10));
        compare_binary(usual, floor(within(&seed, 70)));
        compare_binary(any, within(&seed, 2));
        compare_binary(any, of_any_size(&seed));
        compare_binary(near_one, within(&seed, 700) / log(near_one));
    }
    for (size_t i = 0; i < 2 * COUNT_OF(special_magnitudes); i++) {
        for (size_t j = 0; j < 2 * COUNT_OF(special_magnitudes); j++)
            compare_binary(special(i), special(j));
    }
}
END_TEST

START_TEST(whole_powers_are_exact) {
    for (int64_t base = 2; base < 30; base++) {
        int power = 1;
        for (int64_t exact = base; exact < INT64_C(1) << 53; exact *= base, power++) {
            ck_assert_double_eq(elementary_pow((double)base, power), (double)exact);
            ck_assert_double_eq(elementary_pow((double)base, -power), 1 / (double)exact);
        }
    }
    for (int power = -1074; power < 1024; power++)
        ck_assert_double_eq(elementary_pow(2, power), ldexp(1, power));
}
END_TEST

START_TEST(familiar_values_are_exact) {
    ck_assert_double_eq(elementary_sin(PI / 2), 1);
    ck_assert_double_eq(elementary_cos(PI), -1);
    ck_assert_double_eq(elementary_atan2(1, 1), PI / 4);
    ck_assert_double_eq(elementary_asin(1), PI / 2);
    ck_assert_double_eq(elementary_acos(-1), PI);
    ck_assert_double_eq(elementary_exp(0), 1);
    ck_assert_double_eq(elementary_log(elementary_exp(1)), 1);
    ck_assert_double_eq(elementary_pow(8, 1.0 / 3), 2);
    ck_assert_double_eq(elementary_pow(4, 1.5), 8);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("elementary");
    TCase *tests = tcase_create("accuracy");
    tcase_add_loop_test(tests, functions_of_one_argument_match_libm, 0, COUNT_OF(functions));
    tcase_add_test(tests, functions_of_two_arguments_match_libm);
    tcase_add_test(tests, the_hardest_angle_is_reduced_in_full);
    tcase_add_test(tests, whole_powers_are_exact);
    tcase_add_test(tests, familiar_values_are_exact);
    suite_add_tcase(suite, tests);
    return suite;
}
