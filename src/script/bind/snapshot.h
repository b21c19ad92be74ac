/* world:snapshot, restore and save, salvo.loadWorld, and a snapshot's methods. */
#ifndef SALVO_SCRIPT_BIND_SNAPSHOT_H
#define SALVO_SCRIPT_BIND_SNAPSHOT_H

#include "script/runtime/class.h"

extern const struct binding snapshot_binding;

int world_snapshot_method(lua_State *L);
int world_restore_method(lua_State *L);
int world_save_method(lua_State *L);
int load_world(lua_State *L);

#endif
