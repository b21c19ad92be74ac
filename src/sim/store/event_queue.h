/* Queues of what is due, by time and then by the order within an instant. */
#ifndef SALVO_SIM_STORE_EVENT_QUEUE_H
#define SALVO_SIM_STORE_EVENT_QUEUE_H

#include "base/memory.h"

#include <math.h>

/* The order of events within an instant. */
enum rank {
    RANK_COLLISION,
    RANK_PROXIMITY,
    RANK_TIMER,
    RANK_STEERING,
    RANK_EXPIRY,
    RANK_CROSSING /* Of a zone by a target, or a zone's end. */
};

struct queue_entry {
    double time;
    uint64_t order;      /* The rank, and below it the serial of the projectile or timer. */
    uint32_t index;      /* Of an event or a timer. */
    uint32_t generation; /* Of a timer. For an event, its projectile's slot. */
};

/* A binary heap, earliest first and then by order. */
struct event_queue {
    ARRAY(struct queue_entry) entries;
};

static inline uint64_t queue_entry_order(enum rank rank, uint64_t serial) {
    return (uint64_t)rank << 60 | serial;
}

static inline enum rank queue_entry_rank(const struct queue_entry *entry) {
    return (enum rank)(entry->order >> 60);
}

/* Events are ordered by their times to half a nanosecond, which lets them be sorted as integers. */
#define GRAINS_A_SECOND 0x1p31

static inline double time_on_grain(double time) {
    return time < 0x1p22 ? (double)(int64_t)(time * GRAINS_A_SECOND) / GRAINS_A_SECOND : time;
}

static inline double event_queue_next_time(const struct event_queue *queue) {
    return queue->entries.count ? queue->entries.items[0].time : INFINITY;
}

bool event_queue_push(const salvo_allocator *allocator, struct event_queue *queue, struct queue_entry entry);
struct queue_entry event_queue_pop(struct event_queue *queue);
/* Sorts entries that are in no order, latest first. Their times are on the grain, and from `start` on.
 * `spare` is empty, and lends its memory. */
void event_queue_sort(const salvo_allocator *allocator, struct event_queue *queue, struct event_queue *spare,
                      double start);
/* Of a sorted queue, puts those up to `end` in an instant's order, and gives the number of the rest. */
size_t event_queue_sort_instant(const salvo_allocator *allocator, struct event_queue *queue,
                                struct event_queue *spare, double end);
/* Restores the heap after its entries were edited. */
void event_queue_reorder(struct event_queue *queue);

#endif
