/* `table`, paying for the loops that it runs in C, and with a stable sort. */
#ifndef SALVO_SCRIPT_SANDBOX_TABLE_LIBRARY_H
#define SALVO_SCRIPT_SANDBOX_TABLE_LIBRARY_H

#include <lua.h>

void push_table_library(lua_State *L);

#endif
