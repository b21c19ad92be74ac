/* What the bodies were, for a while back. At any past time a body is in one of three places: the page of that
 * step if it was moving, a page of its own if it stood still and has changed since, or else the present. */
#ifndef SALVO_SIM_STORE_HISTORY_H
#define SALVO_SIM_STORE_HISTORY_H

#include "geometry/bvh/tree.h"
#include "sim/store/body_store.h"

#define LONGEST_HISTORY 60.0

struct past_body {
    struct body body; /* A copy, of which only what a query reads counts. */
    uint32_t slot;
    double until; /* Before its page's end if it was taken away in that step. */
};

/* Immutable once its step is over, and counted, so that snapshots share it. */
struct history_page {
    size_t references, count;
    double from, until, dt;
    bool is_indexed; /* The tree is a cache, which the first search builds. It may stay empty. */
    struct tree tree;
    struct past_body bodies[]; /* In slot order. */
};

typedef ARRAY(struct history_page *) page_list;

struct history {
    page_list steps; /* Oldest first, with no gaps. */
    page_list rests; /* By their end. */
};

/* While it is active, searches and bodies_seen give the bodies as they were at the clock's time. */
struct past_view {
    bool is_active;
    struct history_page *step; /* NULL before the history, where only what has stood still since is seen. */
    double from, until, dt;    /* Of that step, or of one that stands in for it. */
    double present;
};

/* Blank, with one reference. NULL if memory runs out. */
struct history_page *history_page_new(const salvo_allocator *allocator, size_t count);
void history_page_release(const salvo_allocator *allocator, struct history_page *page);
struct past_body *history_page_find(struct history_page *page, salvo_id id);
void history_clear(const salvo_allocator *allocator, struct history *history);
void history_free(const salvo_allocator *allocator, struct history *history);

/* Call one of these before a body changes, or before it leaves what searches can find. */
void history_note_change(struct world *world, struct body *body);
void history_note_leaving(struct world *world, struct body *body);
/* Once every body's motion for the step is known. */
void history_record_step(struct world *world);

#endif
