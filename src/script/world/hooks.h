/* The functions that the simulation calls when something happens, which pass it on to scripts. */
#ifndef SALVO_SCRIPT_WORLD_HOOKS_H
#define SALVO_SCRIPT_WORLD_HOOKS_H

#include "script/world/script_world.h"

struct hooks script_hooks(salvo_world *world, bool has_tracker);

#endif
