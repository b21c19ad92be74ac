/* A graph in a save: each node's head, oldest first, and then each one's entries. Making them again in that
 * order keeps the order of `pairs`. */
#ifndef SALVO_SCRIPT_STATE_GRAPH_WRITE_H
#define SALVO_SCRIPT_STATE_GRAPH_WRITE_H

#include "script/state/graph.h"
#include "sim/saving.h"

/* Fails with the path to the first value that cannot be saved. It may raise. */
void graph_write(const struct graph *graph, struct references *references);

#endif
