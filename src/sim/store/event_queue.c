#include "sim/store/event_queue.h"

#include "base/assert.h"
#include "base/compiler.h"

#include <string.h>

/* ---- The heap ---- */

static void rise(struct queue_entry *entries, size_t hole, struct queue_entry entry) {
    while (hole > 0 && queue_entry_precedes(&entry, &entries[(hole - 1) / 2])) {
        entries[hole] = entries[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    entries[hole] = entry;
}

static void make_heap(struct queue_entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++)
        rise(entries, i, entries[i]);
}

/* Leaves a heap of those before `last`. */
static struct queue_entry take_root(struct queue_entry *entries, size_t last) {
    struct queue_entry first = entries[0];
    size_t hole = 0;
    for (size_t child = 1; child < last; child = 2 * hole + 1) {
        child += queue_entry_precedes(&entries[child + 1], &entries[child]) & (child + 1 < last);
        entries[hole] = entries[child];
        hole = child;
    }
    rise(entries, hole, entries[last]);
    return first;
}

static bool join_heap(const salvo_allocator *allocator, entry_list *heap, const struct queue_entry *entries,
                      size_t count) {
    if (!array_reserve(allocator, heap, heap->count + count)) return false;
    for (size_t i = 0; i < count; i++)
        rise(heap->items, heap->count++, entries[i]);
    return true;
}

/* ---- The queue ---- */

static bool join_line(const salvo_allocator *allocator, struct event_queue *queue, struct queue_entry entry) {
    entry_list *line = &queue->line;
    if (line->count == line->capacity && queue->front > line->count / 2) {
        line->count -= queue->front;
        memmove(line->items, line->items + queue->front, line->count * sizeof entry);
        queue->front = 0;
    }
    queue->refusals = 0;
    return array_push(allocator, line, entry);
}

bool event_queue_push(const salvo_allocator *allocator, struct event_queue *queue, struct queue_entry entry) {
    ASSERT(!isnan(entry.time));
    size_t length = queue->line.count - queue->front;
    if (length == 0 || !queue_entry_precedes(&entry, &queue->line.items[queue->line.count - 1]))
        return join_line(allocator, queue, entry);
    const struct queue_entry *first = &queue->line.items[queue->front];
    if (queue->front > 0 && queue_entry_precedes(&entry, first)) {
        queue->line.items[--queue->front] = entry;
        return true;
    }
    if (++queue->refusals <= length) return join_heap(allocator, &queue->heap, &entry, 1);
    /* A few distant timers must not keep the line from all the others. */
    if (!join_heap(allocator, &queue->heap, first, length)) return false;
    queue->line.count = queue->front = 0;
    return join_line(allocator, queue, entry);
}

struct queue_entry event_queue_pop(struct event_queue *queue) {
    ASSERT(event_queue_count(queue) > 0);
    if (event_queue_first(queue) == event_queue_in_line(queue, 0)) return queue->line.items[queue->front++];
    return take_root(queue->heap.items, --queue->heap.count);
}

void event_queue_remove(struct event_queue *queue, size_t index) {
    if (index >= queue->heap.count) {
        struct queue_entry *first = &queue->line.items[queue->front++];
        memmove(first + 1, first, (index - queue->heap.count) * sizeof *first);
        return;
    }
    /* Each parent moves down over it, which leaves the heap in order but for a spare root. */
    for (; index > 0; index = (index - 1) / 2)
        queue->heap.items[index] = queue->heap.items[(index - 1) / 2];
    take_root(queue->heap.items, --queue->heap.count);
}

void event_queue_filter(struct event_queue *queue,
                        bool (*keeps)(const void *context, const struct queue_entry *entry),
                        const void *context) {
    size_t heaped = 0, lined = 0;
    for (size_t i = 0; i < queue->heap.count; i++)
        if (keeps(context, &queue->heap.items[i])) queue->heap.items[heaped++] = queue->heap.items[i];
    for (size_t i = queue->front; i < queue->line.count; i++)
        if (keeps(context, &queue->line.items[i])) queue->line.items[lined++] = queue->line.items[i];
    make_heap(queue->heap.items, queue->heap.count = heaped);
    queue->line.count = lined;
    queue->front = 0;
}

void event_queue_clear(struct event_queue *queue) {
    queue->heap.count = queue->line.count = queue->front = queue->refusals = 0;
}

void event_queue_free(const salvo_allocator *allocator, struct event_queue *queue) {
    array_free(allocator, &queue->heap);
    array_free(allocator, &queue->line);
    event_queue_clear(queue);
}

/* ---- Sorting ---- */

static void heap_sort(struct queue_entry *entries, size_t count) {
    make_heap(entries, count);
    while (count-- > 0) {
        struct queue_entry first = take_root(entries, count);
        entries[count] = first;
    }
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

ALWAYS_INLINE static inline void sort(const salvo_allocator *allocator, entry_list *list, size_t first,
                                      entry_list *spare, const double *start) {
    struct queue_entry *entries = list->items + first;
    size_t count = list->count - first;
    if (count < FEWEST_FOR_DIGITS || !array_reserve(allocator, spare, list->capacity)) {
        heap_sort(entries, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= key_of(&entries[i], start) ^ key_of(&entries[0], start);
    struct queue_entry *from = entries, *to = spare->items;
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

void entries_sort(const salvo_allocator *allocator, entry_list *list, entry_list *spare, double start) {
    if (list->count > 1) sort(allocator, list, 0, spare, &start);
}

size_t entries_sort_instant(const salvo_allocator *allocator, entry_list *list, entry_list *spare,
                            double end) {
    size_t later = list->count;
    for (; later > 0 && list->items[later - 1].time <= end; later--)
        list->items[later - 1].time = 0;
    if (list->count - later > 1) sort(allocator, list, later, spare, NULL);
    return later;
}
