#include "script/world/tallies.h"

uint32_t tally_read(const salvo_world *world, salvo_id projectile, unsigned part, const char *key) {
    const struct tally *tally = tally_find(world, projectile);
    for (int i = 0; tally && i < COUNTS_IN_TALLY; i++)
        if (tally->counts[i].key == key && tally->counts[i].part == part) return tally->counts[i].count;
    return 0;
}

bool tally_add(salvo_world *world, salvo_id projectile, unsigned part, const char *key) {
    size_t slot = id_slot(projectile);
    if (!array_reserve(&world->engine->def.allocator, &world->tallies, slot + 1)) return false;
    while (world->tallies.count <= slot)
        world->tallies.items[world->tallies.count++].projectile = 0;
    struct tally *tally = &world->tallies.items[slot];
    if (tally->projectile != projectile) *tally = (struct tally){.projectile = projectile};
    world_watch_object(world->sim, projectile);
    for (struct tally_count *count = tally->counts; count < tally->counts + COUNTS_IN_TALLY; count++) {
        if (count->key && (count->key != key || count->part != part)) continue;
        if (count->count == UINT32_MAX) return false;
        *count = (struct tally_count){key, part, count->count + 1};
        return true;
    }
    return false;
}

struct tally tally_take(salvo_world *world, salvo_id projectile) {
    struct tally *found = tally_find(world, projectile);
    if (!found) return (struct tally){0};
    struct tally taken = *found;
    found->projectile = 0;
    return taken;
}

void tallies_clear(salvo_world *world) {
    world->tallies.count = 0;
}

void tally_write(lua_State *L, struct handle *handle, struct tally tally) {
    for (int i = 0; i < COUNTS_IN_TALLY && tally.counts[i].key; i++) {
        handle_push_self(L, handle, -1, tally.counts[i].part);
        lua_pushstring(L, tally.counts[i].key);
        lua_pushinteger(L, tally.counts[i].count);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }
}

void tallies_meet(lua_State *L, salvo_world *world) {
    for (size_t slot = 0; slot < world->tallies.count; slot++, lua_pop(L, 1))
        handle_push(L, world, world->tallies.items[slot].projectile);
    tallies_clear(world);
}
