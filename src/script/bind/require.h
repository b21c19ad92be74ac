/* `require`, for the stock Lua and for loaded scripts. Any of this may raise. */
#ifndef SALVO_SCRIPT_BIND_REQUIRE_H
#define SALVO_SCRIPT_BIND_REQUIRE_H

#include <lua.h>

/* The `require` of stock Lua, which runs the embedded files. */
int require_embedded(lua_State *L);
/* The `require` of loaded scripts. */
int require_script(lua_State *L);
/* Pushes the state's globals, seen through a table that has its own `require`. */
void push_environment(lua_State *L, lua_CFunction require);

#endif
