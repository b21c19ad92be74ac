/* salvo.intercept. */
#ifndef SALVO_SCRIPT_BIND_INTERCEPT_H
#define SALVO_SCRIPT_BIND_INTERCEPT_H

#include <lua.h>

/* Adds intercept to the table on top of the stack. It may raise. */
void open_intercept(lua_State *L);

#endif
