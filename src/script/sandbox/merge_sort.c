#include "script/sandbox/merge_sort.h"

#include <string.h>

struct sorter {
    uint32_t *spare;
    comes_before before;
    void *context;
};

/* Merges the sorted runs [0, middle) and [middle, count). */
static void merge(const struct sorter *sorter, uint32_t *run, size_t middle, size_t count) {
    if (!sorter->before(sorter->context, run[middle], run[middle - 1])) return;
    uint32_t *spare = memcpy(sorter->spare, run, middle * sizeof *run);
    for (size_t left = 0, right = middle, out = 0; left < middle; out++) {
        bool from_right = right < count && sorter->before(sorter->context, run[right], spare[left]);
        run[out] = from_right ? run[right++] : spare[left++];
    }
}

void merge_sort(uint32_t *order, size_t count, comes_before before, void *context) {
    struct sorter sorter = {order + count, before, context};
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    for (size_t width = 1; width < count; width *= 2)
        for (size_t start = 0; start + width < count; start += 2 * width)
            merge(&sorter, order + start, width, count - start < 2 * width ? count - start : 2 * width);
}
