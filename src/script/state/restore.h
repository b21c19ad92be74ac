/* Putting a world back to a snapshot. */
#ifndef SALVO_SCRIPT_STATE_RESTORE_H
#define SALVO_SCRIPT_STATE_RESTORE_H

#include "script/state/snapshot.h"

/* The snapshot is at `index`. It may raise, but only before it has changed anything. */
salvo_status snapshot_restore(lua_State *L, salvo_world *world, salvo_snapshot *snapshot, int index);

#endif
