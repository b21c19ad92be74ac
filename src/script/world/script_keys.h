/* What scripts bring to events' keys: see sim/store/keys.h. */
#ifndef SALVO_SCRIPT_WORLD_SCRIPT_KEYS_H
#define SALVO_SCRIPT_WORLD_SCRIPT_KEYS_H

#include "script/world/script_world.h"

/* The simulation's `actor` and `key_of` hooks. */
salvo_id script_keys_actor(void *context);
uint64_t script_keys_of(void *context, salvo_id object);

/* For an event whose extra fields are the table on top of the stack. It may raise. */
uint64_t script_keys_take(lua_State *L, salvo_world *world, const salvo_event *event);

#endif
