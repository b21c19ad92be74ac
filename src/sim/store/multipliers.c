#include "sim/store/multipliers.h"

#include "sim/store/world_data.h"

#include <string.h>

double multipliers_get(const struct world *world, uint32_t list, name_id kind) {
    const struct multiplier *entry = multipliers_at(&world->state.bodies, list);
    while (entry && entry->kind != kind)
        entry = multipliers_at(&world->state.bodies, entry->next);
    return entry ? entry->factor : 1;
}

/* The link at which the kind is, or would go. */
static uint32_t *place_of(const struct world *world, uint32_t *list, name_id kind) {
    struct multiplier *entry;
    while ((entry = multipliers_at(&world->state.bodies, *list)) != NULL &&
           strcmp(text_of(world, entry->kind), text_of(world, kind)) < 0)
        list = &entry->next;
    return list;
}

static size_t length_of(const struct body_store *bodies, uint32_t list) {
    size_t length = 0;
    for (; list; list = multipliers_at(bodies, list)->next)
        length++;
    return length;
}

static void unlink_entry(struct body_store *bodies, uint32_t *place) {
    uint32_t index = *place;
    *place = multipliers_at(bodies, index)->next;
    pool_give(&bodies->multipliers, index);
}

salvo_status multipliers_set(struct world *world, uint32_t *list, name_id kind, double factor) {
    struct body_store *bodies = &world->state.bodies;
    uint32_t *place = place_of(world, list, kind);
    struct multiplier *entry = multipliers_at(bodies, *place);
    if (entry && entry->kind == kind) {
        entry->factor = factor;
        if (factor == 1) unlink_entry(bodies, place);
        return SALVO_OK;
    }
    if (factor == 1) return SALVO_OK;
    if (length_of(bodies, *list) >= MAX_MULTIPLIERS)
        return error_set(error_of(world), SALVO_ERROR_LIMIT, "a target can have %d damageMultipliers at most",
                         MAX_MULTIPLIERS);
    uint32_t index = pool_take(world->env.allocator, &bodies->multipliers, sizeof *entry);
    if (!index) return error_out_of_memory(error_of(world));
    place = place_of(world, list, kind);
    *multipliers_at(bodies, index) = (struct multiplier){factor, kind, *place};
    *place = index;
    return SALVO_OK;
}

void multipliers_clear(struct body_store *bodies, uint32_t *list) {
    while (*list)
        unlink_entry(bodies, list);
}
