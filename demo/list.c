#include "list.h"

#include <stdlib.h>

void *list_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t larger = wanted + wanted / 2 + 16;
    void *moved = realloc(items, larger * item_size);
    if (!moved) return items;
    *capacity = larger;
    return moved;
}
