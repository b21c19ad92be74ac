#include "sim/save/world_copy.h"

#include "geometry/bvh/tree_node.h"

#include "sim/space/projectile_index.h"
#include "sim/store/marks.h"
#include "sim/store/multipliers.h"

#include <string.h>

/* The same code runs twice: first to make room, and then to copy. */
struct copy {
    const salvo_allocator *allocator;
    bool commits, failed;
    size_t bytes;
};

static void copy_bytes(struct copy *copy, void *to, const void *from, size_t bytes) {
    if (!copy->commits || bytes == 0) return;
    memcpy(to, from, bytes);
    copy->bytes += bytes;
}

#define COPY(field) copy_bytes(copy, &to->field, &from->field, sizeof to->field)

#define COPY_ARRAY(field)                                                                                    \
    (copy->failed |= !array_reserve(copy->allocator, &to->field, from->field.count), COPY(field.count),      \
     copy_bytes(copy, to->field.items, from->field.items, from->field.count * sizeof *to->field.items))

static void copy_pool(struct copy *copy, struct pool *to, const struct pool *from, size_t item_size) {
    copy->failed |= !pool_reserve(copy->allocator, to, from->count, item_size);
    COPY(count);
    COPY_ARRAY(spare);
    copy_bytes(copy, to->items, from->items, from->count * item_size);
}

static void copy_page(struct copy *copy, struct page *to, const struct page *from) {
    copy->failed |= !page_need_columns(copy->allocator, to, from->column_count);
    if (!copy->commits) return;
    page_column *columns = to->columns;
    uint32_t column_count = to->column_count;
    copy_bytes(copy, to, from, sizeof *to);
    to->columns = columns;
    to->column_count = column_count;
    copy_bytes(copy, columns, from->columns, from->column_count * sizeof *columns);
    page_clear_columns(to, from->column_count);
}

static void copy_projectiles(struct copy *copy, struct projectile_store *to,
                             const struct projectile_store *from) {
    copy->failed |= !projectiles_reserve_pages(copy->allocator, to, from->pages.count);
    for (size_t i = 0; !copy->failed && i < from->pages.count; i++)
        copy_page(copy, to->pages.items[i], from->pages.items[i]);
    COPY(pages.count);
    COPY(count);
    COPY(steered_count);
    COPY(traced_count);
    COPY(first_open_word);
    COPY(launches);
    COPY(mark_lists);
    COPY_ARRAY(mark_buckets);
    COPY_ARRAY(weapons);
    copy_pool(copy, &to->colds, &from->colds, sizeof(struct projectile_cold));
    copy_pool(copy, &to->marks, &from->marks, sizeof(struct mark));
    copy_pool(copy, &to->tunings, &from->tunings, sizeof(struct steering));
}

static void copy_bodies(struct copy *copy, struct body_store *to, const struct body_store *from) {
    size_t longer = from->pool.count > to->pool.count ? from->pool.count : to->pool.count;
    for (uint32_t slot = 1; copy->commits && slot < longer; slot++) {
        if (slot < from->pool.count) body_retain_geometry(bodies_at(from, slot));
        if (slot < to->pool.count) body_release_geometry(bodies_at(to, slot));
    }
    copy_pool(copy, &to->pool, &from->pool, sizeof(struct body));
    copy_pool(copy, &to->multipliers, &from->multipliers, sizeof(struct multiplier));
    COPY_ARRAY(active);
    COPY(added);
    COPY(has_had_proxies);
}

static void copy_pages(struct copy *copy, page_list *to, const page_list *from) {
    copy->failed |= !array_reserve(copy->allocator, to, from->count);
    if (!copy->commits) return;
    for (size_t i = 0; i < from->count; i++)
        from->items[i]->references++;
    for (size_t i = 0; i < to->count; i++)
        history_page_release(copy->allocator, to->items[i]);
    to->count = from->count;
    copy_bytes(copy, (void *)to->items, (const void *)from->items,
               from->count * sizeof(struct history_page *));
}

