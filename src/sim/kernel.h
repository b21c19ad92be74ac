/* Steering by a traced program. It only speeds up the `steer` hook, which gives the same result and takes
 * over wherever the program cannot. */
#ifndef SALVO_SIM_KERNEL_H
#define SALVO_SIM_KERNEL_H

#include "sim/motion/kernel_program.h"
#include "sim/world.h"

struct world;

/* The projectile must be alive. */
double projectile_column(const struct world *world, salvo_id projectile, uint32_t column);
bool projectile_has_column_values(const struct world *world, salvo_id projectile);
/* Changes nothing if memory runs out. */
bool projectile_set_columns(struct world *world, salvo_id projectile, uint32_t first, const double *values,
                            uint32_t count);
/* From now on the `steer` hook is asked, whatever kernel there is. */
void projectile_bar_kernels(struct world *world, salvo_id projectile);

#endif
