/* world:replayEvents. */
#ifndef SALVO_SCRIPT_BIND_REPLAY_H
#define SALVO_SCRIPT_BIND_REPLAY_H

#include <lua.h>

int world_replay_events(lua_State *L);

#endif
