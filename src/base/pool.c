#include "base/pool.h"

#include <string.h>

bool pool_reserve(const salvo_allocator *allocator, struct pool *pool, size_t capacity, size_t item_size) {
    if (capacity > INT32_MAX) return false;
    if (capacity > pool->capacity &&
        !array_grow(allocator, &pool->items, &pool->capacity, capacity, item_size))
        return false;
    /* Room for every item to come back, so that giving one back cannot fail. */
    return array_reserve(allocator, &pool->spare, pool->capacity);
}

uint32_t pool_take(const salvo_allocator *allocator, struct pool *pool, size_t item_size) {
    if (pool->spare.count > 0) return pool->spare.items[--pool->spare.count];
    size_t index = pool->count > 0 ? pool->count : 1;
    if (!pool_reserve(allocator, pool, index + 1, item_size)) return 0;
    memset((char *)pool->items + pool->count * item_size, 0, (index + 1 - pool->count) * item_size);
    pool->count = index + 1;
    return (uint32_t)index;
}

void pool_free(const salvo_allocator *allocator, struct pool *pool, size_t item_size) {
    memory_free(allocator, pool->items, pool->capacity, item_size);
    array_free(allocator, &pool->spare);
    *pool = (struct pool){0};
}
