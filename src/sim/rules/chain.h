/* The cap on chains of events, which stops a script that repeats itself with no delay. */
#ifndef SALVO_SIM_RULES_CHAIN_H
#define SALVO_SIM_RULES_CHAIN_H

#include "sim/store/world_data.h"

/* Counts an event in the present chain. False once the chain is too long; the first time, it says so. */
bool chain_extend(struct world *world, salvo_id projectile, salvo_id timer);
/* If the present chain is cut, it takes this projectile with it. */
void chain_note_launch(struct world *world, salvo_id projectile);

#endif
