/* A world's whole state between two steps: a copy of the simulation, and a record of its Lua values. */
#ifndef SALVO_SCRIPT_STATE_SNAPSHOT_H
#define SALVO_SCRIPT_STATE_SNAPSHOT_H

#include "script/state/protected.h"
#include "script/state/record.h"

/* The GC proxy's user values. */
enum snapshot_field {
    SNAPSHOT_WORLD = 1,
    SNAPSHOT_OBJECTS,
    SNAPSHOT_OTHERS,
    SNAPSHOT_DATA,
    SNAPSHOT_FIELD_COUNT = SNAPSHOT_DATA
};

/* What a salvo_world holds of the state, apart from its table of handles. */
struct world_fields {
    struct retained recent, last_step;
    ARRAY(struct handle *) objects;
    ARRAY(uint32_t) missed_reloads;
    uint64_t objects_made, timers_made;
};

struct salvo_snapshot {
    struct gc_resource resource;
    salvo_world *world;
    int pin; /* Where the registry holds it for a host, or 0. */
    bool is_whole, has_hash;
    struct world *sim;
    struct record record;
    struct world_fields fields;
    struct replay_mark mark;
    uint64_t relinks; /* The engine's, at the time. */
    uint32_t reloads;
    size_t bytes;
    uint64_t hash;
};

/* For the budget. */
#define BYTES_PER_COPY_INSTRUCTION 64

extern const struct class snapshot_class;

/* Pushes an empty one. It may raise. */
salvo_snapshot *snapshot_new(lua_State *L, salvo_world *world);
/* Gives its memory back without waiting for the collector. */
void snapshot_empty(lua_State *L, salvo_snapshot *snapshot, int index);
/* Pushes its two lists. The snapshot is at `index`, here and below. */
struct recording snapshot_open(lua_State *L, salvo_snapshot *snapshot, int index);
salvo_status snapshot_check_whole(const salvo_snapshot *snapshot);
/* `verb` is for the message. */
salvo_status script_world_check_between_steps(const salvo_world *world, const char *verb);

/* It may raise. After a failure the snapshot is empty. */
salvo_status snapshot_take(lua_State *L, salvo_world *world, salvo_snapshot *snapshot, int index);
/* The same, but it does not raise. */
salvo_status snapshot_take_protected(lua_State *L, salvo_world *world, int index);

#endif
