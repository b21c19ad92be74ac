/* Starting and finishing a scene. These may raise. */
#ifndef SALVO_SCRIPT_BIND_SCENE_H
#define SALVO_SCRIPT_BIND_SCENE_H

#include "script/world/script_world.h"

/* Pushes a world for the scene named at `index`, after running its setup. */
salvo_world *push_scene_world(lua_State *L, salvo_engine *engine, int index);
void finish_scene(lua_State *L, salvo_world *world);

#endif
