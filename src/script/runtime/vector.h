/* vec3, an immutable Lua value. Any of these may raise. */
#ifndef SALVO_SCRIPT_RUNTIME_VECTOR_H
#define SALVO_SCRIPT_RUNTIME_VECTOR_H

#include "geometry/math/rotation.h"

#include <lua.h>

/* Adds vec3, axisAngle and lookRotation to the table on top of the stack. */
void open_vectors(lua_State *L);

void push_vector(lua_State *L, vector value);

/* NULL unless the value is that very type. It never raises. */
const vector *test_vector(lua_State *L, int index);

/* Also takes {x, y, z} and {x, y}, by position or by name. The numbers may be NaN or infinite. */
bool to_vector(lua_State *L, int index, vector *value);

/* Raises an error that starts with `name` unless the value is well formed and finite. */
vector check_vector(lua_State *L, int index, const char *name);

/* A finite vector that is not zero, at length 1. */
vector value_check_direction(lua_State *L, int index, const char *name);

/* As Lua's v:normalized(). */
vector vector_normalized(vector v);

#endif
