/* Hurting and killing targets. */
#ifndef SALVO_SIM_RULES_DAMAGE_H
#define SALVO_SIM_RULES_DAMAGE_H

#include "salvo.h"

struct world;
struct body;

/* Raises the event, and tells the target's script once the present script call has ended. */
void damage_announce(struct world *world, const struct body *target, bool died,
                     const salvo_damage_def *damage);
/* Between defer_begin and defer_end. */
void damage_kill(struct world *world, struct body *target, const salvo_damage_def *damage);

#endif
