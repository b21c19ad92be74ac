#include "sim/step/timeline.h"

#include <string.h>

/* Written without branches, as a heap's comparisons cannot be predicted. */
static bool comes_before(const struct appointment *a, const struct appointment *b) {
    return (int)(a->time < b->time) | ((int)(a->time == b->time) & (int)(a->order < b->order));
}

static void rise(struct appointment *entries, size_t hole, struct appointment entry) {
    while (hole > 0 && comes_before(&entry, &entries[(hole - 1) / 2])) {
        entries[hole] = entries[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    entries[hole] = entry;
}

bool agenda_push(const salvo_allocator *allocator, struct agenda *agenda, struct appointment appointment) {
    if (!array_reserve(allocator, &agenda->entries, agenda->entries.count + 1)) return false;
    rise(agenda->entries.items, agenda->entries.count++, appointment);
    return true;
}

struct appointment agenda_pop(struct agenda *agenda) {
    struct appointment *entries = agenda->entries.items;
    struct appointment first = entries[0];
    size_t last = --agenda->entries.count;
    size_t hole = 0;
    for (size_t child = 1; child < last; child = 2 * hole + 1) {
        child += comes_before(&entries[child + 1], &entries[child]) & (child + 1 < last);
        entries[hole] = entries[child];
        hole = child;
    }
    rise(entries, hole, entries[last]);
    return first;
}

static void heap_sort(struct agenda *agenda) {
    size_t count = agenda->entries.count;
    agenda_reorder(agenda);
    while (agenda->entries.count > 0) {
        struct appointment first = agenda_pop(agenda);
        agenda->entries.items[agenda->entries.count] = first;
    }
    agenda->entries.count = count;
}

enum {
    DIGIT_BITS = 9,
    DIGIT_VALUES = 1 << DIGIT_BITS,
    FEWEST_FOR_DIGITS = 64
};

/* With no start, it is the order within an instant. */
static inline uint64_t key_of(const struct appointment *entry, const double *start) {
    return start ? (uint64_t)(int64_t)((entry->time - *start) * GRAINS_A_SECOND) : entry->order;
}

/* One stable pass of a radix sort, larger digits first. */
static inline void sort_by_digit(const struct appointment *from, struct appointment *to, size_t count,
                                 const double *start, unsigned shift) {
    uint32_t places[DIGIT_VALUES] = {0};
    for (size_t i = 0; i < count; i++)
        places[(key_of(&from[i], start) >> shift) % DIGIT_VALUES]++;
    for (uint32_t digit = 0, end = (uint32_t)count; digit < DIGIT_VALUES; digit++)
        places[digit] = end -= places[digit];
    for (size_t i = 0; i < count; i++)
        to[places[(key_of(&from[i], start) >> shift) % DIGIT_VALUES]++] = from[i];
}

__attribute__((always_inline)) static inline void sort(const salvo_allocator *allocator,
                                                       struct agenda *agenda, size_t first,
                                                       struct agenda *spare, const double *start) {
    struct appointment *entries = agenda->entries.items + first;
    size_t count = agenda->entries.count - first;
    if (count < FEWEST_FOR_DIGITS || !array_reserve(allocator, &spare->entries, agenda->entries.capacity)) {
        heap_sort(&(struct agenda){{entries, count, count}});
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= key_of(&entries[i], start) ^ key_of(&entries[0], start);
    struct appointment *from = entries, *to = spare->entries.items;
    while (differing) {
        unsigned shift = (unsigned)__builtin_ctzll(differing);
        differing &= ~((uint64_t)(DIGIT_VALUES - 1) << shift);
        sort_by_digit(from, to, count, start, shift);
        struct appointment *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != entries) memcpy(entries, from, count * sizeof *entries);
}

void agenda_sort(const salvo_allocator *allocator, struct agenda *agenda, struct agenda *spare,
                 double start) {
    if (agenda->entries.count > 1) sort(allocator, agenda, 0, spare, &start);
}

size_t agenda_sort_instant(const salvo_allocator *allocator, struct agenda *agenda, struct agenda *spare,
                           double end) {
    size_t later = agenda->entries.count;
    for (; later > 0 && agenda->entries.items[later - 1].time <= end; later--)
        agenda->entries.items[later - 1].time = 0;
    if (agenda->entries.count - later > 1) sort(allocator, agenda, later, spare, NULL);
    return later;
}

void agenda_reorder(struct agenda *agenda) {
    for (size_t i = 1; i < agenda->entries.count; i++)
        rise(agenda->entries.items, i, agenda->entries.items[i]);
}

void timeline_free(const salvo_allocator *allocator, struct timeline *timeline) {
    pool_free(allocator, &timeline->plans, sizeof(struct plan));
    array_free(allocator, &timeline->surveyed_plans.entries);
    array_free(allocator, &timeline->planned.entries);
    array_free(allocator, &timeline->timers.entries);
    array_free(allocator, &timeline->instant.entries);
    array_free(allocator, &timeline->awaiting_input);
    array_free(allocator, &timeline->replannings);
    array_free(allocator, &timeline->actions);
    array_free(allocator, &timeline->damages);
    array_free(allocator, &timeline->sensed);
    array_free(allocator, &timeline->chain_lengths);
}
