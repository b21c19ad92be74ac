/* salvo.newWorld, and a world's fields and methods. */
#ifndef SALVO_SCRIPT_BIND_WORLD_H
#define SALVO_SCRIPT_BIND_WORLD_H

#include "script/world/script_world.h"

extern const struct binding world_binding;

/* Pushes a world made from the options at `index`. It may raise. */
salvo_world *push_new_world(lua_State *L, salvo_engine *engine, int index);
int new_world(lua_State *L);

#endif
