/* What some Lua tables and handles hold at one moment, kept so that it can be put back into the very same
 * objects. The walk stops at definitions, and at metatables that have a `__static` or `__metatable` field.
 * Whatever it cannot look into is kept by reference. */
#ifndef SALVO_SCRIPT_STATE_RECORD_H
#define SALVO_SCRIPT_STATE_RECORD_H

#include "base/pointer_map.h"
#include "script/world/handle.h"

enum recorded_kind {
    RECORDED_TABLE,  /* Its values are its metatable, and then each key and value. */
    RECORDED_HANDLE, /* Its values are its user values after the world, and it has a copy of its struct. */
    RECORDED_HIT     /* It never changes, and is here for the handles that it leads to. */
};

struct recorded {
    void *address;
    uint32_t first, count; /* In the values. */
    uint32_t copy;         /* In the copies. */
    uint8_t kind, repair;
};

/* Two with the same `bits`, `type` and `is_integer` are the very same value. */
struct recorded_value {
    uint64_t bits;  /* Of a boolean or a number, or else its address. */
    uint32_t place; /* Of anything else, in the Lua list that keeps it alive. */
    uint8_t type;
    bool is_integer;
    bool is_object; /* That is the list of objects. */
};

enum {
    RECENT_VALUE_BITS = 8
};

/* All zeros is an empty record. */
struct record {
    ARRAY(struct recorded) objects;
    ARRAY(struct recorded_value) values;
    ARRAY(uint64_t) copies;
    struct pointer_map numbers; /* Of the objects, from 1. */
    size_t walked, other_count;
    size_t stale_objects, stale_others; /* How far the lists may still hold what was recorded before. */
    /* By address, where some of the others first come among the values. Most are keys that many tables share.
     */
    uint32_t recent[1 << RECENT_VALUE_BITS];
};

/* A record with its two Lua lists, which are on the stack. */
struct recording {
    lua_State *L;
    struct record *record;
    int objects, others; /* The second has the strings and all else that is kept by reference. */
    salvo_world *world;  /* Whose handles are followed. With NULL, none is. */
};

/* Records all that the value leads to and that is not recorded yet. It may raise. */
void record_add(const struct recording *recording, int index);
/* Starts afresh, and lets go of what the lists held. It never raises. */
void record_clear(const struct recording *recording);
/* The same in two halves, to go round a recording that will overwrite most of the lists anyway. */
void record_restart(struct record *record);
void record_drop_stale(const struct recording *recording);
void record_free(const salvo_allocator *allocator, struct record *record);

/* Restoring has two halves, with no script between them. Neither raises. The first changes nothing if memory
 * runs out, and the second cannot fail. */
bool record_prepare_restore(const struct recording *recording);
void record_restore(const struct recording *recording);

/* NULL if it is not recorded. */
const struct recorded *record_find(const struct record *record, const void *address);
int record_push_value(const struct recording *recording, const struct recorded *object, uint32_t position);

static inline const struct handle *record_handle(const struct record *record, const struct recorded *object) {
    return (const struct handle *)(const void *)&record->copies.items[object->copy];
}

/* NULL unless the value is a handle or a timer of that world. */
struct handle *any_handle_test(lua_State *L, int index, const salvo_world *world);

#endif
