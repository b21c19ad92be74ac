/* The weapon that each projectile is credited to. It is kept beside the projectiles, so that a world without
 * weapons pays nothing, and a shot needs no handle to remember it. */
#ifndef SALVO_SIM_STORE_SHOT_WEAPONS_H
#define SALVO_SIM_STORE_SHOT_WEAPONS_H

#include "salvo.h"

struct world;

/* Makes room for every projectile and one more. False if memory runs out. */
bool shot_weapons_reserve(struct world *world);
/* The projectile must be alive, and there must be room unless the weapon is 0. */
void shot_set_weapon(struct world *world, salvo_id projectile, salvo_id weapon);
/* 0 if it has none or is gone. */
salvo_id shot_weapon(const struct world *world, salvo_id projectile);
/* The weapon's next live projectile in slot order, or 0. Start with `previous` at 0. */
salvo_id shot_next_of_weapon(const struct world *world, salvo_id weapon, salvo_id previous);

#endif
