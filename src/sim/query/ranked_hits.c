#include "sim/query/ranked_hits.h"

#include "sim/store/world_data.h"

#include <stdlib.h>

void ranked_hits_add(struct world *world, struct ranked_hits *ranked, salvo_hit hit, uint64_t rank) {
    ranked->is_out_of_memory |=
        !array_push(world->env.allocator, &ranked->list, (struct ranked_hit){hit, rank});
}

static int by_fraction(const void *left, const void *right) {
    const struct ranked_hit *a = left, *b = right;
    if (a->hit.fraction != b->hit.fraction) return a->hit.fraction < b->hit.fraction ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

salvo_status ranked_hits_finish(struct world *world, struct ranked_hits *ranked, salvo_status status,
                                hit_list *hits) {
    size_t count = ranked->list.count;
    if (status == SALVO_OK && (ranked->is_out_of_memory || !array_reserve(world->env.allocator, hits, count)))
        status = error_out_of_memory(error_of(world));
    hits->count = status == SALVO_OK ? count : 0;
    if (hits->count > 1) qsort(ranked->list.items, count, sizeof *ranked->list.items, by_fraction);
    for (size_t i = 0; i < hits->count; i++)
        hits->items[i] = ranked->list.items[i].hit;
    array_free(world->env.allocator, &ranked->list);
    return status;
}
