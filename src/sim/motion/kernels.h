/* All that the step knows of kernels. With SALVO_NO_KERNELS a build leaves them out, and every script's
 * steering runs in Lua, with the same results. */
#ifndef SALVO_SIM_MOTION_KERNELS_H
#define SALVO_SIM_MOTION_KERNELS_H

#include <stdbool.h>

struct world;
struct projectile;
struct kernel;

#ifndef SALVO_NO_KERNELS

#define HAS_KERNELS true

/* Returns whether a kernel did the `steer` hook's work. */
bool kernel_tick(struct world *world, struct projectile *p, const struct kernel *kernel, double time,
                 double dt);
/* Steers every projectile that has one, in batches. It may call hooks. */
void kernel_tick_all(struct world *world);

#else

#define HAS_KERNELS false
#define kernel_tick(world, p, kernel, time, dt) false
#define kernel_tick_all(world) ((void)(world))

#endif

#endif
