#include "sim/save/pool_archive.h"

#include "base/random.h"
#include "sim/store/marks.h"

#include <string.h>

void archive_pool_size(struct archive *archive, const char *field, struct pool *pool, size_t item_size) {
    if (!archive_stores(archive)) return;
    size_t count = archive_count(archive, field, pool->count, item_size);
    if (!archive_reads(archive) || count == 0 || !archive_require(archive, count <= MAX_SLOTS + 1, field) ||
        !archive_require_memory(archive, pool_reserve(archive->allocator, pool, count, item_size)))
        return;
    memset(pool->items, 0, count * item_size);
    pool->count = count;
}

void archive_free_items(struct archive *archive, const char *field, struct pool *pool, size_t item_size,
                        size_t generation_offset) {
    size_t count = archive_integer(archive, field, pool->spare.count, pool->count);
    for (size_t i = 0; i < count && archive_is_ok(archive); i++) {
        uint32_t slot = (uint32_t)archive_integer(
            archive, field, archive_reads(archive) ? 0 : pool->spare.items[i], pool->count - 1);
        uint32_t *generation =
            (uint32_t *)(void *)((char *)pool->items + slot * item_size + generation_offset);
        /* An item that is in use, or is listed already, has its generation. */
        if (archive_reads(archive) && !archive_require(archive, slot > 0 && *generation == 0, field)) return;
        *generation = (uint32_t)archive_integer(archive, field, *generation, UINT32_MAX);
        if (archive_reads(archive) && archive_require(archive, *generation > 0, field)) pool_give(pool, slot);
    }
}

uint32_t archive_next_slot(struct archive *archive, uint32_t previous, uint32_t slot, size_t slot_count) {
    if (!archive_stores(archive)) return slot;
    uint32_t gap = (uint32_t)archive_integer(archive, "a slot", slot ? slot - previous : 0,
                                             slot_count ? slot_count - 1 - previous : 0);
    return gap ? previous + gap : 0;
}

static void read_marks(struct archive *archive, struct projectile_store *store, const char *field,
                       uint32_t *list) {
    for (size_t left = archive_count(archive, field, 0, 2 * sizeof(struct mark));
         left > 0 && archive_is_ok(archive); left--) {
        salvo_id body = archive_integer(archive, field, 0, UINT64_MAX);
        bool until_left = archive_flag(archive, field, false);
        if (archive_require_memory(archive, marks_add(archive->allocator, store, list, body, until_left)) &&
            archive_has(archive, 2))
            projectiles_mark(store, *list)->expiry = archive_number(archive, field, 0, 0, INFINITY);
    }
    /* Each went in front of the one before. */
    uint32_t reversed = 0;
    while (*list) {
        struct mark *mark = projectiles_mark(store, *list);
        uint32_t rest = mark->next;
        mark->next = reversed;
        reversed = *list;
        *list = rest;
    }
    *list = reversed;
}

/* When the others are dropped is a matter of speed: see marks_forget_gone. */
static bool matters(const struct world *world, const struct mark *mark) {
    return mark->until_left || bodies_find(world, mark->body);
}

static uint64_t hash_of(const struct mark *mark) {
    uint64_t expiry;
    memcpy(&expiry, &mark->expiry, sizeof expiry);
    return random_nth(mark->body ^ expiry, mark->until_left);
}

void archive_marks(struct archive *archive, struct world *world, const char *field, uint32_t *list) {
    struct projectile_store *store = &world->state.projectiles;
    if (archive_reads(archive)) {
        read_marks(archive, store, field, list);
        return;
    }
    size_t count = 0;
    uint64_t sum = 0; /* A watch's candidates are in the order in which a tree offered them. */
    for (const struct mark *mark = projectiles_mark(store, *list); mark;
         mark = projectiles_mark(store, mark->next)) {
        count += matters(world, mark);
        sum += matters(world, mark) ? hash_of(mark) : 0;
    }
    archive_count(archive, field, count, 0);
    if (!archive_stores(archive)) archive_integer(archive, field, sum, UINT64_MAX);
    for (const struct mark *mark = projectiles_mark(store, *list); mark && archive_stores(archive);
         mark = projectiles_mark(store, mark->next)) {
        if (!matters(world, mark)) continue;
        archive_integer(archive, field, mark->body, UINT64_MAX);
        archive_flag(archive, field, mark->until_left);
        archive_number(archive, field, mark->expiry, 0, INFINITY);
    }
}
