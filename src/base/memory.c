/* For madvise. NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _DEFAULT_SOURCE

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

/* Large blocks are read at random, and with small pages most of that time goes on translating addresses. */
static void *resize_large(void *block, size_t old_size, size_t new_size) {
#ifdef MADV_HUGEPAGE
    void *resized = NULL;
    if (posix_memalign(&resized, HUGE_PAGE_BYTES, new_size) != 0) return NULL;
    (void)madvise(resized, new_size / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    if (block) memcpy(resized, block, old_size < new_size ? old_size : new_size);
    free(block);
    return resized;
#else
    (void)old_size;
    return realloc(block, new_size);
#endif
}

static void *resize_with_libc(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    if (new_size >= HUGE_PAGE_BYTES) return resize_large(block, old_size, new_size);
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

salvo_allocator memory_default_allocator(void) {
    return (salvo_allocator){resize_with_libc, NULL};
}

/* An empty block still takes a byte, so that NULL always means failure. */
static size_t bytes_for(size_t count, size_t size) {
    return count * size > 0 ? count * size : 1;
}

void *memory_new(const salvo_allocator *allocator, size_t count, size_t size) {
    if (size > 0 && count > SIZE_MAX / size) return NULL;
    void *block = allocator->resize(allocator->context, NULL, 0, bytes_for(count, size));
    if (block) memset(block, 0, bytes_for(count, size));
    return block;
}

void memory_free(const salvo_allocator *allocator, void *block, size_t count, size_t size) {
    if (block) allocator->resize(allocator->context, block, bytes_for(count, size), 0);
}

bool array_grow(const salvo_allocator *allocator, void *items_address, size_t *capacity, size_t wanted,
                size_t item_size) {
    /* Large arrays grow by an eighth: a million projectiles should not pay for two. */
    enum {
        LARGE_BYTES = 8 << 20
    };
    size_t grown = *capacity + (*capacity * item_size < LARGE_BYTES ? *capacity : *capacity / 8);
    if (grown < wanted) grown = wanted;
    if (grown < 4) grown = 4;
    if (grown > SIZE_MAX / item_size) return false;

    void *items;
    memcpy(&items, items_address, sizeof items);
    items = allocator->resize(allocator->context, items, *capacity * item_size, grown * item_size);
    if (!items) return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
