#include "base/names.h"

#include <string.h>

uint64_t names_hash(const char *text) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (; text && *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash;
}

static name_id *bucket_for(const struct names *names, const char *text) {
    size_t mask = names->bucket_count - 1;
    size_t index = names_hash(text) & mask;
    while (names->buckets[index] && strcmp(names_text(names, names->buckets[index]), text) != 0)
        index = (index + 1) & mask;
    return &names->buckets[index];
}

static bool grow_buckets(const salvo_allocator *allocator, struct names *names) {
    size_t count = names->bucket_count ? names->bucket_count * 2 : 64;
    name_id *buckets = memory_new(allocator, count, sizeof *buckets);
    if (!buckets) return false;
    memory_free(allocator, names->buckets, names->bucket_count, sizeof *buckets);
    names->buckets = buckets;
    names->bucket_count = count;
    for (size_t i = 0; i < names->texts.count; i++)
        *bucket_for(names, names->texts.items[i]) = (name_id)(i + 1);
    return true;
}

bool names_intern(const salvo_allocator *allocator, struct names *names, const char *text, name_id *name) {
    *name = text && names->bucket_count ? *bucket_for(names, text) : 0;
    if (*name || !text) return true;
    if (names->texts.count * 2 >= names->bucket_count && !grow_buckets(allocator, names)) return false;
    if (!array_reserve(allocator, &names->texts, names->texts.count + 1)) return false;

    size_t size = strlen(text) + 1;
    char *copy = memory_new(allocator, size, 1);
    if (!copy) return false;
    memcpy(copy, text, size);
    names->texts.items[names->texts.count++] = copy;
    *name = (name_id)names->texts.count;
    *bucket_for(names, text) = *name;
    return true;
}

void names_free(const salvo_allocator *allocator, struct names *names) {
    for (size_t i = 0; i < names->texts.count; i++)
        memory_free(allocator, names->texts.items[i], strlen(names->texts.items[i]) + 1, 1);
    array_free(allocator, &names->texts);
    memory_free(allocator, names->buckets, names->bucket_count, sizeof *names->buckets);
    *names = (struct names){0};
}
