/* What a timer does when it is due. */
#ifndef SALVO_SIM_RULES_TIMER_FIRING_H
#define SALVO_SIM_RULES_TIMER_FIRING_H

#include "sim/store/world_data.h"

void timer_fire(struct world *world, salvo_id timer);

#endif
