#include "sim/store/timer_store.h"

#include "sim/store/marks.h"
#include "sim/store/world_data.h"

struct timer *timer_find(const struct world *world, salvo_id timer) {
    uint32_t slot = id_slot(timer);
    bool exists = slot < FIRST_GHOST_TIMER ? slot < world->state.timers.pool.count
                                           : slot - FIRST_GHOST_TIMER < world->cache.ghost_timers.pool.count;
    if (id_kind(timer) != ID_TIMER || !exists) return NULL;
    struct timer *found = timer_at(world, slot);
    return found && found->live && found->generation == id_generation(timer) ? found : NULL;
}

/* NULL for the world's own, which are in no list. */
static uint32_t *list_of(const struct world *world, const struct timer *timer) {
    const struct projectile *p = projectiles_find(&world->state.projectiles, timer->owner);
    if (p) return timer->is_watch ? &cold_of(world, p)->first_watch : &cold_of(world, p)->first_timer;
    struct body *body = bodies_find_readable(world, timer->owner);
    return body ? &body->first_timer : NULL;
}

static bool is_of_live_timer(const void *world, const struct queue_entry *entry) {
    return timer_of_entry(world, entry) != NULL;
}

/* Cancelled timers stay in the queue until they are most of it. */
static void sweep_cancelled(const struct world *world, struct timer_store *store) {
    if (++store->cancelled < 64 + event_queue_count(&store->queue) / 2) return;
    event_queue_filter(&store->queue, is_of_live_timer, world);
    store->cancelled = 0;
}

void timer_end(struct world *world, struct timer *timer) {
    ASSERT(timer->live && (timer->slot >= FIRST_GHOST_TIMER) == is_predicting(world));
    salvo_id id = timer_id(timer);
    uint32_t *first = list_of(world, timer);
    if (first) *(timer->previous ? &timer_at(world, timer->previous)->next : first) = timer->next;
    if (timer->next) timer_at(world, timer->next)->previous = timer->previous;
    marks_clear(&world->state.projectiles, &timer->sensed);
    marks_clear(&world->state.projectiles, &timer->candidates);
    if (timer->play) plays_release(world, timer);
    timer->live = false;
    struct timer_store *store = present_timers(world);
    pool_give(&store->pool, timer->slot % FIRST_GHOST_TIMER);
    if (timer->scheduled) sweep_cancelled(world, store);
    if (world->env.hooks.timer_ended) world->env.hooks.timer_ended(world->env.hooks.context, id);
}

void timers_end_all(struct world *world, const uint32_t *first) {
    while (*first)
        timer_end(world, timer_at(world, *first));
}

bool timer_schedule(struct world *world, struct timer *timer) {
    struct frame *frame = &world->frame;
    double due = timer_due(timer);
    timer->chain = frame->stepping && due <= world->state.clock.step_end + INSTANT ? chain_share(world) : 0;
    timer->chain_step = world->state.clock.steps;
    struct queue_entry entry = {due, queue_entry_order(RANK_TIMER, timer->serial), timer->slot,
                                timer->generation};
    timer->scheduled = event_queue_push(world->env.allocator, &present_timers(world)->queue, entry);
    return timer->scheduled;
}

struct timer *timer_add(struct world *world, struct timer values) {
    struct timer_store *store = present_timers(world);
    uint32_t index = pool_take(world->env.allocator, &store->pool, sizeof values);
    if (!index) return NULL;
    uint32_t slot = values.slot = index + (is_predicting(world) ? FIRST_GHOST_TIMER : 0);
    struct timer *timer = timer_at(world, slot);
    values.generation = id_next_generation(timer->generation);
    values.serial = ++store->started;
    *timer = values;
    if (!timer->is_watch && !timer->play && !timer_schedule(world, timer)) {
        pool_give(&store->pool, index);
        return NULL;
    }
    timer->live = true;
    uint32_t *first = list_of(world, timer);
    if (first) {
        timer->next = *first;
        if (*first) timer_at(world, *first)->previous = slot;
        *first = slot;
    }
    return timer;
}

void timers_free(const salvo_allocator *allocator, struct timer_store *store) {
    pool_free(allocator, &store->pool, sizeof(struct timer));
    event_queue_free(allocator, &store->queue);
    plays_free(allocator, &store->plays);
}
