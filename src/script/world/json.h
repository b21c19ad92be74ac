/* Events as JSON. An object is its id, a vector is a list, and what JSON cannot hold is null. */
#ifndef SALVO_SCRIPT_WORLD_JSON_H
#define SALVO_SCRIPT_WORLD_JSON_H

#include "script/world/script_world.h"

/* The event's extras are on top of the stack. Leaves the text, with a final zero, in the engine's scratch. It
 * may raise. */
void write_event_json(lua_State *L, salvo_world *world, const salvo_event *event);

#endif
