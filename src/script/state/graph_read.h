/* Making again the Lua values that graph_write stored. The bytes may be anything. */
#ifndef SALVO_SCRIPT_STATE_GRAPH_READ_H
#define SALVO_SCRIPT_STATE_GRAPH_READ_H

#include "script/world/script_world.h"
#include "sim/saving.h"

/* Pushes a list of the values, oldest first, with their `count`, and then the root table, unless the archive
 * fails. The world's simulation must have been read; with no world, handles are refused. It may raise. */
void graph_read(lua_State *L, struct references *references, salvo_world *world);

#endif
