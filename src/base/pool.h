/* Arrays whose items are taken and given back by index. Index 0 is never used, so it can mean none. */
#ifndef SALVO_BASE_POOL_H
#define SALVO_BASE_POOL_H

#include "base/assert.h"
#include "base/memory.h"

/* All zeros is an empty pool. */
struct pool {
    void *items;
    size_t count, capacity;
    ARRAY(uint32_t) spare;
};

/* A new item is zeroed, and a reused one is as it was left. 0 if memory runs out. Items may move. */
uint32_t pool_take(const salvo_allocator *allocator, struct pool *pool, size_t item_size);
/* Makes room for `capacity` items, index 0 included. */
bool pool_reserve(const salvo_allocator *allocator, struct pool *pool, size_t capacity, size_t item_size);
void pool_free(const salvo_allocator *allocator, struct pool *pool, size_t item_size);

static inline void pool_give(struct pool *pool, uint32_t index) {
    ASSERT(index > 0 && index < pool->count && pool->spare.count < pool->spare.capacity);
    pool->spare.items[pool->spare.count++] = index;
}

static inline size_t pool_used(const struct pool *pool) {
    return pool->count > 0 ? pool->count - 1 - pool->spare.count : 0;
}

#endif
