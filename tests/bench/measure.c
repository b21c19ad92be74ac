#include "measure.h"

#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double nanoseconds(const struct method *method) {
    struct timespec now;
    clock_gettime(method->wall_clock ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* By nearest rank. */
static double quantile(const double *values, size_t count, double fraction) {
    double *sorted = allocate(count, sizeof *sorted);
    memcpy(sorted, values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    double value = sorted[(size_t)ceil(fraction * (double)count) - 1];
    free(sorted);
    return value;
}

static void run_round(struct method *method, double *tick_times) {
    double total_time = 0, total_items = 0;
    for (size_t index = 0; index < method->ticks_per_round; index++) {
        if (method->before) method->before(method->state);
        double start = nanoseconds(method);
        struct tick tick = method->tick(method->state);
        double time = nanoseconds(method) - start;
        if (method->after) method->after(method->state);
        total_time += time;
        total_items += (double)tick.items;
        tick_times[method->tick_count] = time * 1e-6;
        method->ticks[method->tick_count++] = tick;
    }
    method->round_costs[method->round_count++] = total_time / total_items;
}

void measure(struct method *methods, size_t method_count, size_t rounds) {
    double **tick_times = allocate(method_count, sizeof *tick_times);
    for (size_t index = 0; index < method_count; index++) {
        struct method *method = &methods[index];
        method->ticks = allocate(rounds * method->ticks_per_round, sizeof *method->ticks);
        method->round_costs = allocate(rounds, sizeof *method->round_costs);
        tick_times[index] = allocate(rounds * method->ticks_per_round, sizeof **tick_times);
    }
    for (size_t round = 0; round < rounds; round++)
        for (size_t index = 0; index < method_count; index++)
            run_round(&methods[index], tick_times[index]);
    for (size_t index = 0; index < method_count; index++) {
        struct method *method = &methods[index];
        method->cost = quantile(method->round_costs, rounds, 0.5);
        method->median_tick = quantile(tick_times[index], method->tick_count, 0.5);
        method->p99_tick = quantile(tick_times[index], method->tick_count, 0.99);
        method->worst_tick = quantile(tick_times[index], method->tick_count, 1);
        free(tick_times[index]);
    }
    free((void *)tick_times);
}

double cost_ratio(const struct method *numerator, const struct method *denominator) {
    double *ratios = allocate(numerator->round_count, sizeof *ratios);
    for (size_t round = 0; round < numerator->round_count; round++)
        ratios[round] = numerator->round_costs[round] / denominator->round_costs[round];
    double ratio = quantile(ratios, numerator->round_count, 0.5);
    free(ratios);
    return ratio;
}

struct tick tick_total(const struct method *method, size_t tick_count) {
    struct tick total = {0};
    for (const struct tick *tick = method->ticks; tick < method->ticks + tick_count; tick++) {
        total.items += tick->items;
        total.hits += tick->hits;
        total.expiries += tick->expiries;
    }
    return total;
}

void methods_print(const struct method *methods, size_t method_count, const char *item) {
    printf("  %-20s ns/%-16s %9s %9s %9s %10s %14s\n", "", item, "median ms", "99th ms", "worst ms",
           "hits/tick", "expiries/tick");
    for (const struct method *method = methods; method < methods + method_count; method++) {
        struct tick total = tick_total(method, method->tick_count);
        double ticks = (double)method->tick_count;
        printf("  %-20s %19.2f %9.3f %9.3f %9.3f %10.1f %14.1f\n", method->name, method->cost,
               method->median_tick, method->p99_tick, method->worst_tick, (double)total.hits / ticks,
               (double)total.expiries / ticks);
    }
}

void methods_destroy(struct method *methods, size_t method_count) {
    for (struct method *method = methods; method < methods + method_count; method++) {
        if (method->destroy) method->destroy(method->state);
        free(method->ticks);
        free(method->round_costs);
    }
}
