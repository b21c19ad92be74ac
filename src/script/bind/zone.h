/* Zones. */
#ifndef SALVO_SCRIPT_BIND_ZONE_H
#define SALVO_SCRIPT_BIND_ZONE_H

#include "script/runtime/class.h"

extern const struct binding zone_binding;

int world_add_zone(lua_State *L);
int world_list_zones(lua_State *L);

#endif
