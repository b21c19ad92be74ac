/* launch, predict and solveAim, which share their options. */
#ifndef SALVO_SCRIPT_BIND_LAUNCH_H
#define SALVO_SCRIPT_BIND_LAUNCH_H

#include "script/world/handle.h"

int world_launch(lua_State *L);
int projectile_launch_method(lua_State *L);
int world_predict_method(lua_State *L);
int world_solve_aim_method(lua_State *L);

/* A target, a point or nil. Gives the target. */
struct handle *read_aim(lua_State *L, salvo_world *world, int index, const char *name, salvo_launch_def *def);

#endif
