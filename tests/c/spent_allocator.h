/* An allocator that passes a set number of requests on to another. */
#ifndef SALVO_TESTS_SPENT_ALLOCATOR_H
#define SALVO_TESTS_SPENT_ALLOCATOR_H

#include "salvo.h"

static salvo_allocator counting;
static long allocations_left = -1;

/* Once it has refused it goes on refusing, because Lua collects and asks again. */
static void *resize_until_spent(void *context, void *block, size_t old_size, size_t new_size) {
    if (new_size > (block ? old_size : 0) && allocations_left >= 0) {
        if (allocations_left == 0) return NULL;
        allocations_left--;
    }
    return counting.resize(context, block, old_size, new_size);
}

#endif
