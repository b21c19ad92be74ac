/* salvo.core.sight: a weapon's eye, and the geometry of a shot from it. In Lua each shot made a dozen vectors
 * and two hits that nothing kept. All but objectsOwnedBy take the weapon's handle first. */
#ifndef SALVO_SCRIPT_BIND_SIGHT_H
#define SALVO_SCRIPT_BIND_SIGHT_H

#include <lua.h>

/* Pushes the module. It may raise. */
void push_sight(lua_State *L);

#endif
