/* salvo.sphere and its like. */
#ifndef SALVO_SCRIPT_BIND_SHAPE_H
#define SALVO_SCRIPT_BIND_SHAPE_H

#include "script/runtime/class.h"

extern const struct binding shape_binding;

/* Adds to the table on top of the stack. It may raise. */
void open_shapes(lua_State *L);
int load_mesh(lua_State *L);

#endif
