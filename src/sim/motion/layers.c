#include "sim/motion/layers.h"

#include "sim/motion/builtin_movement.h"
#include "sim/motion/steering.h"

static steering_set due_between(const struct prefab *prefab, double earliest, double latest) {
    steering_set due = 0;
    for (steering_set left = prefab->layers; left; left &= left - 1) {
        double delay = prefab->steerings[first_steering(left)].activation_delay;
        if (delay >= earliest && delay <= latest) due |= left & -left;
    }
    return due;
}

steering_set layers_just_due(const struct world *world, const struct projectile *p) {
    const struct prefab *prefab = prefab_of(world, p);
    if (!prefab->layers || p->last_timed_steering == NO_STEERING) return 0;
    double delay = prefab->steerings[p->last_timed_steering].activation_delay;
    return due_between(prefab, delay, delay);
}

steering_set layers_find_acting(const struct world *world, const struct projectile *p) {
    const struct prefab *prefab = prefab_of(world, p);
    const struct builtin_movement *active = movement_of(steering_of(world, p));
    /* A chase and a tumble lay down the whole path, and would only fight anything else. */
    if (p->last_timed_steering == NO_STEERING || p->falling || p->state == SALVO_RIGIDBODY ||
        active->arrives || active->poses)
        return 0;
    steering_set begun = due_between(prefab, 0, prefab->steerings[p->last_timed_steering].activation_delay);
    /* A reload may have made a layer of the active one. */
    return p->steering == NO_STEERING ? begun : begun & ~((steering_set)1 << p->steering);
}

static uint32_t find_tuning(const struct world *world, const struct projectile *p, uint8_t part) {
    const struct steering *tunings = world->state.projectiles.tunings.items;
    uint32_t index = p->cold ? cold_of(world, p)->tuned_layers : 0;
    while (index && tunings[index].part != part)
        index = tunings[index].next_tuned;
    return index;
}

const struct steering *layer_values(const struct world *world, const struct projectile *p, unsigned index) {
    const struct steering *shared = &prefab_of(world, p)->steerings[index];
    const struct steering *tunings = world->state.projectiles.tunings.items;
    uint32_t own = find_tuning(world, p, shared->part);
    /* A reload may have given the component a calculateVelocity since. */
    return own && tunings[own].kind == shared->kind ? &tunings[own] : shared;
}

bool layer_tune(struct world *world, const struct projectile *p, const struct steering *values) {
    struct pool *pool = &world->state.projectiles.tunings;
    struct projectile_cold *cold = cold_of(world, p);
    uint32_t index = find_tuning(world, p, values->part);
    uint32_t next = index ? ((struct steering *)pool->items)[index].next_tuned : cold->tuned_layers;
    if (!index) {
        index = pool_take(world->env.allocator, pool, sizeof *values);
        if (!index) return false;
        cold->tuned_layers = index;
    }
    struct steering *tuning = (struct steering *)pool->items + index;
    *tuning = *values;
    tuning->next_tuned = next;
    return true;
}
