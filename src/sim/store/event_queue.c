#include "sim/store/event_queue.h"

#include "base/assert.h"
#include "base/compiler.h"

#include <string.h>

/* Written without branches, as a heap's comparisons cannot be predicted. */
static bool comes_before(const struct queue_entry *a, const struct queue_entry *b) {
    return (int)(a->time < b->time) | ((int)(a->time == b->time) & (int)(a->order < b->order));
}

static void rise(struct queue_entry *entries, size_t hole, struct queue_entry entry) {
    while (hole > 0 && comes_before(&entry, &entries[(hole - 1) / 2])) {
        entries[hole] = entries[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    entries[hole] = entry;
}

bool event_queue_push(const salvo_allocator *allocator, struct event_queue *queue, struct queue_entry entry) {
    ASSERT(!isnan(entry.time));
    if (!array_reserve(allocator, &queue->entries, queue->entries.count + 1)) return false;
    rise(queue->entries.items, queue->entries.count++, entry);
    return true;
}

struct queue_entry event_queue_pop(struct event_queue *queue) {
    ASSERT(queue->entries.count > 0);
    struct queue_entry *entries = queue->entries.items;
    struct queue_entry first = entries[0];
    size_t last = --queue->entries.count;
    size_t hole = 0;
    for (size_t child = 1; child < last; child = 2 * hole + 1) {
        child += comes_before(&entries[child + 1], &entries[child]) & (child + 1 < last);
        entries[hole] = entries[child];
        hole = child;
    }
    rise(entries, hole, entries[last]);
    return first;
}

static void heap_sort(struct event_queue *queue) {
    size_t count = queue->entries.count;
    event_queue_reorder(queue);
    while (queue->entries.count > 0) {
        struct queue_entry first = event_queue_pop(queue);
        queue->entries.items[queue->entries.count] = first;
    }
    queue->entries.count = count;
}

enum {
    DIGIT_BITS = 9,
    DIGIT_VALUES = 1 << DIGIT_BITS,
    FEWEST_FOR_DIGITS = 64
};

/* With no start, it is the order within an instant. */
static inline uint64_t key_of(const struct queue_entry *entry, const double *start) {
    return start ? (uint64_t)(int64_t)((entry->time - *start) * GRAINS_A_SECOND) : entry->order;
}

/* One stable pass of a radix sort, larger digits first. */
static inline void sort_by_digit(const struct queue_entry *from, struct queue_entry *to, size_t count,
                                 const double *start, unsigned shift) {
    uint32_t places[DIGIT_VALUES] = {0};
    for (size_t i = 0; i < count; i++)
        places[(key_of(&from[i], start) >> shift) % DIGIT_VALUES]++;
    for (uint32_t digit = 0, end = (uint32_t)count; digit < DIGIT_VALUES; digit++)
        places[digit] = end -= places[digit];
    for (size_t i = 0; i < count; i++)
        to[places[(key_of(&from[i], start) >> shift) % DIGIT_VALUES]++] = from[i];
}

ALWAYS_INLINE static inline void sort(const salvo_allocator *allocator, struct event_queue *queue,
                                      size_t first, struct event_queue *spare, const double *start) {
    struct queue_entry *entries = queue->entries.items + first;
    size_t count = queue->entries.count - first;
    if (count < FEWEST_FOR_DIGITS || !array_reserve(allocator, &spare->entries, queue->entries.capacity)) {
        heap_sort(&(struct event_queue){{entries, count, count}});
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= key_of(&entries[i], start) ^ key_of(&entries[0], start);
    struct queue_entry *from = entries, *to = spare->entries.items;
    while (differing) {
        unsigned shift = lowest_bit(differing);
        differing &= ~((uint64_t)(DIGIT_VALUES - 1) << shift);
        sort_by_digit(from, to, count, start, shift);
        struct queue_entry *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != entries) memcpy(entries, from, count * sizeof *entries);
}

void event_queue_sort(const salvo_allocator *allocator, struct event_queue *queue, struct event_queue *spare,
                      double start) {
    if (queue->entries.count > 1) sort(allocator, queue, 0, spare, &start);
}

size_t event_queue_sort_instant(const salvo_allocator *allocator, struct event_queue *queue,
                                struct event_queue *spare, double end) {
    size_t later = queue->entries.count;
    for (; later > 0 && queue->entries.items[later - 1].time <= end; later--)
        queue->entries.items[later - 1].time = 0;
    if (queue->entries.count - later > 1) sort(allocator, queue, later, spare, NULL);
    return later;
}

void event_queue_reorder(struct event_queue *queue) {
    for (size_t i = 1; i < queue->entries.count; i++)
        rise(queue->entries.items, i, queue->entries.items[i]);
}
