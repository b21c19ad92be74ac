/* The pass over every projectile: cull a page, then plan its survivors while it is in the cache. Tasks share
 * only a counter, and the agenda sorts what they find, so their number and order change nothing. */
#include "sim/step/step.h"

#include <stdatomic.h>

enum {
    PAGES_PER_TASK = 32,
    FEWEST_PLANS = 64
};

struct survey {
    struct world *world;
    struct cull cull;
    size_t room; /* For plans, since a task cannot allocate. */
    atomic_size_t plan_count;
    atomic_bool has_left_over;
};

static bool record(struct survey *survey, struct projectile *p, const struct plan *plan) {
    size_t index = atomic_fetch_add_explicit(&survey->plan_count, 1, memory_order_relaxed);
    if (index >= survey->room) return false;
    p->plan = (uint32_t)index;
    *timeline_plan(&survey->world->timeline, p->plan) = *plan;
    return true;
}

static void plan_survivor(struct survey *survey, struct page *page, struct projectile *p, bool near_loose) {
    struct world *world = survey->world;
    if (!p->has_had_watch && !plan_needs_caller(world, p)) {
        struct plan plan;
        plan_next(world, p, world->timeline.step_start, near_loose, &plan);
        if (plan.kind == PLAN_NOTHING || record(survey, p, &plan)) return;
    }
    page_set_bit(page->left_over, p->slot, true);
    page_set_bit(page->near_loose, p->slot, near_loose);
    atomic_store_explicit(&survey->has_left_over, true, memory_order_relaxed);
}

struct culled_page {
    struct page *page;
    struct survivors survivors;
    size_t count;
    uint8_t slots[PAGE_SLOTS];
};

static void cull_page(const struct survey *survey, size_t index, struct culled_page *culled) {
    const struct fleet *fleet = &survey->world->fleet;
    struct page *page = fleet->pages.items[index];
    const struct page *next = fleet->pages.items[index + (index + 1 < fleet->pages.count)];
    memory_fetch(next->taken);
    memory_fetch(next->steered);
    culled->page = page;
    culled->count = 0;
    if (page_is_empty(page)) return;
    survey->world->catalog->cull(&survey->cull, page, next, &culled->survivors);
    for (size_t word = 0; word < PAGE_WORDS; word++) {
        uint64_t bits = culled->survivors.due[word] | (culled->survivors.near[word] & page->colliding[word]);
        for (; bits; bits &= bits - 1) {
            size_t slot = word * 64 + (size_t)__builtin_ctzll(bits);
            culled->slots[culled->count++] = (uint8_t)slot;
            projectile_prefetch(&page->projectiles[slot]);
        }
    }
}

/* Each page is planned after the next is culled, by which time its survivors' records have arrived. */
static void survey_pages(void *data, size_t task) {
    struct survey *survey = data;
    const struct fleet *fleet = &survey->world->fleet;
    size_t first = task * PAGES_PER_TASK;
    size_t end = first + PAGES_PER_TASK < fleet->pages.count ? first + PAGES_PER_TASK : fleet->pages.count;
    struct culled_page pair[2];
    cull_page(survey, first, &pair[first % 2]);
    for (size_t index = first; index < end; index++) {
        if (index + 1 < end) cull_page(survey, index + 1, &pair[(index + 1) % 2]);
        const struct culled_page *culled = &pair[index % 2];
        for (size_t i = 0; i < culled->count; i++)
            plan_survivor(survey, culled->page, &culled->page->projectiles[culled->slots[i]],
                          page_bit(culled->survivors.near, culled->slots[i]));
    }
}

static void plan_left_over(struct world *world) {
    for (size_t word = 0; word < world->fleet.pages.count * PAGE_WORDS; word++) {
        struct page *page = world->fleet.pages.items[word / PAGE_WORDS];
        for (uint64_t *bits = &page->left_over[word % PAGE_WORDS]; *bits; *bits &= *bits - 1) {
            struct projectile *p =
                &page->projectiles[word % PAGE_WORDS * 64 + (size_t)__builtin_ctzll(*bits)];
            fleet_fetch_ahead(&world->fleet, p->slot);
            const struct extra *coming = fleet_extra_ahead(&world->fleet, p);
            if (coming && coming->first_watch)
                memory_prefetch(timer_at(world, coming->first_watch), sizeof(struct timer));
            if (p->alive && !p->queued)
                dispatch_plan(world, p, world->timeline.step_start, page_bit(page->near_loose, p->slot));
        }
    }
}

void survey(struct world *world) {
    struct timeline *timeline = &world->timeline;
    struct pool *plans = &timeline->plans;
    timeline->surveyed = true;
    if (world->fleet.count == 0) return;
    mover_map_build(world);
    bool has_room = pool_reserve(world->allocator, plans, FEWEST_PLANS, sizeof(struct plan));
    struct survey survey = {.world = world,
                            .cull = {timeline->step_start + timeline->dt / 2,
                                     (float)(timeline->dt * 0.500001 + 4 * INSTANT), &world->movers},
                            .room = has_room ? plans->capacity : 0};
    atomic_init(&survey.plan_count, 1);
    atomic_init(&survey.has_left_over, false);

    const salvo_task_system *tasks = &world->catalog->tasks;
    size_t task_count = (world->fleet.pages.count + PAGES_PER_TASK - 1) / PAGES_PER_TASK;
    if (tasks->run && task_count > 1) {
        tasks->run(tasks->context, survey_pages, &survey, task_count);
    } else {
        for (size_t task = 0; task < task_count; task++)
            survey_pages(&survey, task);
    }

    size_t found = atomic_load(&survey.plan_count);
    plans->count = found < survey.room ? found : survey.room;
    plans->spare.count = 0;
    dispatch_schedule_surveyed(world);
    if (atomic_load(&survey.has_left_over)) plan_left_over(world);
}
