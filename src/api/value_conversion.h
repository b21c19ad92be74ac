/* Between a salvo_value and a Lua value. Both may raise. */
#ifndef SALVO_API_VALUE_CONVERSION_H
#define SALVO_API_VALUE_CONVERSION_H

#include "script/world/script_world.h"

/* The world, in which objects are found, may be NULL. */
void api_push_value(lua_State *L, salvo_world *world, const salvo_value *value);
/* Unless `is_exact`, an integer is rounded to a SALVO_NUMBER. A string lasts as long as the Lua value. */
salvo_value api_read_value(lua_State *L, int index, bool is_exact);

#endif
