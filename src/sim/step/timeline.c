#include "sim/step/timeline.h"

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

static uint64_t grains_after(double start, const struct appointment *entry) {
    return (uint64_t)(int64_t)((entry->time - start) * GRAINS_A_SECOND);
}

/* One stable pass of a radix sort, larger digits first. */
static void sort_by_digit(const struct agenda *from, struct agenda *to, double start, unsigned shift) {
    uint32_t places[DIGIT_VALUES] = {0};
    const struct appointment *entries = from->entries.items;
    size_t count = to->entries.count = from->entries.count;
    for (size_t i = 0; i < count; i++)
        places[(grains_after(start, &entries[i]) >> shift) % DIGIT_VALUES]++;
    for (uint32_t digit = 0, end = (uint32_t)count; digit < DIGIT_VALUES; digit++)
        places[digit] = end -= places[digit];
    for (size_t i = 0; i < count; i++)
        to->entries.items[places[(grains_after(start, &entries[i]) >> shift) % DIGIT_VALUES]++] = entries[i];
}

void agenda_sort(const salvo_allocator *allocator, struct agenda *agenda, struct agenda *spare,
                 double start) {
    size_t count = agenda->entries.count;
    if (count < FEWEST_FOR_DIGITS || !array_reserve(allocator, &spare->entries, agenda->entries.capacity)) {
        heap_sort(agenda);
        return;
    }
    uint64_t digits = 0;
    for (size_t i = 0; i < count; i++)
        digits |= grains_after(start, &agenda->entries.items[i]);
    for (unsigned shift = 0; digits >> shift; shift += DIGIT_BITS) {
        sort_by_digit(agenda, spare, start, shift);
        struct agenda sorted = *spare;
        *spare = *agenda;
        *agenda = sorted;
    }
    spare->entries.count = 0;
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
