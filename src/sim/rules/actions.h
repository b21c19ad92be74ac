/* Carrying out what was deferred until the outermost script call ended. */
#ifndef SALVO_SIM_RULES_ACTIONS_H
#define SALVO_SIM_RULES_ACTIONS_H

#include "sim/store/world_data.h"

void actions_perform(struct world *world);

#endif
