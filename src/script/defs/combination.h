/* The compiled def of a projectile together with the components that a launch adds to it. These may raise. */
#ifndef SALVO_SCRIPT_DEFS_COMBINATION_H
#define SALVO_SCRIPT_DEFS_COMBINATION_H

#include "script/defs/compiled_def.h"

/* Ends each name in a launchable's `with`. */
#define COMPONENT_NAME_END '\n'

/* `base` is the compiled def of the name or definition at `prefab`, and `with` is the list of components. */
struct compiled_def *combination_find(lua_State *L, salvo_engine *engine, struct compiled_def *base,
                                      int prefab, int with);
struct compiled_def *combination_of_launchable(lua_State *L, salvo_engine *engine,
                                               struct launchable launchable);

#endif
