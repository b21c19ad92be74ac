#include "sim/store/world_data.h"

#include <stdlib.h>

uint32_t chain_share(struct world *world) {
    struct frame *frame = &world->frame;
    if (!frame->chain && frame->in_event &&
        remember_failure(world, array_push(world->env.allocator, &frame->chain_lengths, 0)))
        frame->chain = (uint32_t)frame->chain_lengths.count;
    return frame->chain;
}

static int by_rank(const void *left, const void *right) {
    const struct ranked_id *a = left;
    const struct ranked_id *b = right;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

void sort_ranked(struct world *world) {
    if (world->cache.ranked.count > 1)
        qsort(world->cache.ranked.items, world->cache.ranked.count, sizeof(struct ranked_id), by_rank);
}
