/* Small blocks that Lua has freed, kept for its next allocations. The collector frees vectors by the
 * thousand, far more than a general allocator keeps at hand. */
#ifndef SALVO_SCRIPT_SANDBOX_SPARE_BLOCKS_H
#define SALVO_SCRIPT_SANDBOX_SPARE_BLOCKS_H

#include "base/memory.h"

#include <string.h>

/* gcc defines a macro for AddressSanitizer, and clang answers a question. */
#if defined(__SANITIZE_ADDRESS__)
#define HAS_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER
#endif
#endif

enum {
    SPARE_STEP = sizeof(void *),
    SPARE_LISTS = 65,
    LEAST_SPARE_ROOM = 4 << 20
};

struct spare_blocks {
    void *first[SPARE_LISTS]; /* By size. Each block starts with the address of the next. */
    size_t bytes;
};

static inline bool spare_size(size_t size) {
#ifdef HAS_ADDRESS_SANITIZER
    /* They would hide a use after free. */
    (void)size;
    return false;
#else
    return size % SPARE_STEP == 0 && size / SPARE_STEP < SPARE_LISTS;
#endif
}

/* NULL if there is none of that size. */
static inline void *spare_take(struct spare_blocks *spare, size_t size) {
    void *block = spare_size(size) ? spare->first[size / SPARE_STEP] : NULL;
    if (!block) return NULL;
    memcpy((void *)&spare->first[size / SPARE_STEP], block, sizeof block);
    if (spare->first[size / SPARE_STEP]) memory_prefetch(spare->first[size / SPARE_STEP], size);
    spare->bytes -= size;
    return block;
}

/* False if the caller must free it. */
static inline bool spare_keep(struct spare_blocks *spare, void *block, size_t size, size_t room) {
    if (!spare_size(size) || spare->bytes >= room) return false;
    memcpy(block, (void *)&spare->first[size / SPARE_STEP], sizeof block);
    spare->first[size / SPARE_STEP] = block;
    spare->bytes += size;
    return true;
}

static inline void spare_trim(struct spare_blocks *spare, const salvo_allocator *allocator, size_t room) {
    for (size_t size = SPARE_STEP; size / SPARE_STEP < SPARE_LISTS; size += SPARE_STEP)
        for (void *block; spare->bytes > room && (block = spare_take(spare, size));)
            allocator->resize(allocator->context, block, size, 0);
}

#endif
