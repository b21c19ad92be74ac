/* Explosions, destructions and the messages of damage wait until the outermost script call ends. */
#ifndef SALVO_SIM_STORE_DEFERRED_H
#define SALVO_SIM_STORE_DEFERRED_H

#include "salvo.h"

struct world;
struct action;

/* Wrap any call to scripts in these. Hooks are inside a pair already. */
void defer_begin(struct world *world);
void defer_end(struct world *world);

void defer_action(struct world *world, struct action action);
/* These do nothing to one that is gone. */
void projectile_explode(struct world *world, salvo_id projectile);
void projectile_destroy(struct world *world, salvo_id projectile);

#endif
