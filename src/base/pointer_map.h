/* A hash table from addresses to numbers. */
#ifndef SALVO_BASE_POINTER_MAP_H
#define SALVO_BASE_POINTER_MAP_H

#include "base/memory.h"

/* All zeros is an empty map. */
struct pointer_map {
    struct pointer_entry {
        const void *address;
        uint32_t number;
    } * entries;
    size_t count, capacity;
};

/* 0 if it has none. */
uint32_t pointer_map_find(const struct pointer_map *map, const void *address);
/* Where the address's number is kept, until the next call. A new one is 0. NULL if memory runs out. */
uint32_t *pointer_map_place(const salvo_allocator *allocator, struct pointer_map *map, const void *address);
/* It keeps its memory. */
void pointer_map_clear(struct pointer_map *map);
void pointer_map_free(const salvo_allocator *allocator, struct pointer_map *map);

#endif
