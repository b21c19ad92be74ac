/* A projectile's launch, explosion and end. */
#ifndef SALVO_SIM_RULES_LIFE_H
#define SALVO_SIM_RULES_LIFE_H

#include "salvo.h"

struct world;
struct projectile;

/* A launch has two halves, so that scripts can attach their data before any hook runs. `prefab` indexes the
 * catalog's, and `generation` counts the projectiles that launched it. `launcher` is its parent or weapon, or
 * 0. A full world is SALVO_ERROR_LIMIT. During a prediction nothing is made, and the id is 0. */
salvo_status projectile_create(struct world *world, uint32_t prefab, const salvo_launch_def *def,
                               unsigned generation, salvo_id launcher, salvo_id *projectile);
/* It must be 0 or alive. */
salvo_status life_check_weapon(struct world *world, salvo_id weapon);
/* Makes the ghost of a prediction. */
/* When a launch with a rewind that has been checked takes place. It tells the def whether that was clamped.
 */
double life_birth_time(const struct world *world, const salvo_launch_def *def);
salvo_status life_create_ghost(struct world *world, uint32_t prefab, const salvo_launch_def *def,
                               struct projectile **ghost);
void projectile_start(struct world *world, salvo_id projectile);
/* Takes it away without a message or an event. */
void life_discard(struct world *world, struct projectile *p);
void life_end(struct world *world, struct projectile *p, const char *reason);

void life_explode(struct world *world, struct projectile *p);

#endif
