/* Each operation, on each path, against the scalar function that Lua would use. */
#include "base/memory.h"
#include "base/random.h"
#include "geometry/math/elementary.h"
#include "sim/motion/kernel_program.h"
#include "suite.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static double expected(int operation, double a, double b) {
    switch (operation) {
    case KERNEL_ADD: return a + b;
    case KERNEL_SUBTRACT: return a - b;
    case KERNEL_MULTIPLY: return a * b;
    case KERNEL_ADD_PRODUCT: return a + b * a;
    case KERNEL_SUBTRACT_PRODUCT: return a - b * a;
    case KERNEL_SUBTRACT_FROM_PRODUCT: return b * a - a;
    case KERNEL_DIVIDE: return a / b;
    case KERNEL_NEGATE: return -a;
    case KERNEL_ABS: return fabs(a);
    case KERNEL_SQRT: return sqrt(a);
    case KERNEL_FLOOR: return floor(a);
    case KERNEL_FMOD: return fmod(a, b);
    case KERNEL_LESS: return a < b ? a : b;
    case KERNEL_LESS_OR_EQUAL: return a <= b ? a : b;
    case KERNEL_SIN: return elementary_sin(a);
    case KERNEL_COS: return elementary_cos(a);
    case KERNEL_TAN: return elementary_tan(a);
    case KERNEL_ATAN2: return elementary_atan2(a, b);
    case KERNEL_EXP: return elementary_exp(a);
    case KERNEL_LOG: return elementary_log(a);
    default: return elementary_pow(a, b);
    }
}

static double draw(uint64_t *stream) {
    static const double edges[] = {0,      1,      0.1,   0.5,     2,       PI / 4,       PI / 2,   PI,
                                   0x1p20, 0x1p52, 709.5, DBL_MIN, DBL_MAX, DBL_TRUE_MIN, INFINITY, NAN};
    uint64_t choice = random_next(stream);
    double sign = choice & 1 ? -1 : 1, unit = random_unit(random_next(stream));
    switch (choice >> 1 & 7) {
    case 0: return sign * edges[(choice >> 8) % COUNT_OF(edges)];
    case 1: return sign * ldexp(unit, (int)((choice >> 8) % 2000) - 1000);
    case 2: return sign * ldexp(unit, (int)((choice >> 8) % 120) - 60);
    case 3: return sign * floor(unit * 600) / 60;
    case 4: return sign * unit * 800;
    default: return sign * unit * 8;
    }
}

static bool same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void check_operation(int operation, bool avx2) {
    /* A mask means something only to a select. */
    bool compares = operation == KERNEL_LESS || operation == KERNEL_LESS_OR_EQUAL;
    struct kernel_instruction code[] = {{(uint16_t)operation, 2, {0, 1, 0}}, {KERNEL_SELECT, 2, {2, 0, 1}}};
    struct kernel_program program = {.instructions = code, .instruction_count = compares ? 2 : 1};
    kernel_register registers[3];
    uint64_t stream = 1;
    for (int round = 0; round < (getenv("SALVO_FULL") ? 200000 : 2000); round++) {
        size_t count = round % 2 ? KERNEL_BLOCK : 1 + random_next(&stream) % KERNEL_BLOCK;
        for (size_t i = 0; i < KERNEL_BLOCK; i++) {
            registers[0][i] = draw(&stream);
            registers[1][i] = draw(&stream);
        }
        kernel_run(&program, registers, count, avx2);
        for (size_t i = 0; i < count; i++) {
            double a = registers[0][i], b = registers[1][i], wanted = expected(operation, a, b);
            if (!same(registers[2][i], wanted))
                ck_abort_msg("operation %d of %a, %a: %a, not %a", operation, a, b, registers[2][i], wanted);
        }
    }
}

static void check_operations(bool avx2) {
    for (int operation = 0; operation < KERNEL_OPERATION_COUNT; operation++)
        if (operation != KERNEL_SELECT) check_operation(operation, avx2);
}

START_TEST(the_portable_path_gives_the_scalar_bits) {
    check_operations(false);
}
END_TEST

START_TEST(the_avx2_path_gives_the_scalar_bits) {
    bool has_avx2 = false;
#ifdef SALVO_HAVE_AVX2
    has_avx2 = __builtin_cpu_supports("avx2");
#endif
    if (!has_avx2) SKIP_TEST("no AVX2");
    check_operations(true);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("kernel machine");
    TCase *tests = tcase_create("operations");
    tcase_set_timeout(tests, 300);
    tcase_add_test(tests, the_portable_path_gives_the_scalar_bits);
    tcase_add_test(tests, the_avx2_path_gives_the_scalar_bits);
    suite_add_tcase(suite, tests);
    return suite;
}
