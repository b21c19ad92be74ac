#include "base/pointer_map.h"

#include "base/random.h"

#include <string.h>

static struct pointer_entry *entry_for(const struct pointer_map *map, const void *address) {
    size_t index = (size_t)((uint64_t)(uintptr_t)address * RANDOM_INCREMENT >> 32) & (map->capacity - 1);
    while (map->entries[index].address && map->entries[index].address != address)
        index = (index + 1) & (map->capacity - 1);
    return &map->entries[index];
}

uint32_t pointer_map_find(const struct pointer_map *map, const void *address) {
    return map->capacity ? entry_for(map, address)->number : 0;
}

static bool grow(const salvo_allocator *allocator, struct pointer_map *map) {
    struct pointer_map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    grown.entries = memory_new(allocator, grown.capacity, sizeof *grown.entries);
    if (!grown.entries) return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].address) *entry_for(&grown, map->entries[i].address) = map->entries[i];
    pointer_map_free(allocator, map);
    *map = grown;
    return true;
}

uint32_t *pointer_map_place(const salvo_allocator *allocator, struct pointer_map *map, const void *address) {
    if (2 * map->count >= map->capacity && !grow(allocator, map)) return NULL;
    struct pointer_entry *entry = entry_for(map, address);
    map->count += !entry->address;
    entry->address = address;
    return &entry->number;
}

void pointer_map_clear(struct pointer_map *map) {
    if (map->count > 0) memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void pointer_map_free(const salvo_allocator *allocator, struct pointer_map *map) {
    memory_free(allocator, map->entries, map->capacity, sizeof *map->entries);
    *map = (struct pointer_map){0};
}
