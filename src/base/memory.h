/* Allocation through the host's allocator, and growable arrays. Any of it can fail. */
#ifndef SALVO_BASE_MEMORY_H
#define SALVO_BASE_MEMORY_H

#include "base/compiler.h"
#include "salvo.h"

#include <string.h>

#define HUGE_PAGE_BYTES ((size_t)2 << 20)

salvo_allocator memory_default_allocator(void);

/* Zeroed. NULL if the allocator refuses, or if count * size overflows. */
void *memory_new(const salvo_allocator *allocator, size_t count, size_t size);
/* Takes the count and size that the block was made with. NULL is allowed. */
void memory_free(const salvo_allocator *allocator, void *block, size_t count, size_t size);

static inline void memory_prefetch(const void *start, size_t size) {
#pragma GCC unroll 10
    for (size_t offset = 0; offset < size; offset += 64)
        memory_fetch((const char *)start + offset);
    memory_fetch((const char *)start + size - 1);
}

/* All zeros is an empty array. */
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* `items_address` points at an array's `items`. On failure the array is as it was. */
NEVER_INLINE bool array_grow(const salvo_allocator *allocator, void *items_address, size_t *capacity,
                             size_t wanted, size_t item_size);

/* These evaluate `array` more than once. The first two give false when memory runs out. */
#define array_reserve(allocator, array, wanted)                                                              \
    ((wanted) <= (array)->capacity ||                                                                        \
     array_grow(allocator, &(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))

#define array_push(allocator, array, ...)                                                                    \
    (array_reserve(allocator, array, (array)->count + 1) &&                                                  \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

/* Gives false when memory runs out. */
#define array_copy(allocator, to, from)                                                                      \
    (array_reserve(allocator, to, (from)->count) &&                                                          \
     ((to)->count = (from)->count,                                                                           \
      (to)->count == 0 ||                                                                                    \
          memcpy((void *)(to)->items, (const void *)(from)->items, (to)->count * sizeof *(to)->items)))

#define array_free(allocator, array)                                                                         \
    (memory_free(allocator, (void *)(array)->items, (array)->capacity, sizeof *(array)->items),              \
     (array)->items = NULL, (array)->count = (array)->capacity = 0)

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

#endif
