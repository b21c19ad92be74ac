/* `math` with the same bits on every processor. */
#ifndef SALVO_SCRIPT_SANDBOX_MATH_LIBRARY_H
#define SALVO_SCRIPT_SANDBOX_MATH_LIBRARY_H

#include "script/sandbox/sandbox.h"

/* Pushes the deterministic math library. It works in any state, and may raise. */
void sandbox_push_math(lua_State *L, const struct sandbox_host *host);

#endif
