/* A target's damage multipliers, as a list by kind. */
#ifndef SALVO_SIM_STORE_MULTIPLIERS_H
#define SALVO_SIM_STORE_MULTIPLIERS_H

#include "sim/store/body_store.h"

/* The largest damageScale or multiplier. */
#define MAX_DAMAGE_FACTOR 1e9

enum {
    MAX_MULTIPLIERS = 1024 /* For one target. */
};

/* A list is sorted by the text of its kinds, so that a hash does not depend on how it was made. */
struct multiplier {
    double factor;
    name_id kind;
    uint32_t next;
};

static inline struct multiplier *multipliers_at(const struct body_store *bodies, uint32_t index) {
    return index ? (struct multiplier *)bodies->multipliers.items + index : NULL;
}

/* 1 for a kind that it does not list. */
double multipliers_get(const struct world *world, uint32_t list, name_id kind);
/* A factor of 1 takes the kind off the list. `list` must not point into the pool of multipliers. */
salvo_status multipliers_set(struct world *world, uint32_t *list, name_id kind, double factor);
void multipliers_clear(struct body_store *bodies, uint32_t *list);

#endif
