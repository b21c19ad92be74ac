/* Making again the Lua values that graph_write stored. The bytes may be anything. */
#ifndef SALVO_SCRIPT_STATE_GRAPH_READ_H
#define SALVO_SCRIPT_STATE_GRAPH_READ_H

#include "script/world/script_world.h"
#include "sim/saving.h"

/* What a load has replaced in tables that were there before it, such as a file's own. It starts as zeros. */
struct overwritten {
    int list; /* In the registry: a table, a key and the old value, for each. */
    lua_Integer length;
};

/* Pushes a list of the values, oldest first, with their `count`, and then the root table, unless the archive
 * fails. The world's simulation must have been read; with no world, handles are refused. It may raise. */
void graph_read(lua_State *L, struct references *references, salvo_world *world,
                struct overwritten *overwritten);
/* It needs four stack slots, and never raises. */
void overwritten_close(lua_State *L, const struct overwritten *overwritten, bool puts_back);

#endif
