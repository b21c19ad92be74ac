/* `pairs` and `next` in an order that depends on the keys alone. */
#ifndef SALVO_SCRIPT_SANDBOX_TRAVERSAL_H
#define SALVO_SCRIPT_SANDBOX_TRAVERSAL_H

#include <lua.h>

/* Adds them to the table on top of the stack. */
void add_ordered_traversal(lua_State *L);

#endif
