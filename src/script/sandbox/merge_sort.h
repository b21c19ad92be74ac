/* A stable sort whose comparison may raise a Lua error or contradict itself. */
#ifndef SALVO_SCRIPT_SANDBOX_MERGE_SORT_H
#define SALVO_SCRIPT_SANDBOX_MERGE_SORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef bool (*comes_before)(void *context, uint32_t first, uint32_t second);

/* Puts the positions 0 to count - 1, in sorted order, at the start of `order`, which has room for twice as
 * many. */
void merge_sort(uint32_t *order, size_t count, comes_before before, void *context);

#endif
