/* Drawing into a host's own memory. */
#ifndef SALVO_SIM_INSTANCES_H
#define SALVO_SIM_INSTANCES_H

#include "salvo.h"

struct world;

/* `count` and the groups are set even if the capacity is too small. */
salvo_status instances_draw(struct world *world, salvo_draw_def def, size_t *count);

#endif
