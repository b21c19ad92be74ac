/* Paths and values of a graph as a script would write them, for errors and diffs. */
#ifndef SALVO_SCRIPT_STATE_GRAPH_TEXT_H
#define SALVO_SCRIPT_STATE_GRAPH_TEXT_H

#include "base/compiler.h"
#include "script/state/graph.h"

/* What does not fit is cut off. */
struct text {
    char characters[1024];
    size_t length;
};

PRINTF_LIKE(2, 3) void text_add(struct text *text, const char *format, ...);

void text_add_item(struct text *text, const struct graph *graph, const struct item *item);
/* One more step of a path that starts at a root. */
void text_add_key(struct text *text, const struct graph *graph, const struct node *node,
                  const struct item *key, bool is_first);
/* Such as `weapon 12 "bow"`, or `the world`. */
void text_add_root(struct text *text, const struct node *root);
/* The root from which a node was first reached, and the path from there. */
void text_add_path(struct text *text, const struct graph *graph, uint32_t node);

#endif
