/* Shares the first pages of projectiles among an engine's threads. */
#ifndef SALVO_SIM_MOTION_PAGE_TASKS_H
#define SALVO_SIM_MOTION_PAGE_TASKS_H

#include "sim/store/world_data.h"

enum {
    MOST_PAGE_TASKS = 32
};

struct page_range {
    size_t task, first, end;
};

/* How many tasks these pages are worth: 1 if there are no threads. */
size_t page_tasks_count(const struct world *world, size_t page_count);
/* `run` may change only the projectiles of its own pages, and may neither allocate nor call a hook. */
void page_tasks_run(const struct world *world, size_t page_count,
                    void (*run)(void *data, struct page_range range), void *data);

/* The page after this one, or else itself: somewhere to fetch ahead from. */
static inline const struct page *page_after(const struct world *world, size_t index) {
    return world->state.projectiles.pages.items[index + (index + 1 < world->state.projectiles.pages.count)];
}

#endif
