/* Queues of what is due, by time and then by the order within an instant. */
#ifndef SALVO_SIM_STORE_EVENT_QUEUE_H
#define SALVO_SIM_STORE_EVENT_QUEUE_H

#include "base/memory.h"
#include "geometry/math/vector.h"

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

typedef ARRAY(struct queue_entry) entry_list;

/* Earliest first, and then by order. Timers with one delay arrive in that order already, so those wait in a
 * plain line, and only the rest pay for a binary heap. All zeros is an empty queue. */
struct event_queue {
    entry_list heap, line;
    size_t front;    /* The line's entries before this one are gone. */
    size_t refusals; /* Entries in a row that were too early for the line's end. */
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

/* Written without branches, as a heap's comparisons cannot be predicted. */
static inline bool queue_entry_precedes(const struct queue_entry *a, const struct queue_entry *b) {
    return (int)(a->time < b->time) | ((int)(a->time == b->time) & (int)(a->order < b->order));
}

/* The line's entry that has this many before it, or NULL. */
static inline const struct queue_entry *event_queue_in_line(const struct event_queue *queue, size_t place) {
    return queue->front + place < queue->line.count ? &queue->line.items[queue->front + place] : NULL;
}

/* NULL if it is empty. */
static inline const struct queue_entry *event_queue_first(const struct event_queue *queue) {
    const struct queue_entry *lined = event_queue_in_line(queue, 0);
    if (queue->heap.count == 0) return lined;
    return lined && queue_entry_precedes(lined, queue->heap.items) ? lined : queue->heap.items;
}

static inline double event_queue_next_time(const struct event_queue *queue) {
    const struct queue_entry *lined = event_queue_in_line(queue, 0);
    return lesser(lined ? lined->time : INFINITY, queue->heap.count ? queue->heap.items[0].time : INFINITY);
}

static inline size_t event_queue_count(const struct event_queue *queue) {
    return queue->heap.count + queue->line.count - queue->front;
}

/* Each in turn, in no order. */
static inline const struct queue_entry *event_queue_at(const struct event_queue *queue, size_t index) {
    return index < queue->heap.count ? &queue->heap.items[index]
                                     : event_queue_in_line(queue, index - queue->heap.count);
}

bool event_queue_push(const salvo_allocator *allocator, struct event_queue *queue, struct queue_entry entry);
struct queue_entry event_queue_pop(struct event_queue *queue);
/* Takes out the one that event_queue_at gives. */
void event_queue_remove(struct event_queue *queue, size_t index);
void event_queue_filter(struct event_queue *queue,
                        bool (*keeps)(const void *context, const struct queue_entry *entry),
                        const void *context);
void event_queue_clear(struct event_queue *queue);
void event_queue_free(const salvo_allocator *allocator, struct event_queue *queue);

/* Sorts entries that are in no order, latest first. Their times are on the grain, and from `start` on.
 * `spare` is empty, and lends its memory. */
void entries_sort(const salvo_allocator *allocator, entry_list *list, entry_list *spare, double start);
/* Of a sorted list, puts those up to `end` in an instant's order, and gives the number of the rest. */
size_t entries_sort_instant(const salvo_allocator *allocator, entry_list *list, entry_list *spare,
                            double end);

#endif
