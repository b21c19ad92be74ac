/* Handing a shot to another side. */
#ifndef SALVO_SIM_REFLECT_H
#define SALVO_SIM_REFLECT_H

#include "salvo.h"

struct world;

/* Scripts may run. */
salvo_status projectile_reflect(struct world *world, salvo_id projectile, const salvo_reflect_def *def);

#endif
