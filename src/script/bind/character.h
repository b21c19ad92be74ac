/* The methods of a body that make it a character. */
#ifndef SALVO_SCRIPT_BIND_CHARACTER_H
#define SALVO_SCRIPT_BIND_CHARACTER_H

#include "script/world/handle.h"

int body_pose_method(lua_State *L);
int body_revive_method(lua_State *L);
int body_hitboxes_method(lua_State *L);

#endif
