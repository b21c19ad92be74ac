/* A target's statuses. The rules are in lua/salvo/core/statuses.lua. */
#ifndef SALVO_SCRIPT_BIND_STATUS_H
#define SALVO_SCRIPT_BIND_STATUS_H

#include "script/runtime/engine.h"

int target_apply_method(lua_State *L);
int target_stacks_method(lua_State *L);
int target_clear_status_method(lua_State *L);

/* Adds what the rules need to the table on top of the stack. */
void open_status_bindings(lua_State *L);

#endif
