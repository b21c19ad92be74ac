#include "sim/store/marks.h"

#include "base/random.h"
#include "sim/store/world_data.h"

#include <string.h>

static uint32_t *bucket_of(const struct projectile_store *store, uint64_t list, salvo_id body) {
    return &store->mark_buckets.items[random_nth(body, list) & (store->mark_buckets.count - 1)];
}

static void put_in_bucket(struct projectile_store *store, uint32_t index) {
    struct mark *mark = projectiles_mark(store, index);
    uint32_t *bucket = bucket_of(store, mark->list, mark->body);
    mark->next_in_bucket = *bucket;
    *bucket = index;
}

static bool grow_buckets(const salvo_allocator *allocator, struct projectile_store *store) {
    size_t count = store->mark_buckets.count ? 2 * store->mark_buckets.count : 16;
    if (!array_reserve(allocator, &store->mark_buckets, count)) return false;
    store->mark_buckets.count = count;
    memset(store->mark_buckets.items, 0, count * sizeof *store->mark_buckets.items);
    for (uint32_t index = 1; index < store->marks.count; index++)
        if (projectiles_mark(store, index)->list) put_in_bucket(store, index);
    return true;
}

bool marks_add(const salvo_allocator *allocator, struct projectile_store *store, uint32_t *list,
               salvo_id body, bool until_left) {
    if (store->marks.count >= store->mark_buckets.count && !grow_buckets(allocator, store)) return false;
    uint32_t index = pool_take(allocator, &store->marks, sizeof(struct mark));
    if (!index) return false;
    const struct mark *first = projectiles_mark(store, *list);
    *projectiles_mark(store, index) = (struct mark){.body = body,
                                                    .list = first ? first->list : ++store->mark_lists,
                                                    .next = *list,
                                                    .ordinal = first ? (uint8_t)(first->ordinal + 1) : 1,
                                                    .until_left = until_left};
    put_in_bucket(store, index);
    *list = index;
    return true;
}

bool marks_contain(const struct projectile_store *store, uint32_t list, salvo_id body) {
    const struct mark *first = projectiles_mark(store, list);
    if (!first || !first->next) return first && first->body == body;
    const struct mark *mark = projectiles_mark(store, *bucket_of(store, first->list, body));
    while (mark && (mark->body != body || mark->list != first->list))
        mark = projectiles_mark(store, mark->next_in_bucket);
    return mark != NULL;
}

void marks_unlink(struct projectile_store *store, uint32_t *place) {
    uint32_t index = *place;
    struct mark *mark = projectiles_mark(store, index);
    uint32_t *link = bucket_of(store, mark->list, mark->body);
    while (*link != index)
        link = &projectiles_mark(store, *link)->next_in_bucket;
    *link = mark->next_in_bucket;
    *place = mark->next;
    mark->list = 0;
    pool_give(&store->marks, index);
}

void marks_forget_gone(struct world *world, uint32_t *list) {
    if (world->frame.past.is_active) return;
    struct projectile_store *store = &world->state.projectiles;
    while (*list) {
        struct mark *mark = projectiles_mark(store, *list);
        if (mark->until_left || bodies_find(world, mark->body))
            list = &mark->next;
        else
            marks_unlink(store, list);
    }
}

void marks_remove(struct projectile_store *store, uint32_t *list, salvo_id body) {
    while (*list && projectiles_mark(store, *list)->body != body)
        list = &projectiles_mark(store, *list)->next;
    if (*list) marks_unlink(store, list);
}

void marks_clear(struct projectile_store *store, uint32_t *list) {
    while (*list)
        marks_unlink(store, list);
}
