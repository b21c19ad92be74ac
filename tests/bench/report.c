#include "report.h"

#include "bench.h"

#include <stdarg.h>
#include <stdio.h>

void report_add(struct report *report, double value, enum bound bound, double target, const char *unit,
                const char *measure, ...) {
    if (report->count == sizeof report->rows / sizeof report->rows[0]) fail("the report is full");
    struct report_row *row = &report->rows[report->count++];
    *row = (struct report_row){.unit = unit, .value = value, .target = target, .bound = bound};
    va_list arguments;
    va_start(arguments, measure);
    vsnprintf(row->measure, sizeof row->measure, measure, arguments);
    va_end(arguments);
}

void report_print(const struct report *report) {
    size_t met_count = 0;
    printf("\n%-60s %9s%-6s %s\n", "Measure", "Result", "", "Target");
    for (const struct report_row *row = report->rows; row < report->rows + report->count; row++) {
        bool met = row->bound == AT_LEAST ? row->value >= row->target : row->value <= row->target;
        met_count += met;
        printf("%-60s %9.2f%-6s %s %-6g %s\n", row->measure, row->value, row->unit,
               row->bound == AT_LEAST ? ">=" : "<=", row->target, met ? "met" : "MISSED");
    }
    printf("%zu of %zu targets met\n", met_count, report->count);
}
