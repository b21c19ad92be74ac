/* Draws the moving bodies into the cull's grids, at a scale taken from this tick's flights. */
#ifndef SALVO_SIM_SPACE_MOVER_GRID_H
#define SALVO_SIM_SPACE_MOVER_GRID_H

#include "sim/store/world_data.h"

void mover_grid_build(struct world *world);

#endif
