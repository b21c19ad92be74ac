/* The queue against a list that is searched whole. */
#include "base/random.h"
#include "figure.h"
#include "sim/store/event_queue.h"
#include "suite.h"

enum {
    MOST_ENTRIES = 400,
    MOVES = 20000
};

struct trial {
    salvo_allocator allocator;
    struct event_queue queue;
    struct queue_entry listed[MOST_ENTRIES];
    size_t count;
    uint32_t made;
    double now;
};

static void push(struct trial *trial, struct queue_entry entry) {
    REQUIRE(event_queue_push(&trial->allocator, &trial->queue, entry), "out of memory");
    trial->listed[trial->count++] = entry;
}

static void push_after(struct trial *trial, double delay) {
    trial->made++;
    push(trial, (struct queue_entry){trial->now + delay, trial->made, trial->made, 0});
}

static struct queue_entry pop(struct trial *trial) {
    struct queue_entry *first = trial->listed;
    for (struct queue_entry *entry = first; entry < trial->listed + trial->count; entry++)
        if (entry->time < first->time || (entry->time == first->time && entry->order < first->order))
            first = entry;
    REQUIRE(event_queue_next_time(&trial->queue) == first->time, "the next time is wrong");
    struct queue_entry popped = event_queue_pop(&trial->queue);
    REQUIRE(popped.index == first->index, "%u came out before %u", popped.index, first->index);
    *first = trial->listed[--trial->count];
    trial->now = popped.time;
    return popped;
}

static bool is_not(const void *index, const struct queue_entry *entry) {
    return entry->index != *(const uint32_t *)index;
}

static void take_out(struct trial *trial, size_t place, bool by_filter) {
    uint32_t index = event_queue_at(&trial->queue, place)->index;
    if (by_filter)
        event_queue_filter(&trial->queue, is_not, &index);
    else
        event_queue_remove(&trial->queue, place);
    struct queue_entry *entry = trial->listed;
    while (entry->index != index)
        entry++;
    *entry = trial->listed[--trial->count];
}

/* From one delay for all, through a few that differ, to a new one each time. */
START_TEST(entries_come_out_by_time_and_then_by_order) {
    static const uint64_t percent_unusual[] = {0, 3, 30, 100};
    struct trial trial = {.allocator = memory_default_allocator()};
    uint64_t random = (uint64_t)_i;
    for (int move = 0; move < MOVES; move++) {
        uint64_t choice = random_next(&random) % 100, bits = random_next(&random);
        bool is_filling = move / 2000 % 2 == 0;
        if (trial.count == 0 || (trial.count < MOST_ENTRIES && choice < (is_filling ? 60U : 35U)))
            push_after(&trial, bits % 100 < percent_unusual[_i] ? (double)(bits >> 60) / 4 : 1);
        else if (choice < 85)
            pop(&trial);
        else if (choice < 95)
            push(&trial, pop(&trial));
        else
            take_out(&trial, bits % trial.count, choice % 2);
        REQUIRE(event_queue_count(&trial.queue) == trial.count, "move %d: the count is wrong", move);
    }
    ck_assert_uint_le(trial.queue.line.capacity, (size_t)4 * MOST_ENTRIES);
    event_queue_free(&trial.allocator, &trial.queue);
}
END_TEST

START_TEST(distant_timers_do_not_keep_the_rest_in_the_heap) {
    struct trial trial = {.allocator = memory_default_allocator()};
    push_after(&trial, 600);
    push_after(&trial, 900);
    for (int i = 0; i < 100; i++)
        push_after(&trial, 1);
    /* Those two, and the two that were refused before they gave way. */
    ck_assert_uint_eq(trial.queue.heap.count, 4);
    event_queue_free(&trial.allocator, &trial.queue);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("event queue");
    TCase *tests = tcase_create("order");
    tcase_add_loop_test(tests, entries_come_out_by_time_and_then_by_order, 0, 4);
    tcase_add_test(tests, distant_timers_do_not_keep_the_rest_in_the_heap);
    suite_add_tcase(suite, tests);
    return suite;
}
