/* The targets that a projectile has passed through, and so will not hit again. */
#ifndef SALVO_SIM_HIT_LIST_H
#define SALVO_SIM_HIT_LIST_H

#include "sim/world.h"

/* False for a projectile that is gone, and for any target after projectile_clear_hits. */
bool projectile_has_hit(const struct world *world, salvo_id projectile, salvo_id target);
/* Makes it pass through the target as if it had hit it already. A dead target needs no mark. */
salvo_status projectile_mark_hit(struct world *world, salvo_id projectile, salvo_id target);

#endif
