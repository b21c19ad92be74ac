/* Playing patterns, and cancelling shots. */
#ifndef SALVO_SCRIPT_BIND_PLAY_H
#define SALVO_SCRIPT_BIND_PLAY_H

#include "script/world/handle.h"

/* A method of worlds, bodies, projectiles and weapons. */
int play_method(lua_State *L);
int world_cancel_shots_method(lua_State *L);
/* newWorld's `bounds`. */
void read_bounds(lua_State *L, int index, salvo_world_def *def);

#endif
