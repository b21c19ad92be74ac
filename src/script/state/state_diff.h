/* Finding the first place where two snapshots differ. */
#ifndef SALVO_SCRIPT_STATE_STATE_DIFF_H
#define SALVO_SCRIPT_STATE_STATE_DIFF_H

#include "script/state/graph_text.h"

/* A snapshot at an absolute index of a Lua stack. Two of one engine are on the same stack. */
struct snapshot_at {
    lua_State *L;
    salvo_snapshot *snapshot;
    int index;
};

/* The text is left empty if their hashes are equal. It may raise in the first's state, and a failure's
 * message is that engine's. */
salvo_status snapshot_diff(struct snapshot_at first, struct snapshot_at second, struct text *text);

#endif
