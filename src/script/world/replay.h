/* What the host has been told, so that after a rollback it can learn which events were cancelled and which
 * are new. It is no part of the state: a restore leaves it standing.
 *
 * Each recorded event points to the one before it, so the futures that branch from a snapshot form a tree.
 * The world and each snapshot stand at one place in it. An event is kept only while they disagree about it,
 * or the host has yet to hear of a change to it. */
#ifndef SALVO_SCRIPT_WORLD_REPLAY_H
#define SALVO_SCRIPT_WORLD_REPLAY_H

#include "base/memory.h"

#include <lua.h>

/* The steps order those that took no time. */
struct replay_position {
    double time;
    uint64_t steps;
};

/* A snapshot's place. It starts as all zeros, and must not move while it is set. */
struct replay_mark {
    struct replay_mark *next, **link; /* `link` is what points to it, or NULL if it is not set. */
    uint64_t last;                    /* The serial of the last event before it. */
};

struct replay_entry {
    salvo_event event;
    uint64_t serial, previous;
    struct replay_position step_end;
    int extras;         /* Refers to its fields that only Lua holds, or is 0. */
    int name;           /* Keeps a name that a script made up. */
    uint32_t followers; /* Scratch: the marks that come after it. */
    uint8_t lost_ids;   /* An event_ids of those that may name something else by now. */
    bool has_happened;  /* It is in the world's present past. */
    bool is_told;       /* The host believes that it happened. */
    bool is_unmatched;  /* It may be a repeat of one that the host was told of in another future. */
};

struct replay_candidate {
    uint64_t key;
    salvo_event_type type;
    uint32_t entry;
};

/* All zeros is an empty one. */
struct replay_history {
    ARRAY(struct replay_entry) entries; /* By serial. */
    ARRAY(struct replay_candidate) candidates;
    struct replay_mark *marks;
    uint64_t serials, last;
    size_t settled;    /* The host is right about this many entries at the start. */
    size_t collect_at; /* The count at which to look for entries to drop. */
    struct replay_position now, furthest;
    unsigned suspensions, unread_restores;
    bool is_open; /* From the first snapshot until there is none, and nothing left to tell. */
    bool is_replaying, has_gaps;

    /* The last answer: the cancelled events and then the added, and the entry of each. */
    salvo_replay answer;
    ARRAY(salvo_event) listed;
    ARRAY(uint32_t) listed_entries;
};

/* None of these seven fails or raises. If memory runs out, the next answer says that it is incomplete. */
void replay_note_snapshot(salvo_world *world, struct replay_mark *mark);
/* The world may be gone. */
void replay_drop_mark(struct replay_mark *mark);
/* Once the state is back. */
void replay_note_restore(salvo_world *world, const struct replay_mark *mark);
/* Only while the history is open. */
void replay_note_step(salvo_world *world);
/* Until each suspension is resumed, steps, restores and snapshots leave no trace here. By then the world must
 * be back where it was. */
void replay_suspend(salvo_world *world);
void replay_resume(salvo_world *world);
void replay_free(salvo_world *world);

/* Fills the history's `answer`. The same events are listed again until replay_confirm says that the host has
 * them. */
salvo_status replay_list(salvo_world *world);
void replay_confirm(salvo_world *world);

/* These take an index into the history's `listed`, and may raise. */
void replay_push_extras(lua_State *L, salvo_world *world, size_t index);
void replay_push_event(lua_State *L, salvo_world *world, size_t index);

#endif
