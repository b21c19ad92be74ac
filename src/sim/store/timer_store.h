/* Timers and proximity watches: their records, their owners' lists and their queue. */
#ifndef SALVO_SIM_STORE_TIMER_STORE_H
#define SALVO_SIM_STORE_TIMER_STORE_H

#include "base/pool.h"
#include "sim/store/event_queue.h"
#include "sim/store/id.h"
#include "sim/store/play_store.h"

struct world;

struct timer {
    uint32_t slot, generation, previous, next, chain;
    bool live, scheduled, is_watch, repeats, awaits_input, closest;
    uint32_t play; /* The pattern that it runs in place of a hook, or 0. */
    salvo_id owner;
    uint64_t serial, chain_step;
    double first_due, period; /* For a watch, of its searches. */
    uint64_t count;
    double radius;
    uint64_t mask;
    uint32_t sensed, candidates; /* Lists of marks. */
};

struct timer_store {
    struct pool pool;
    uint64_t started;
    struct event_queue queue;
    size_t cancelled; /* Entries of the queue whose timer has ended. */
    struct play_store plays;
};

/* A ghost's timers have a store of their own, so that a prediction changes no real timer's id. Their slots
 * start here. */
#define FIRST_GHOST_TIMER (MAX_SLOTS + 8)

static inline double timer_due(const struct timer *timer) {
    return timer->first_due + (double)timer->count * timer->period;
}

/* NULL unless it is live. */
struct timer *timer_find(const struct world *world, salvo_id timer);

static inline struct timer *timer_of_entry(const struct world *world, const struct queue_entry *entry) {
    return timer_find(world, id_make(ID_TIMER, entry->index, entry->generation));
}

void timers_end_all(struct world *world, const uint32_t *first);

void timer_end(struct world *world, struct timer *timer);
/* Queues its next firing. False if memory runs out. */
bool timer_schedule(struct world *world, struct timer *timer);
/* Its owner must be alive and, if it is a projectile, have its cold record. NULL if memory runs out. A play's
 * is left for the caller to schedule. */
struct timer *timer_add(struct world *world, struct timer values);
void timers_free(const salvo_allocator *allocator, struct timer_store *store);

#endif
