/* Memory that can be saved and put back, so that the API fuzzer need not make an engine for each input.
 * AddressSanitizer guards it as it does the heap: each block has a gap before it, and a freed one is
 * poisoned. */
#ifndef SALVO_FUZZ_ARENA_H
#define SALVO_FUZZ_ARENA_H

#include <stdbool.h>
#include <stddef.h>

struct arena_image {
    size_t size;
    void *bytes, *shadow;
};

enum arena_mode {
    ARENA_OFF,     /* Blocks come from malloc, whose reports say where each was made and freed. */
    ARENA_COMPACT, /* Freed blocks are used again, which keeps an image small. */
    ARENA_STRICT   /* They never are. Once the arena is full, blocks come from malloc. */
};

/* Both drop the blocks that are in the arena. Restoring starts ARENA_STRICT. */
void arena_start(enum arena_mode mode);
void arena_restore(const struct arena_image *image);

/* Whether any block has come from malloc since then. */
bool arena_has_spilled(void);

/* Only in ARENA_COMPACT. The image is never freed. */
struct arena_image arena_save(void);

/* As a salvo_allocator's `resize`. It aborts if `old_size` is not the block's size. */
void *arena_resize(void *block, size_t old_size, size_t new_size);

#endif
