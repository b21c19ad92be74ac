/* Each body's list of the projectiles that aim at it, ride on it or rest on it. */
#ifndef SALVO_SIM_STORE_LINKS_H
#define SALVO_SIM_STORE_LINKS_H

#include "sim/store/world_data.h"

static inline struct link *link_at(const struct world *world, uint32_t number) {
    return &projectiles_cold(&world->state.projectiles, number / LINK_ROLES)->links[number % LINK_ROLES];
}

static inline struct projectile *link_holder(const struct world *world, uint32_t number) {
    return projectiles_at(&world->state.projectiles,
                          projectiles_cold(&world->state.projectiles, number / LINK_ROLES)->slot);
}

/* The projectile must have its cold record. A body of NULL only unlinks. */
void link_set(struct world *world, const struct projectile *p, unsigned role, struct body *body);
struct body *link_body(const struct world *world, const struct projectile *p, unsigned role);
/* The same as the projectile sees it, which for a rewound shot is as it was. */
const struct body *link_seen(const struct world *world, const struct projectile *p, unsigned role);
void links_clear_supports(struct world *world, const struct projectile *p);

#endif