static void copy_timers(struct copy *copy, struct timer_store *to, const struct timer_store *from) {
    copy_pool(copy, &to->pool, &from->pool, sizeof(struct timer));
    COPY_ARRAY(queue.heap);
    COPY_ARRAY(queue.line);
    COPY(queue.front);
    COPY(started);
    COPY(cancelled);
    copy_pool(copy, &to->plays.plays, &from->plays.plays, sizeof(struct play));
    copy_pool(copy, &to->plays.cursors, &from->plays.cursors, sizeof(struct cursor));
}

static void copy_events(struct copy *copy, event_list *to, const event_list *from, bool keeps_errors) {
    size_t kept = 0;
    for (size_t i = 0; keeps_errors && i < to->count; i++) {
        if (to->items[i].type != SALVO_EVENT_ERROR) continue;
        if (copy->commits) to->items[kept] = to->items[i];
        kept++;
    }
    copy->failed |= !array_reserve(copy->allocator, to, kept + from->count);
    if (!copy->commits) return;
    to->count = kept;
    for (size_t i = 0; i < from->count; i++)
        if (from->items[i].type != SALVO_EVENT_ERROR)
            copy_bytes(copy, &to->items[to->count++], &from->items[i], sizeof *to->items);
}

static void copy_tree(struct copy *copy, struct body_tree *to, const struct body_tree *from) {
    COPY_ARRAY(tree.nodes);
    COPY(tree.item_count);
    COPY(first);
    COPY(batch);
    COPY(layers);
    COPY(team);
}

static void copy_set(struct copy *copy, struct body_set *to, const struct body_set *from) {
    for (size_t i = 0; i < from->tree_count; i++)
        copy_tree(copy, &to->trees[i], &from->trees[i]);
    COPY(tree_count);
    COPY_ARRAY(members);
    COPY_ARRAY(boxes);
    COPY_ARRAY(unbounded);
    COPY_ARRAY(pending);
    COPY(bounds);
    COPY(gaps);
    COPY(in_trees);
    COPY(needs_refit);
    to->is_in_grid = false;
    COPY(wear);
    COPY(until);
    COPY(judged_until);
    COPY(top_speed);
    COPY(top_acceleration);
    COPY(top_reach);
}

static void copy_world(struct copy *copy, struct world *to, const struct world *from) {
    copy->failed |= !bodies_reserve(to, from->state.bodies.pool.count);
    COPY(state.clock);
    COPY(state.random_count);
    COPY(state.replication);
    copy->failed |= !keys_reserve(copy->allocator, &to->state.keys, from->state.keys.used);
    if (copy->commits) keys_copy(&to->state.keys, &from->state.keys);
    COPY_ARRAY(state.updating);
    COPY_ARRAY(state.zones.all);
    COPY(state.zones.has_news);
    copy_projectiles(copy, &to->state.projectiles, &from->state.projectiles);
    copy_bodies(copy, &to->state.bodies, &from->state.bodies);
    copy_pages(copy, &to->state.history.steps, &from->state.history.steps);
    copy_pages(copy, &to->state.history.rests, &from->state.history.rests);
    copy_timers(copy, &to->state.timers, &from->state.timers);
    copy_events(copy, &to->state.raised, &from->state.raised, true);
    copy_events(copy, &to->state.reported, &from->state.reported, false);
    /* The errors that were kept are reported first, and must not seem to come from another time. */
    for (size_t i = 0; copy->commits && i < to->state.raised.count; i++)
        if (to->state.raised.items[i].type == SALVO_EVENT_ERROR)
            to->state.raised.items[i].time = to->state.clock.now;

    /* The index is only a cache, but copying it is far quicker than building it, and keeps flights asleep. */
    for (int name = 0; name < SET_COUNT; name++)
        copy_set(copy, &to->cache.index.sets[name], &from->cache.index.sets[name]);
    COPY(cache.index.from);
    COPY(cache.index.until);
    COPY(cache.index.looked_ahead);
    COPY(cache.index.steps_waited);
}

bool world_copy_prepare(struct world *to, const struct world *from) {
    struct copy copy = {.allocator = to->env.allocator};
    copy_world(&copy, to, from);
    return !copy.failed;
}

size_t world_copy(struct world *to, const struct world *from) {
    struct copy copy = {.allocator = to->env.allocator, .commits = true};
    copy_world(&copy, to, from);
    projectile_index_drop(to);
    ASSERT(!copy.failed);
    return copy.bytes;
}
