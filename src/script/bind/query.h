/* Sweeps and searches. */
#ifndef SALVO_SCRIPT_BIND_QUERY_H
#define SALVO_SCRIPT_BIND_QUERY_H

#include "script/runtime/class.h"

extern const struct binding scratch_binding;

int world_raycast(lua_State *L);
int world_sweep_method(lua_State *L);
int world_raycast_all(lua_State *L);
int world_sweep_all_method(lua_State *L);
int world_overlap_method(lua_State *L);
int world_sweep_blade_method(lua_State *L);
int world_find_targets_method(lua_State *L);
int world_find_projectiles_method(lua_State *L);
int world_list_projectiles(lua_State *L);

#endif
