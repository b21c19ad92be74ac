#include "sim/store/shot_weapons.h"

#include "sim/store/world_data.h"

bool shot_weapons_reserve(struct world *world) {
    struct projectile_store *store = &world->state.projectiles;
    size_t wanted = (store->pages.count + 1) * PAGE_SLOTS;
    if (!array_reserve(world->env.allocator, &store->weapons, wanted)) return false;
    while (store->weapons.count < wanted)
        store->weapons.items[store->weapons.count++] = 0;
    return true;
}

void shot_set_weapon(struct world *world, salvo_id projectile, salvo_id weapon) {
    struct projectile_store *store = &world->state.projectiles;
    uint32_t slot = id_slot(projectile);
    ASSERT(!weapon || slot < store->weapons.count);
    projectiles_at(store, slot)->has_weapon = weapon != 0;
    if (weapon) store->weapons.items[slot] = weapon;
}

salvo_id shot_weapon(const struct world *world, salvo_id projectile) {
    const struct projectile *p = projectiles_find(&world->state.projectiles, projectile);
    return p && p->has_weapon ? world->state.projectiles.weapons.items[p->slot] : 0;
}

salvo_id shot_next_of_weapon(const struct world *world, salvo_id weapon, salvo_id previous) {
    const struct projectile_store *store = &world->state.projectiles;
    size_t end = store->pages.count * PAGE_SLOTS;
    if (end > store->weapons.count) end = store->weapons.count;
    for (uint32_t slot = id_slot(previous) + 1; slot < end; slot++) {
        if (store->weapons.items[slot] != weapon) continue;
        const struct projectile *p = projectiles_at(store, slot);
        if (p->alive && p->has_weapon) return projectile_id(p);
    }
    return 0;
}
