#include "sim/store/projectile_store.h"

#include "base/compiler.h"
#include "sim/store/marks.h"
#include "sim/store/prefab.h"

#include <string.h>

/* A small store grows a page at a time, and a large one by a slab of pages that fills a huge page. */
#define SLAB_PAGES (HUGE_PAGE_BYTES / sizeof(struct page))

/* Of the allocation that starts with this page; 0 if it is part of an earlier one. */
static size_t allocation_size(size_t page) {
    if (page < SLAB_PAGES) return sizeof(struct page);
    return page % SLAB_PAGES == 0 ? HUGE_PAGE_BYTES : 0;
}

bool projectiles_reserve_pages(const salvo_allocator *allocator, struct projectile_store *store,
                               size_t count) {
    if (!array_reserve(allocator, &store->pages, count)) return false;
    for (size_t index = store->pages_made; index < count; index++) {
        size_t size = allocation_size(index);
        struct page *page = size ? memory_new(allocator, 1, size) : store->pages.items[index - 1] + 1;
        if (!page) return false;
        store->pages.items[store->pages_made++] = page;
    }
    return true;
}

void page_clear_columns(struct page *page, uint32_t first) {
    for (uint32_t column = first; column < page->column_count; column++)
        for (size_t slot = 0; slot < PAGE_SLOTS; slot++)
            page->columns[column][slot] = NAN;
}

bool projectiles_add_page(const salvo_allocator *allocator, struct projectile_store *store) {
    bool is_reused = store->pages.count < store->pages_made;
    if (!projectiles_reserve_pages(allocator, store, store->pages.count + 1)) return false;
    struct page *page = store->pages.items[store->pages.count];
    if (is_reused) {
        page_column *columns = page->columns;
        uint32_t column_count = page->column_count;
        memset(page, 0, sizeof *page);
        page->columns = columns;
        page->column_count = column_count;
        page_clear_columns(page, 0);
    }
    for (size_t i = 0; i < PAGE_SLOTS; i++)
        page->blocks[i / LANES].wake[i % LANES] = INFINITY;
    if (store->pages.count++ == 0) page_set_bit(page->taken, GHOST_SLOT, true);
    return true;
}

/* False if every page is full. */
static bool find_open_slot(struct projectile_store *store, uint32_t *slot) {
    for (size_t *word = &store->first_open_word; *word < store->pages.count * PAGE_WORDS; ++*word) {
        uint64_t open = ~store->pages.items[*word / PAGE_WORDS]->taken[*word % PAGE_WORDS];
        if (!open) continue;
        *slot = (uint32_t)(*word * 64) + lowest_bit(open);
        return true;
    }
    return false;
}

struct projectile *projectiles_take(const salvo_allocator *allocator, struct projectile_store *store,
                                    bool ghost) {
    uint32_t slot = 0;
    while (!find_open_slot(store, &slot))
        if (!projectiles_add_page(allocator, store)) return NULL;
    if (ghost) slot = GHOST_SLOT;
    struct projectile *p = projectiles_at(store, slot);
    *p = (struct projectile){.slot = slot,
                             .generation = id_next_generation(p->generation),
                             .steering = NO_STEERING,
                             .last_timed_steering = NO_STEERING,
                             .alive = true};
    page_set_bit(projectiles_page(store, slot)->taken, slot, true);
    store->count += !ghost;
    /* Launches come in runs, and the open slots are scattered. */
    if (find_open_slot(store, &slot)) projectiles_prefetch(store, slot);
    return p;
}

void projectiles_give(struct projectile_store *store, struct projectile *p) {
    ASSERT(p->alive);
    if (p->cold) {
        projectiles_drop_tuning(store, p);
        for (uint32_t index = projectiles_cold(store, p->cold)->tuned_layers; index;
             index = ((struct steering *)store->tunings.items)[index].next_tuned)
            pool_give(&store->tunings, index);
        marks_clear(store, &projectiles_cold(store, p->cold)->passing);
        marks_clear(store, &projectiles_cold(store, p->cold)->zones);
        pool_give(&store->colds, p->cold);
    }
    p->alive = false;
    p->cold = p->next_event = 0;
    projectiles_set_steered(store, p, false);
    projectiles_block(store, p->slot)->wake[p->slot % LANES] = INFINITY;
    struct page *page = projectiles_page(store, p->slot);
    page_set_bit(page->colliding, p->slot, false);
    projectiles_set_traced(store, p, false);
    for (uint32_t column = 0; column < page->column_count; column++)
        page->columns[column][p->slot % PAGE_SLOTS] = NAN;
    if (p->slot == GHOST_SLOT) return;

    page_set_bit(page->taken, p->slot, false);
    store->count--;
    if (p->slot / 64 < store->first_open_word) store->first_open_word = p->slot / 64;
}

