/* What the sandbox's libraries share. Any of it may raise. */
#ifndef SALVO_SCRIPT_SANDBOX_LIBRARIES_H
#define SALVO_SCRIPT_SANDBOX_LIBRARIES_H

#include <lauxlib.h>
#include <stdbool.h>

/* How much work in C counts as one instruction. */
enum {
    BYTES_PER_INSTRUCTION = 32,
    ELEMENTS_PER_INSTRUCTION = 4
};

/* For a call from deep in the C stack. Lua allows 200 nested calls through C, whatever their size. This makes
 * the one that is ready on the stack count as five, so that recursion through it fits a small thread's stack.
 * It returns the new count of arguments, and never raises. */
int weigh_down_call(lua_State *L, int argument_count);
/* As lua_gettable, with any __index function weighed down. It may raise. */
int get_weighed_down(lua_State *L, int table);

/* Pushes a table of the listed members of a stock library. One without a function is copied. Otherwise that
 * function stands in for it, and can end with call_stock. */
void push_allowed(lua_State *L, lua_CFunction open_stock, const luaL_Reg *members);
/* Runs the stock function in the caller's own frame, so that its errors have the script's line. */
int call_stock(lua_State *L);

/* As luaL_tolstring, but without addresses or the sign of a NaN. It works in any state, and may raise. */
const char *sandbox_to_string(lua_State *L, int index, size_t *length);

#endif
