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

/* Pushes a table of the listed members of a stock library. One without a function is copied. Otherwise that
 * function stands in for it, and can end with call_stock. */
void push_allowed(lua_State *L, lua_CFunction open_stock, const luaL_Reg *members);
/* Runs the stock function in the caller's own frame, so that its errors have the script's line. */
int call_stock(lua_State *L);

/* As luaL_tolstring, but without addresses or the sign of a NaN. It works in any state, and may raise. */
const char *sandbox_to_string(lua_State *L, int index, size_t *length);

#endif
