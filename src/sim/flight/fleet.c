#include "sim/flight/fleet.h"

/* A small fleet grows a page at a time, and a large one by a slab of pages that fills a huge page. */
#define SLAB_PAGES (HUGE_PAGE_BYTES / sizeof(struct page))

/* Of the allocation that starts with this page; 0 if it is part of an earlier one. */
static size_t allocation_size(size_t page) {
    if (page < SLAB_PAGES) return sizeof(struct page);
    return page % SLAB_PAGES == 0 ? HUGE_PAGE_BYTES : 0;
}

static bool add_page(const salvo_allocator *allocator, struct fleet *fleet) {
    size_t index = fleet->pages.count;
    if (!array_reserve(allocator, &fleet->pages, index + 1)) return false;
    size_t size = allocation_size(index);
    struct page *page = size ? memory_new(allocator, 1, size) : fleet->pages.items[index - 1] + 1;
    if (!page) return false;
    for (size_t i = 0; i < PAGE_SLOTS; i++)
        page->blocks[i / LANES].wake[i % LANES] = INFINITY;
    if (fleet->pages.count == 0) page_set_bit(page->taken, GHOST_SLOT, true);
    fleet->pages.items[fleet->pages.count++] = page;
    return true;
}

/* False if every page is full. */
static bool find_open_slot(struct fleet *fleet, uint32_t *slot) {
    for (size_t *word = &fleet->first_open_word; *word < fleet->pages.count * PAGE_WORDS; ++*word) {
        uint64_t open = ~fleet->pages.items[*word / PAGE_WORDS]->taken[*word % PAGE_WORDS];
        if (!open) continue;
        *slot = (uint32_t)(*word * 64) + (uint32_t)__builtin_ctzll(open);
        return true;
    }
    return false;
}

struct projectile *fleet_take(const salvo_allocator *allocator, struct fleet *fleet, bool ghost) {
    uint32_t slot = 0;
    while (!find_open_slot(fleet, &slot))
        if (!add_page(allocator, fleet)) return NULL;
    if (ghost) slot = GHOST_SLOT;
    struct projectile *p = fleet_at(fleet, slot);
    *p = (struct projectile){.slot = slot,
                             .generation = id_next_generation(p->generation),
                             .steering = NO_STEERING,
                             .last_timed_steering = NO_STEERING,
                             .alive = true};
    page_set_bit(fleet_page(fleet, slot)->taken, slot, true);
    fleet->count += !ghost;
    /* Launches come in runs, and the open slots are scattered. */
    if (find_open_slot(fleet, &slot)) fleet_prefetch(fleet, slot);
    return p;
}

void fleet_give(struct fleet *fleet, struct projectile *p) {
    if (p->extra) {
        fleet_drop_tuning(fleet, p);
        marks_clear(fleet, &fleet_extra(fleet, p->extra)->passing);
        pool_give(&fleet->extras, p->extra);
    }
    p->alive = false;
    p->extra = p->plan = 0;
    fleet_set_steered(fleet, p, false);
    fleet_block(fleet, p->slot)->wake[p->slot % LANES] = INFINITY;
    struct page *page = fleet_page(fleet, p->slot);
    page_set_bit(page->colliding, p->slot, false);
    fleet_set_traced(fleet, p, false);
    for (uint32_t column = 0; column < page->column_count; column++)
        page->columns[column][p->slot % PAGE_SLOTS] = NAN;
    if (p->slot == GHOST_SLOT) return;

    page_set_bit(page->taken, p->slot, false);
    fleet->count--;
    if (p->slot / 64 < fleet->first_open_word) fleet->first_open_word = p->slot / 64;
}

void fleet_free(const salvo_allocator *allocator, struct fleet *fleet) {
    for (size_t i = 0; i < fleet->pages.count; i++)
        memory_free(allocator, fleet->pages.items[i]->columns, fleet->pages.items[i]->column_count,
                    sizeof(page_column));
    for (size_t i = 0; i < fleet->pages.count; i++)
        if (allocation_size(i)) memory_free(allocator, fleet->pages.items[i], 1, allocation_size(i));
    array_free(allocator, &fleet->pages);
    pool_free(allocator, &fleet->extras, sizeof(struct extra));
    pool_free(allocator, &fleet->marks, sizeof(struct mark));
    pool_free(allocator, &fleet->tunings, sizeof(struct steering));
}

struct projectile *fleet_next(const struct fleet *fleet, const struct projectile *previous) {
    uint32_t slot = (previous ? previous->slot : GHOST_SLOT) + 1;
    while (slot / PAGE_SLOTS < fleet->pages.count) {
        uint64_t ahead = fleet_page(fleet, slot)->taken[slot % PAGE_SLOTS / 64] >> slot % 64;
        if (ahead) return fleet_at(fleet, slot + (uint32_t)__builtin_ctzll(ahead));
        slot += 64 - slot % 64;
    }
    return NULL;
}

void fleet_set_steered(struct fleet *fleet, const struct projectile *p, bool steered) {
    if (!steered && fleet->steered_count == 0) return;
    uint64_t *words = fleet_page(fleet, p->slot)->steered;
    fleet->steered_count = fleet->steered_count - page_bit(words, p->slot) + steered;
    page_set_bit(words, p->slot, steered);
}

void fleet_set_traced(struct fleet *fleet, const struct projectile *p, bool traced) {
    if (!traced && fleet->traced_count == 0) return;
    uint64_t *words = fleet_page(fleet, p->slot)->traced;
    fleet->traced_count = fleet->traced_count - page_bit(words, p->slot) + traced;
    page_set_bit(words, p->slot, traced);
}

struct extra *fleet_need_extra(const salvo_allocator *allocator, struct fleet *fleet, struct projectile *p) {
    if (p->extra) return fleet_extra(fleet, p->extra);
    p->extra = pool_take(allocator, &fleet->extras, sizeof(struct extra));
    struct extra *extra = fleet_extra(fleet, p->extra);
    if (extra)
        *extra = (struct extra){.slot = p->slot,
                                .piece_duration = INFINITY,
                                .exploded_at = -INFINITY,
                                .rotation = quat_identity()};
    return extra;
}

void fleet_drop_tuning(struct fleet *fleet, const struct projectile *p) {
    struct extra *extra = fleet_extra(fleet, p->extra);
    if (!extra || !extra->tuning) return;
    pool_give(&fleet->tunings, extra->tuning);
    extra->tuning = 0;
}

bool marks_add(const salvo_allocator *allocator, struct fleet *fleet, uint32_t *list, salvo_id body,
               bool until_left) {
    uint32_t index = pool_take(allocator, &fleet->marks, sizeof(struct mark));
    if (!index) return false;
    *fleet_mark(fleet, index) = (struct mark){body, *list, until_left};
    *list = index;
    return true;
}

bool marks_contain(const struct fleet *fleet, uint32_t list, salvo_id body) {
    for (const struct mark *mark = fleet_mark(fleet, list); mark; mark = fleet_mark(fleet, mark->next))
        if (mark->body == body) return true;
    return false;
}

void marks_unlink(struct fleet *fleet, uint32_t *place) {
    uint32_t index = *place;
    *place = fleet_mark(fleet, index)->next;
    pool_give(&fleet->marks, index);
}

void marks_remove(struct fleet *fleet, uint32_t *list, salvo_id body) {
    while (*list && fleet_mark(fleet, *list)->body != body)
        list = &fleet_mark(fleet, *list)->next;
    if (*list) marks_unlink(fleet, list);
}

void marks_clear(struct fleet *fleet, uint32_t *list) {
    while (*list)
        marks_unlink(fleet, list);
}
