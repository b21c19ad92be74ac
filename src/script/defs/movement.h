/* Reading the fields of a built-in movement: a stock steering that runs in C. */
#ifndef SALVO_SCRIPT_DEFS_MOVEMENT_H
#define SALVO_SCRIPT_DEFS_MOVEMENT_H

#include "script/runtime/engine.h"

/* It ends with NULL. */
extern const char *const movement_names[];

/* Reads the table at `index`, which has a `movement`. It may raise. */
struct steering steering_read(lua_State *L, salvo_engine *engine, int index);

#endif
