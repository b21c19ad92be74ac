#include "sim/step/broad_phase.h"

#include "base/compiler.h"
#include "geometry/shapes/mesh.h"
#include "sim/space/body_index.h"
#include "sim/space/cull.h"
#include "sim/space/mover_grid.h"
#include "sim/step/dispatch.h"
#include "sim/step/next_event.h"

#include <stdatomic.h>

enum {
    PAGES_PER_TASK = 32,
    FEWEST_EVENTS = 64
};

struct pass {
    struct world *world;
    struct cull cull;
    size_t room; /* For events, since a task cannot allocate. */
    atomic_size_t event_count;
    atomic_bool has_left_over;
};

static bool record(struct pass *pass, struct projectile *p, const struct next_event *event) {
    size_t index = atomic_fetch_add_explicit(&pass->event_count, 1, memory_order_relaxed);
    if (index >= pass->room) return false;
    p->next_event = (uint32_t)index;
    *frame_event(&pass->world->frame, p->next_event) = *event;
    return true;
}

static void schedule_survivor(struct pass *pass, struct page *page, struct projectile *p, bool near_moving) {
    struct world *world = pass->world;
    if (!p->has_had_watch && !next_event_needs_caller(world, p)) {
        struct next_event event;
        next_event_find(world, p, world->state.clock.step_start, near_moving, &event);
        if (event.kind == EVENT_NOTHING || record(pass, p, &event)) return;
    }
    page_set_bit(page->left_over, p->slot, true);
    page_set_bit(page->near_moving, p->slot, near_moving);
    atomic_store_explicit(&pass->has_left_over, true, memory_order_relaxed);
}

struct culled_page {
    struct page *page;
    struct survivors survivors;
    size_t count;
    uint8_t slots[PAGE_SLOTS];
};

static void cull_page(const struct pass *pass, size_t index, struct culled_page *culled) {
    const struct projectile_store *store = &pass->world->state.projectiles;
    struct page *page = store->pages.items[index];
    const struct page *next = store->pages.items[index + (index + 1 < store->pages.count)];
    memory_fetch(next->taken);
    memory_fetch(next->steered);
    culled->page = page;
    culled->count = 0;
    if (page_is_empty(page)) return;
    cull_for(pass->world->env.catalog)(&pass->cull, page, next, &culled->survivors);
    for (size_t word = 0; word < PAGE_WORDS; word++) {
        uint64_t bits = culled->survivors.due[word] | (culled->survivors.near[word] & page->colliding[word]);
        for (; bits; bits &= bits - 1) {
            size_t slot = word * 64 + lowest_bit(bits);
            culled->slots[culled->count++] = (uint8_t)slot;
            projectile_prefetch(&page->projectiles[slot]);
        }
    }
}

/* A flight that wakes mostly has one triangle or one box to sweep, and those of a page are fetched together.
 */
static void fetch_foreseen(const struct body_store *bodies, const struct culled_page *culled) {
    for (size_t i = 0; i < culled->count; i++) {
        struct foreseen foreseen = culled->page->projectiles[culled->slots[i]].foreseen;
        if (foreseen.body) body_prefetch_for_contact(bodies_at(bodies, foreseen.body));
    }
    for (size_t i = 0; i < culled->count; i++) {
        struct foreseen foreseen = culled->page->projectiles[culled->slots[i]].foreseen;
        const salvo_shape *shape = foreseen.body ? bodies_at(bodies, foreseen.body)->shape : NULL;
        if (shape && shape->kind == SHAPE_MESH && foreseen.triangle < shape->triangle_count)
            mesh_prefetch_triangle(shape->as.mesh, foreseen.triangle);
    }
}

/* Each page is scheduled after the next is culled, by which time its survivors' records have arrived. */
static void run_pages(void *data, size_t task) {
    struct pass *pass = data;
    const struct projectile_store *store = &pass->world->state.projectiles;
    size_t first = task * PAGES_PER_TASK;
    size_t end = first + PAGES_PER_TASK < store->pages.count ? first + PAGES_PER_TASK : store->pages.count;
    struct culled_page pair[2];
    cull_page(pass, first, &pair[first % 2]);
    for (size_t index = first; index < end; index++) {
        if (index + 1 < end) cull_page(pass, index + 1, &pair[(index + 1) % 2]);
        const struct culled_page *culled = &pair[index % 2];
        fetch_foreseen(&pass->world->state.bodies, culled);
        for (size_t i = 0; i < culled->count; i++)
            schedule_survivor(pass, culled->page, &culled->page->projectiles[culled->slots[i]],
                              page_bit(culled->survivors.near, culled->slots[i]));
    }
}

static void schedule_left_over(struct world *world) {
    for (size_t word = 0; word < world->state.projectiles.pages.count * PAGE_WORDS; word++) {
        struct page *page = world->state.projectiles.pages.items[word / PAGE_WORDS];
        for (uint64_t *bits = &page->left_over[word % PAGE_WORDS]; *bits; *bits &= *bits - 1) {
            struct projectile *p = &page->projectiles[word % PAGE_WORDS * 64 + lowest_bit(*bits)];
            projectiles_fetch_ahead(&world->state.projectiles, p->slot);
            const struct projectile_cold *coming = projectiles_cold_ahead(&world->state.projectiles, p);
            if (coming && coming->first_watch)
                memory_prefetch(timer_at(world, coming->first_watch), sizeof(struct timer));
            if (p->alive && !p->queued)
                dispatch_schedule(world, p, world->state.clock.step_start,
                                  page_bit(page->near_moving, p->slot));
        }
    }
}

void broad_phase_run(struct world *world) {
    ASSERT(world->frame.reschedulings.count == 0);
    struct frame *frame = &world->frame;
    struct pool *events = &frame->events;
    frame->all_scheduled = true;
    if (world->state.projectiles.count == 0) return;
    mover_grid_build(world);
    bool has_room = pool_reserve(world->env.allocator, events, FEWEST_EVENTS, sizeof(struct next_event));
    struct pass pass = {.world = world,
                        .cull = {world->state.clock.step_start + world->state.clock.dt / 2,
                                 (float)(world->state.clock.dt * 0.500001 + 4 * INSTANT),
                                 &world->cache.movers},
                        .room = has_room ? events->capacity : 0};
    atomic_init(&pass.event_count, 1);
    atomic_init(&pass.has_left_over, false);

    const salvo_task_system *tasks = &world->env.catalog->tasks;
    size_t task_count = (world->state.projectiles.pages.count + PAGES_PER_TASK - 1) / PAGES_PER_TASK;
    sets_prepare_for_flights(world);
    if (tasks->run && task_count > 1) {
        /* A task must not be the one to find that they are needed. */
        sets_renew_trees(world, SET_MOVING);
        tasks->run(tasks->context, run_pages, &pass, task_count);
    } else {
        for (size_t task = 0; task < task_count; task++)
            run_pages(&pass, task);
    }

    size_t found = atomic_load(&pass.event_count);
    events->count = found < pass.room ? found : pass.room;
    events->spare.count = 0;
    dispatch_sort_found(world);
    if (atomic_load(&pass.has_left_over)) schedule_left_over(world);
}
