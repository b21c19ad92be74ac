/* Times several methods in interleaved rounds, so that a noisy machine treats them alike. */
#ifndef SALVO_BENCH_MEASURE_H
#define SALVO_BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>

struct tick {
    size_t items; /* What its cost is divided by: live projectiles, for most. */
    size_t hits, expiries;
};

/* One way of doing a job, a tick at a time. */
struct method {
    const char *name;
    void *state;
    struct tick (*tick)(void *state);
    void (*destroy)(void *state); /* May be NULL. */
    size_t ticks_per_round;
    /* Work on several threads needs the wall clock. Otherwise it is the thread's CPU clock, which leaves out
     * the time that other programs take. */
    bool wall_clock;
    /* Work on either side of each tick that is not timed. Either may be NULL. */
    void (*before)(void *state), (*after)(void *state);

    /* Filled by measure(). */
    struct tick *ticks;
    size_t tick_count, round_count;
    double *round_costs;                      /* ns an item. */
    double cost;                              /* Their median. */
    double median_tick, p99_tick, worst_tick; /* ms. */
};

void measure(struct method *methods, size_t method_count, size_t rounds);
/* The median over rounds of one's cost divided by the other's. They must have been measured together. */
double cost_ratio(const struct method *numerator, const struct method *denominator);
/* The sum of the first ticks that were measured. */
struct tick tick_total(const struct method *method, size_t tick_count);
/* `item` heads the column of costs, as in "projectile-tick". */
void methods_print(const struct method *methods, size_t method_count, const char *item);
void methods_destroy(struct method *methods, size_t method_count);

#endif
