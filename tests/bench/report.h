/* The closing table: each measure beside its target. */
#ifndef SALVO_BENCH_REPORT_H
#define SALVO_BENCH_REPORT_H

#include <stdbool.h>
#include <stddef.h>

enum bound {
    AT_LEAST,
    AT_MOST
};

struct report {
    struct report_row {
        char measure[80];
        const char *unit;
        double value, target;
        enum bound bound;
    } rows[128];
    size_t count;
    /* The methods did not do the same work. This fails the run, which a missed target does not. */
    bool invalid;
};

/* `unit` is a literal such as "x" or " ms". The measure's name is a printf format. */
void report_add(struct report *report, double value, enum bound bound, double target, const char *unit,
                const char *measure, ...) __attribute__((format(printf, 6, 7)));
void report_print(const struct report *report);

#endif
