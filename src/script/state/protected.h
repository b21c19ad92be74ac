/* Running work that holds C memory while it calls Lua, so that its caller can free that whatever happens. */
#ifndef SALVO_SCRIPT_STATE_PROTECTED_H
#define SALVO_SCRIPT_STATE_PROTECTED_H

#include "script/runtime/call.h"

/* Runs the body on `L`, with a copy of the value at `index` as its first argument. It never raises: a Lua
 * error becomes the catalog's. */
salvo_status call_with_value(salvo_engine *engine, lua_State *L, int index, protected_body *body,
                             void *context);

#endif
