/* The `random` method of worlds and of every handle. */
#ifndef SALVO_SCRIPT_BIND_RANDOM_H
#define SALVO_SCRIPT_BIND_RANDOM_H

#include <lua.h>

int random_method(lua_State *L);

#endif
