/* The components of a projectile, a target or a scripted object, as scripts reach them. Any of this may
 * raise. */
#ifndef SALVO_SCRIPT_BIND_PARTS_H
#define SALVO_SCRIPT_BIND_PARTS_H

#include "script/world/handle.h"

/* sendMessage and getComponent. */
int handle_send_message(lua_State *L);
int handle_get_component(lua_State *L);
/* The part that a name, a definition, a configured component or a `self` means, or NO_PART. The handle is at
 * index 1. */
int handle_find_part(lua_State *L, const struct handle *handle, int index);
/* For the `self` of a steering: (projectile, part number). */
int tune_steering(lua_State *L);

#endif
