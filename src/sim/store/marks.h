/* Lists of bodies that a projectile is flying through, or that a watch has sensed. */
#ifndef SALVO_SIM_STORE_MARKS_H
#define SALVO_SIM_STORE_MARKS_H

#include "sim/store/projectile_store.h"

/* A body in one of a projectile's lists. */
struct mark {
    salvo_id body;
    uint32_t next;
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
void marks_clear(struct projectile_store *store, uint32_t *list);

#endif
