/* Making handles from a save, and checking all that the bindings take for granted about them. Any of it may
 * raise. */
#ifndef SALVO_SCRIPT_STATE_HANDLE_LOAD_H
#define SALVO_SCRIPT_STATE_HANDLE_LOAD_H

#include "script/world/script_world.h"
#include "sim/saving.h"

/* Pushes it, unless the archive fails. */
void push_saved_handle(lua_State *L, struct references *references, salvo_world *world);
/* Gives the value on top of the stack to a handle or a hit. False if that has no such user value, or takes no
 * such value there. */
bool store_saved_slot(lua_State *L, const salvo_world *world, int index, lua_Integer slot);
/* Once every value of the list at `values` has its entries. */
void finish_saved_handles(lua_State *L, struct archive *archive, salvo_world *world, int values);

#endif
