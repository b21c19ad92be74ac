/* An allocator that counts. Its context is a struct ledger. */
#ifndef SALVO_BENCH_LEDGER_H
#define SALVO_BENCH_LEDGER_H

#include <stdlib.h>

struct ledger {
    size_t bytes, allocations;
};

static inline void *resize_and_count(void *context, void *block, size_t old_size, size_t new_size) {
    struct ledger *ledger = context;
    ledger->bytes += new_size - old_size;
    ledger->allocations += new_size > old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

#endif
