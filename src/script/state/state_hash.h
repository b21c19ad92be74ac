/* The hash of a snapshot. A table counts by what it holds and not by who else holds it, because a constant
 * that two weapons share is two tables once one of them has come from a save. */
#ifndef SALVO_SCRIPT_STATE_STATE_HASH_H
#define SALVO_SCRIPT_STATE_STATE_HASH_H

#include "script/state/graph.h"
#include "sim/saving.h"

/* An archive that hashes or lists, with its references. It must not move. */
struct digest {
    struct archive archive;
    struct references references;
};

void digest_open(struct digest *digest, salvo_engine *engine, enum archive_mode mode);
void digest_close(struct digest *digest);
/* The simulation, and the counters that the script layer adds. */
void digest_simulation(struct digest *digest, salvo_snapshot *snapshot);
/* The C fields of a handle or a hit. */
void digest_fields(struct digest *digest, const struct node *node);

/* Gives each node that counts its hash, and returns the whole graph's. It may raise. */
uint64_t graph_hash(struct graph *graph);
/* Once that has been done. */
uint64_t item_hash(const struct graph *graph, const struct item *item);

/* The snapshot is at `index`. It does not raise. */
salvo_status snapshot_hash(lua_State *L, salvo_snapshot *snapshot, int index, uint64_t *hash);

#endif
