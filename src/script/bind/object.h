/* Objects that only scripts know, such as weapons. What the engine does not answer goes to a table of state.
 */
#ifndef SALVO_SCRIPT_BIND_OBJECT_H
#define SALVO_SCRIPT_BIND_OBJECT_H

#include "script/world/handle.h"

extern const struct binding object_binding;

int world_add_object(lua_State *L);
int object_state_of(lua_State *L);

/* Pushes a new object, which has no table of state yet. It may raise. */
struct object_handle *push_object(lua_State *L, salvo_world *world, const char *kind,
                                  struct compiled_def *compiled);

#endif
