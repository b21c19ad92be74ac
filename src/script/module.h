/* The `salvo` module, made from the bindings and the embedded Lua. Any of this may raise. */
#ifndef SALVO_SCRIPT_MODULE_H
#define SALVO_SCRIPT_MODULE_H

#include "script/runtime/engine.h"

void module_open(salvo_engine *engine, lua_State *L);
void module_push(const salvo_engine *engine, lua_State *L);

#endif
