/* Rotations as immutable Lua values. Any of these may raise, except test_rotation. */
#ifndef SALVO_SCRIPT_RUNTIME_ROTATION_H
#define SALVO_SCRIPT_RUNTIME_ROTATION_H

#include "geometry/math/rotation.h"

#include <lua.h>

/* Adds axisAngle and lookRotation to the table on top of the stack. */
void open_rotations(lua_State *L);

void push_rotation(lua_State *L, quaternion value);
/* NULL unless the value is that very type. */
const quaternion *test_rotation(lua_State *L, int index);
/* Raises an error that starts with `name` unless the value is well formed, finite and not all zeros. It comes
 * back normalised. */
quaternion check_rotation(lua_State *L, int index, const char *name);

#endif
