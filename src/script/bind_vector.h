/* vec3 and rotations in Lua. Any of these may raise. */
#ifndef SALVO_SCRIPT_BIND_VECTOR_H
#define SALVO_SCRIPT_BIND_VECTOR_H

#include "geometry/math/rotation.h"

#include <lua.h>

/* Adds vec3, axisAngle and lookRotation to the table on top of the stack. */
void open_vectors(lua_State *L);

void push_vector(lua_State *L, vector value);
void push_rotation(lua_State *L, quaternion value);

/* NULL unless the value is that very type. These two never raise. */
const vector *test_vector(lua_State *L, int index);
const quaternion *test_rotation(lua_State *L, int index);

/* Also takes {x, y, z} and {x, y}, by position or by name. The numbers may be NaN or infinite. */
bool to_vector(lua_State *L, int index, vector *value);

/* These raise an error that starts with `name` unless the value is well formed and finite. A rotation must
 * not be all zeros, and comes back normalised. */
vector check_vector(lua_State *L, int index, const char *name);
quaternion check_rotation(lua_State *L, int index, const char *name);

#endif
