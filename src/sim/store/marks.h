/* Lists of bodies that a projectile is flying through, or that a watch has sensed. */
#ifndef SALVO_SIM_STORE_MARKS_H
#define SALVO_SIM_STORE_MARKS_H

#include "sim/store/projectile_store.h"

struct world;

/* A body in one of a projectile's lists. */
struct mark {
    salvo_id body;
    uint64_t list; /* The same for all the marks of a list, and for no others. */
    double expiry; /* Passing: when it counts again, by rehitDelay, or 0. */
    uint32_t next, next_in_bucket;
    uint8_t ordinal; /* One more than the mark before it had. */
    bool until_left; /* Passing: it counts again once the projectile is out of it. */
};

static inline struct mark *projectiles_mark(const struct projectile_store *store, uint32_t index) {
    return index ? (struct mark *)store->marks.items + index : NULL;
}

/* `list` must not point into the pool of marks. */
bool marks_add(const salvo_allocator *allocator, struct projectile_store *store, uint32_t *list,
               salvo_id body, bool until_left);
bool marks_contain(const struct projectile_store *store, uint32_t list, salvo_id body);
/* Removes the mark that `place` points at. */
void marks_unlink(struct projectile_store *store, uint32_t *place);
void marks_remove(struct projectile_store *store, uint32_t *list, salvo_id body);
/* Drops the marks that only keep out a body that no longer exists, which changes no result. */
void marks_forget_gone(struct world *world, uint32_t *list);
void marks_clear(struct projectile_store *store, uint32_t *list);

#endif