void projectiles_free(const salvo_allocator *allocator, struct projectile_store *store) {
    for (size_t i = 0; i < store->pages_made; i++)
        memory_free(allocator, store->pages.items[i]->columns, store->pages.items[i]->column_count,
                    sizeof(page_column));
    for (size_t i = 0; i < store->pages_made; i++)
        if (allocation_size(i)) memory_free(allocator, store->pages.items[i], 1, allocation_size(i));
    array_free(allocator, &store->pages);
    pool_free(allocator, &store->colds, sizeof(struct projectile_cold));
    array_free(allocator, &store->mark_buckets);
    array_free(allocator, &store->weapons);
    pool_free(allocator, &store->marks, sizeof(struct mark));
    pool_free(allocator, &store->tunings, sizeof(struct steering));
}

struct projectile *projectiles_next(const struct projectile_store *store, const struct projectile *previous) {
    uint32_t slot = (previous ? previous->slot : GHOST_SLOT) + 1;
    while (slot / PAGE_SLOTS < store->pages.count) {
        uint64_t ahead = projectiles_page(store, slot)->taken[slot % PAGE_SLOTS / 64] >> slot % 64;
        if (ahead) return projectiles_at(store, slot + lowest_bit(ahead));
        slot += 64 - slot % 64;
    }
    return NULL;
}

void projectiles_set_steered(struct projectile_store *store, const struct projectile *p, bool steered) {
    if (!steered && store->steered_count == 0) return;
    uint64_t *words = projectiles_page(store, p->slot)->steered;
    store->steered_count = store->steered_count - page_bit(words, p->slot) + steered;
    page_set_bit(words, p->slot, steered);
}

void projectiles_set_traced(struct projectile_store *store, const struct projectile *p, bool traced) {
    if (!traced && store->traced_count == 0) return;
    uint64_t *words = projectiles_page(store, p->slot)->traced;
    store->traced_count = store->traced_count - page_bit(words, p->slot) + traced;
    page_set_bit(words, p->slot, traced);
}

struct projectile_cold *projectiles_need_cold(const salvo_allocator *allocator,
                                              struct projectile_store *store, struct projectile *p) {
    if (p->cold) return projectiles_cold(store, p->cold);
    p->cold = pool_take(allocator, &store->colds, sizeof(struct projectile_cold));
    struct projectile_cold *cold = projectiles_cold(store, p->cold);
    if (cold)
        *cold = (struct projectile_cold){.slot = p->slot,
                                         .segment_duration = INFINITY,
                                         .own_time.scale = 1,
                                         .exploded_at = -INFINITY,
                                         .rotation = quat_identity()};
    return cold;
}

void projectiles_drop_tuning(struct projectile_store *store, const struct projectile *p) {
    struct projectile_cold *cold = projectiles_cold(store, p->cold);
    if (!cold || !cold->tuning) return;
    pool_give(&store->tunings, cold->tuning);
    cold->tuning = 0;
}

bool page_need_columns(const salvo_allocator *allocator, struct page *page, uint32_t count) {
    if (count <= page->column_count) return true;
    page_column *columns = memory_new(allocator, count, sizeof *columns);
    if (!columns) return false;
    for (uint32_t column = 0; column < count; column++)
        for (size_t slot = 0; slot < PAGE_SLOTS; slot++)
            columns[column][slot] = column < page->column_count ? page->columns[column][slot] : NAN;
    memory_free(allocator, page->columns, page->column_count, sizeof *columns);
    page->columns = columns;
    page->column_count = count;
    return true;
}
