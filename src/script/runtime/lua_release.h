/* Which builds of Lua Salvo works with. */
#ifndef SALVO_SCRIPT_RUNTIME_LUA_RELEASE_H
#define SALVO_SCRIPT_RUNTIME_LUA_RELEASE_H

#include <lua.h>

#if LUA_VERSION_NUM != 504 || LUA_VERSION_RELEASE_NUM < 50402
#error "Salvo needs Lua 5.4.2 or a later 5.4: in 5.4.0 and 5.4.1, salvo.kernel corrupts the heap"
#endif
_Static_assert(sizeof(lua_Integer) == 8 && sizeof(lua_Number) == 8,
               "Salvo needs a Lua with 64-bit integers and doubles, not one built with LUA_32BITS");

/* Why the Lua that this process runs, which need not be the one that Salvo was built with, will not do. NULL
 * if it will. It needs two stack slots, and never raises. */
const char *unsupported_lua_reason(lua_State *L);

#endif
