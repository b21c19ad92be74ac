/* salvo.core.fileLocals: the top-level locals of a script file, as they are when it ends. */
#ifndef SALVO_SCRIPT_BIND_FILE_LOCALS_H
#define SALVO_SCRIPT_BIND_FILE_LOCALS_H

#include <lua.h>

/* Pushes the module. It may raise. */
void push_file_locals(lua_State *L);

#endif
