/* The `salvo` module, made from the bindings and the embedded Lua. Any of this may raise. */
#ifndef SALVO_SCRIPT_MODULE_H
#define SALVO_SCRIPT_MODULE_H

#include "script/engine.h"

void module_open(salvo_engine *engine, lua_State *L);
void module_push(const salvo_engine *engine, lua_State *L);

/* The `require` of loaded scripts. */
int require_script(lua_State *L);
/* Pushes the state's globals, seen through a table that has its own `require`. */
void push_environment(lua_State *L, lua_CFunction require);
/* salvo.fail. */
int fail_at_caller(lua_State *L);

#endif
