/* What lua/salvo/net needs from C. */
#ifndef SALVO_SCRIPT_BIND_REPLICATION_H
#define SALVO_SCRIPT_BIND_REPLICATION_H

#include <lua.h>

/* Pushes the module "salvo.core.replication". */
void push_replication(lua_State *L);

#endif
