/* The C side of salvo.kernel. */
#ifndef SALVO_SCRIPT_KERNELS_H
#define SALVO_SCRIPT_KERNELS_H

#include "script/handle.h"

/* Adds the table `kernels` to the table on top of the stack. It may raise. */
void open_kernel_natives(lua_State *L);

/* These two never raise. After a reload that changed which fields kernels use, this moves their values
 * between each `self` and the columns. */
void kernels_rearrange(salvo_world *world, salvo_id projectile);
/* Before a projectile's columns go, each `self` takes its values from them. */
void kernels_release(struct handle *handle);

#endif
