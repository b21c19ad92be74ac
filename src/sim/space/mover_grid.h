/* Draws the moving bodies into the cull's grids, at a scale taken from this tick's flights. */
#ifndef SALVO_SIM_SPACE_MOVER_GRID_H
#define SALVO_SIM_SPACE_MOVER_GRID_H

#include "sim/store/world_data.h"

/* It measures SET_MOVING, and may leave its trees out of date. */
void mover_grid_build(struct world *world);

/* The cull's own formula, so that rounding treats both alike. */
static inline uint32_t tier_cell(const struct tier *tier, float coordinate, int axis) {
    return (uint32_t)(int32_t)((coordinate - tier->origin[axis]) * tier->cells_per_metre);
}

#endif
