/* Files and folders, for the loader in lua/salvo/core. */
#ifndef SALVO_SCRIPT_BIND_FILES_H
#define SALVO_SCRIPT_BIND_FILES_H

#include <lua.h>

/* Adds to the table on top of the stack. It may raise. */
void open_file_bindings(lua_State *L);

#endif
