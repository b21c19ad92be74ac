/* The C side of salvo.kernel. */
#ifndef SALVO_SCRIPT_BIND_KERNELS_H
#define SALVO_SCRIPT_BIND_KERNELS_H

#include <lua.h>

/* Adds the table `kernels` to the table on top of the stack. It may raise. */
void open_kernel_bindings(lua_State *L);

#endif
