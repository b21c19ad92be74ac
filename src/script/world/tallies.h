/* A count that a twin keeps for a projectile with no handle, such as Piercing's `pierced`. A handle and a
 * `self` would cost more than the whole hit. It moves into `self` when the handle is made, which every
 * snapshot sees to, so neither scripts nor saves know of it. */
#ifndef SALVO_SCRIPT_WORLD_TALLIES_H
#define SALVO_SCRIPT_WORLD_TALLIES_H

#include "script/world/handle.h"

enum {
    COUNTS_IN_TALLY = 2
};

struct tally {
    salvo_id projectile; /* 0 while it is unused. */
    struct tally_count {
        const char *key; /* A twin's own constant, so it is compared by address. */
        uint32_t part, count;
    } counts[COUNTS_IN_TALLY];
};

/* NULL if it has none. */
static inline struct tally *tally_find(const salvo_world *world, salvo_id projectile) {
    size_t slot = id_slot(projectile);
    bool is_there = slot < world->tallies.count && world->tallies.items[slot].projectile == projectile;
    return is_there ? &world->tallies.items[slot] : NULL;
}

/* These never raise. The first gives 0 for a field that has not been counted. */
uint32_t tally_read(const salvo_world *world, salvo_id projectile, unsigned part, const char *key);
/* Adds 1. False if there is no room. */
bool tally_add(salvo_world *world, salvo_id projectile, unsigned part, const char *key);
/* Removes it from the world. Its `projectile` is 0 if there was none. */
struct tally tally_take(salvo_world *world, salvo_id projectile);
void tallies_clear(salvo_world *world);

/* These may raise. For the first, the projectile's handle is on top of the stack. */
void tally_write(lua_State *L, struct handle *handle, struct tally tally);
/* Makes the handle of each projectile that has one. */
void tallies_meet(lua_State *L, salvo_world *world);

#endif
