/* string.find, match, gmatch and gsub over the budgeted matcher. */
#ifndef SALVO_SCRIPT_SANDBOX_PATTERN_FUNCTIONS_H
#define SALVO_SCRIPT_SANDBOX_PATTERN_FUNCTIONS_H

#include <lua.h>

/* Adds them to the table on top of the stack. */
void add_pattern_functions(lua_State *L);

#endif
