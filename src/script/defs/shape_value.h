/* A shape as a Lua value. These may raise. */
#ifndef SALVO_SCRIPT_DEFS_SHAPE_VALUE_H
#define SALVO_SCRIPT_DEFS_SHAPE_VALUE_H

#include "geometry/shapes/shape.h"
#include "script/runtime/class.h"

extern const struct class shape_class;

/* Pushes a userdata that will release whatever shape is stored in it. */
salvo_shape **push_empty_shape(lua_State *L);
/* Nil for NULL. It equals any shape with the same contents, as it may be the copy that a load made. */
void push_body_shape(lua_State *L, const salvo_shape *shape);
salvo_shape *read_shape(lua_State *L, int index, const char *name);

#endif
