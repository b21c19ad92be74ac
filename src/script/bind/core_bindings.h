/* salvo.core.native: what lua/salvo/core needs from C. Scripts cannot reach it. */
#ifndef SALVO_SCRIPT_BIND_CORE_BINDINGS_H
#define SALVO_SCRIPT_BIND_CORE_BINDINGS_H

#include "script/runtime/engine.h"

/* Adds to the table on top of the stack. It may raise. */
void open_core_bindings(lua_State *L, salvo_engine *engine);
/* salvo.fail. */
int fail_at_caller(lua_State *L);

#endif
