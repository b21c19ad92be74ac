#include "arena.h"

#include "api_session.h"

#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <string.h>

/* For what reads and writes poisoned bytes on purpose. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

enum {
    CAPACITY = 64 << 20,
    ALIGNMENT = 16,
    /* An image is copied in whole words, and so is its shadow, which is an eighth as long. */
    IMAGE_STEP = 64,
    FREE_LISTS = 1024
};

/* The gap before a block. */
struct header {
    size_t size; /* 0 once it is freed. */
    struct header *next_free;
};

static struct {
    char *start;
    size_t used;
    enum arena_mode mode;
    bool has_spilled;
    struct header *free[FREE_LISTS]; /* By size, in steps of ALIGNMENT. */
} arena;

static size_t steps_of(size_t size, size_t step) {
    return (size + step - 1) / step;
}

void arena_start(enum arena_mode mode) {
    if (!arena.start) {
        arena.start = aligned_alloc(IMAGE_STEP, CAPACITY);
        require(arena.start, "there is memory for the arena");
        arena.used = CAPACITY;
    }
    __asan_poison_memory_region(arena.start, arena.used);
    arena.has_spilled = false;
    arena.used = 0;
    arena.mode = mode;
    memset((void *)arena.free, 0, sizeof arena.free);
}

bool arena_has_spilled(void) {
    return arena.has_spilled;
}

UNCHECKED static void *allocate(size_t size) {
    size_t steps = size < CAPACITY ? steps_of(size, ALIGNMENT) : CAPACITY;
    struct header *header = steps < FREE_LISTS ? arena.free[steps] : NULL;
    if (header) {
        arena.free[steps] = header->next_free;
    } else if (arena.mode != ARENA_OFF && sizeof *header + steps * ALIGNMENT <= CAPACITY - arena.used) {
        header = (struct header *)(arena.start + arena.used);
        arena.used += sizeof *header + steps * ALIGNMENT;
    } else {
        require(arena.mode != ARENA_COMPACT, "what is to be saved fits in the arena");
        arena.has_spilled = true;
        return malloc(size);
    }
    header->size = size;
    __asan_unpoison_memory_region(header + 1, size);
    return header + 1;
}

UNCHECKED static void release(void *block, size_t size) {
    if ((uintptr_t)block - (uintptr_t)arena.start >= CAPACITY) {
        free(block);
        return;
    }
    struct header *header = (struct header *)block - 1;
    if (header->size != size || size == 0) require(false, "a block is freed once, at the size that it has");
    header->size = 0;
    __asan_poison_memory_region(block, size);
    size_t steps = steps_of(size, ALIGNMENT);
    if (arena.mode != ARENA_COMPACT || steps >= FREE_LISTS) return;
    header->next_free = arena.free[steps];
    arena.free[steps] = header;
}

void *arena_resize(void *block, size_t old_size, size_t new_size) {
    void *resized = new_size ? allocate(new_size) : NULL;
    if (new_size && !resized) return NULL;
    if (block && resized) memcpy(resized, block, old_size < new_size ? old_size : new_size);
    if (block) release(block, old_size);
    return resized;
}

/* It is volatile so that it does not become a call of memcpy, which the sanitizer checks. */
UNCHECKED static void copy_words(volatile uint64_t *to, const uint64_t *from, size_t size) {
    for (size_t index = 0; index < size / sizeof *to; index++)
        to[index] = from[index];
}

/* The sanitizer's record of which bytes of the arena are poisoned. */
static void *shadow(size_t *scale) {
    size_t offset;
    __asan_get_shadow_mapping(scale, &offset);
    return (void *)(((uintptr_t)arena.start >> *scale) + offset); // NOLINT(performance-no-int-to-ptr)
}

struct arena_image arena_save(void) {
    size_t scale, size = steps_of(arena.used, IMAGE_STEP) * IMAGE_STEP;
    const void *poison = shadow(&scale);
    struct arena_image image = {size, malloc(size), malloc(size >> scale)};
    require(image.bytes && image.shadow, "there is memory for an image");
    copy_words(image.bytes, (const uint64_t *)arena.start, size);
    copy_words(image.shadow, poison, size >> scale);
    return image;
}

void arena_restore(const struct arena_image *image) {
    arena_start(ARENA_STRICT);
    arena.used = image->size;
    size_t scale;
    void *poison = shadow(&scale);
    copy_words((uint64_t *)arena.start, image->bytes, image->size);
    copy_words(poison, image->shadow, image->size >> scale);
}
