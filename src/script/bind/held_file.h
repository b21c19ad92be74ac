/* A script's file, kept open. Once its path is gone, nothing else can tell a deletion from an editor that has
 * moved it to a backup folder and is about to write it again. */
#ifndef SALVO_SCRIPT_BIND_HELD_FILE_H
#define SALVO_SCRIPT_BIND_HELD_FILE_H

#include <lua.h>

/* Adds `holdFile(path)` to the table on top of the stack. That gives an object with `release()` and
 * `secondsSinceMoved()`, or nil if the file cannot be held. It may raise. */
void open_held_files(lua_State *L);

#endif
