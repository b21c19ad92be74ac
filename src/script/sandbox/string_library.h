/* `string` and `utf8`, paying for the loops that they run in C. What they allocate is paid for anyway. */
#ifndef SALVO_SCRIPT_SANDBOX_STRING_LIBRARY_H
#define SALVO_SCRIPT_SANDBOX_STRING_LIBRARY_H

#include <lua.h>

void push_string_library(lua_State *L);
void push_utf8_library(lua_State *L);

#endif
