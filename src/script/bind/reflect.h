/* A projectile's `reflect`. */
#ifndef SALVO_SCRIPT_BIND_REFLECT_H
#define SALVO_SCRIPT_BIND_REFLECT_H

#include "script/runtime/engine.h"

int projectile_reflect_method(lua_State *L);

#endif
