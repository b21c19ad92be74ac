#include "sim/store/play_store.h"

#include "sim/store/world_data.h"

uint32_t plays_add(const salvo_allocator *allocator, struct play_store *store, const struct play *values) {
    uint32_t index = pool_take(allocator, &store->plays, sizeof *values);
    if (index) *plays_at(store, index) = *values;
    return index;
}

static uint32_t *link_after(const struct play_store *store, uint32_t play, uint32_t previous) {
    return previous ? &plays_cursor(store, previous)->next : &plays_at(store, play)->first_cursor;
}

uint32_t plays_add_cursor(const salvo_allocator *allocator, struct play_store *store, uint32_t play,
                          uint32_t previous, const struct cursor *values) {
    uint32_t index = pool_take(allocator, &store->cursors, sizeof *values);
    if (!index) return 0;
    uint32_t *link = link_after(store, play, previous);
    *plays_cursor(store, index) = *values;
    plays_cursor(store, index)->next = *link;
    plays_at(store, play)->cursor_count++;
    return *link = index;
}

void plays_remove_cursor(struct play_store *store, uint32_t play, uint32_t previous) {
    uint32_t *link = link_after(store, play, previous), index = *link;
    *link = plays_cursor(store, index)->next;
    plays_at(store, play)->cursor_count--;
    pool_give(&store->cursors, index);
}

void plays_remove(struct play_store *store, uint32_t play) {
    while (plays_at(store, play)->first_cursor)
        plays_remove_cursor(store, play, 0);
    pool_give(&store->plays, play);
}

void plays_release(struct world *world, const struct timer *timer) {
    struct play_store *store = &present_timers(world)->plays;
    vector pull = plays_at(store, timer->play)->motion.pull;
    const struct projectile *p =
        vec_is_zero(pull) ? NULL : projectiles_find(&world->state.projectiles, timer->owner);
    if (p) cold_of(world, p)->standing_acceleration = vec_sub(cold_of(world, p)->standing_acceleration, pull);
    plays_remove(store, timer->play);
}

void plays_free(const salvo_allocator *allocator, struct play_store *store) {
    pool_free(allocator, &store->plays, sizeof(struct play));
    pool_free(allocator, &store->cursors, sizeof(struct cursor));
}
