#include "sim/save/key_archive.h"

#include <stdlib.h>

uint64_t archive_key(struct archive *archive, uint64_t key, uint64_t most) {
    return archive_stores(archive) ? archive_integer(archive, "key", key, most) : key;
}

void archive_projectile_key(struct archive *archive, struct projectile *p) {
    projectile_set_key(p, archive_key(archive, projectile_key(p), ((uint64_t)1 << PROJECTILE_KEY_BITS) - 1));
    p->collisions = archive_key(archive, p->collisions, MAX_COUNTED_COLLISIONS) & MAX_COUNTED_COLLISIONS;
}

static void archive_sibling(struct archive *archive, struct sibling *sibling) {
    sibling->description = archive_integer(archive, "a description", sibling->description, UINT64_MAX);
    sibling->count = (uint32_t)archive_integer(archive, "its count", sibling->count, UINT32_MAX);
}

static int by_description(const void *first, const void *second) {
    const struct sibling *a = first, *b = second;
    return (a->description > b->description) - (a->description < b->description);
}

/* In order, since their places in the table depend on its history. */
static void write_siblings(struct archive *archive, const struct key_store *keys) {
    struct sibling *sorted = memory_new(archive->allocator, keys->used, sizeof *sorted);
    if (!archive_require_memory(archive, sorted != NULL) || !sorted) return;
    for (size_t i = 0, count = 0; i < keys->capacity; i++)
        if (keys->siblings[i].stamp == keys->stamp) sorted[count++] = keys->siblings[i];
    qsort(sorted, keys->used, sizeof *sorted, by_description);
    for (size_t i = 0; i < keys->used; i++)
        archive_sibling(archive, &sorted[i]);
    memory_free(archive->allocator, sorted, keys->used, sizeof *sorted);
}

static void read_siblings(struct archive *archive, struct key_store *keys, size_t count) {
    enum {
        MOST_PROBES =
            1024 /* Real descriptions are spread evenly, and made-up ones could take quadratic time. */
    };
    if (!archive_require_memory(archive, keys_reserve(archive->allocator, keys, count))) return;
    for (size_t i = 0; i < count && archive_is_ok(archive); i++) {
        struct sibling sibling = {.stamp = keys->stamp};
        archive_sibling(archive, &sibling);
        struct sibling *place = keys_find(keys, sibling.description);
        size_t probes =
            ((size_t)(place - keys->siblings) - (size_t)(sibling.description >> 32)) & (keys->capacity - 1);
        if (!archive_require(archive, place->stamp != keys->stamp && probes < MOST_PROBES,
                             "its keys collide"))
            return;
        *place = sibling;
        keys->used++;
    }
}

void archive_key_store(struct archive *archive, struct key_store *keys) {
    if (!archive_stores(archive)) return;
    keys->epoch = archive_integer(archive, "the count of steps", keys->epoch, INT64_MAX);
    size_t count = archive_count(archive, "descriptions", keys->used, 4 * sizeof *keys->siblings);
    if (count == 0) return;
    if (archive_reads(archive))
        read_siblings(archive, keys, count);
    else
        write_siblings(archive, keys);
}
