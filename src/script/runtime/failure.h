/* Turns a Lua error into a message, a file, a line and a traceback. Lua cuts paths to 60 characters, which
 * editors cannot open, so they are put back whole. */
#ifndef SALVO_SCRIPT_RUNTIME_FAILURE_H
#define SALVO_SCRIPT_RUNTIME_FAILURE_H

#include "script/runtime/engine.h"

/* The message handler of every protected call. It fills the engine's failure. */
int failure_capture(lua_State *L);
/* Completes the failure after lua_pcall gave this status, and pops the error. */
void failure_finish(salvo_engine *engine, lua_State *L, int status);
bool failure_is_about_memory(const char *message);
/* Whether it starts with "file:line: ". */
bool failure_has_place(const char *message);
/* A failure with no place. */
void failure_set(struct failure *failure, const char *message);
/* Gives a failure with no line that of a function, which is popped. */
void failure_blame_function(struct failure *failure, lua_State *L);
/* Replaces the shortened path that Lua put at the start of a message. Pushes the result. It may raise. */
void push_with_full_path(lua_State *L, const char *message, const char *path);

#endif
