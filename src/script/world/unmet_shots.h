/* A weapon's shot gets its handle only when a script meets it, and must then read as if it had always had
 * one. Until then the weapon keeps the owner's handle alive for it, and the world keeps the last values of
 * one that has ended, for as long as events can mention it. */
#ifndef SALVO_SCRIPT_WORLD_UNMET_SHOTS_H
#define SALVO_SCRIPT_WORLD_UNMET_SHOTS_H

#include "script/world/tallies.h"

struct spent_shot {
    struct projectile_handle last;
    salvo_id weapon;
    struct tally tally;
};

/* Whether a projectile that has no handle can do without one. It never raises. */
bool unmet_shot_can_wait(salvo_world *world, salvo_id projectile, salvo_id weapon);
/* For a projectile that ends without a handle, if it has a weapon or a tally. It never raises. */
void unmet_shot_keep_last_values(salvo_world *world, salvo_id projectile);

/* The weapon of a projectile that has no handle, alive or just ended, or 0. It never raises. */
salvo_id unmet_shot_weapon(const salvo_world *world, salvo_id projectile);

/* These make handles, and may raise. The first is for those that have ended. */
void unmet_shots_meet_spent(lua_State *L, salvo_world *world);
/* Call it before a weapon is removed or loses its owner. */
void unmet_shots_meet(lua_State *L, const struct handle *weapon);

#endif
