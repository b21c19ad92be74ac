/* Each tests/c/test_*.c is one program: it defines test_suite(), and main.c runs it. */
#ifndef SALVO_TESTS_SUITE_H
#define SALVO_TESTS_SUITE_H

#include <check.h>

Suite *test_suite(void);

void test_record_skip(const char *reason);

/* In a test's own body: leaves it, and counts it as skipped rather than passed. */
#define SKIP_TEST(reason)                                                                                    \
    do {                                                                                                     \
        test_record_skip(reason);                                                                            \
        return;                                                                                              \
    } while (0)

#endif
