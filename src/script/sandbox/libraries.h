/* What the sandbox's libraries share. Any of it may raise. */
#ifndef SALVO_SCRIPT_SANDBOX_LIBRARIES_H
#define SALVO_SCRIPT_SANDBOX_LIBRARIES_H

#include "script/sandbox/sandbox.h"

#include <lauxlib.h>

/* How much work in C counts as one instruction. */
enum {
    BYTES_PER_INSTRUCTION = 32,
    ELEMENTS_PER_INSTRUCTION = 4
};

/* These three need a state that sandbox_create made. */
struct sandbox *sandbox_of(lua_State *L);
void charge_instructions(lua_State *L, uint64_t instructions);
/* Grows with each table, closure and userdata that is made. Zero for any other value. */
uint64_t creation_number(lua_State *L, int index);

/* Pushes a table of the listed members of a stock library. One without a function is copied. Otherwise that
 * function stands in for it, and can end with call_stock. */
void push_allowed(lua_State *L, lua_CFunction open_stock, const luaL_Reg *members);
/* Runs the stock function in the caller's own frame, so that its errors have the script's line. */
int call_stock(lua_State *L);

/* Replaces the state's globals. */
void open_environment(lua_State *L, const struct sandbox_host *host);
void push_string_library(lua_State *L);
void push_utf8_library(lua_State *L);
void push_table_library(lua_State *L);
/* These add to the table on top of the stack. */
void add_pattern_functions(lua_State *L);
void add_ordered_traversal(lua_State *L);

#endif
