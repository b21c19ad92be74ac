/* The one Lua value of each projectile, body, timer and scripted object. It is made only when a script needs
 * it, and the world anchors it until the events that can mention it are gone. */
#ifndef SALVO_SCRIPT_WORLD_HANDLE_H
#define SALVO_SCRIPT_WORLD_HANDLE_H

#include "script/defs/compiled_def.h"
#include "script/world/script_world.h"

/* User values. Each class uses the last two in its own way, and the `self` of each part follows them. */
enum {
    HANDLE_WORLD = 1,
    HANDLE_DATA,
    HANDLE_OWNER,
    HANDLE_EXTRA,
    HANDLE_FIRST_SELF,

    HANDLE_WEAPON = HANDLE_EXTRA,
    HANDLE_STATE = HANDLE_EXTRA,
    HANDLE_CALLBACKS = HANDLE_OWNER, /* The functions among the options of addTarget, by name. */
    HANDLE_STATUSES = HANDLE_EXTRA,
    HANDLE_RECEIVER = HANDLE_DATA,
    HANDLE_METHOD = HANDLE_EXTRA
};

struct handle {
    const struct class *class;
    salvo_world *world;
    salvo_id id;
    struct handle *next_in_bucket;
    struct compiled_def *compiled; /* NULL if it has no definition, or nobody knows which. */
    part_set switched_off;
    uint32_t switched_off_at; /* A reload switches the parts on again. */
    int reference;            /* In the world's anchors. */
    bool is_released;         /* The simulation no longer knows it, so its last values are read. */
    bool is_inert;            /* It was made during a prediction, and changes to it do nothing. */
    bool is_scene;            /* Its callbacks get the world in its place. */
    const void *last_self;    /* Only for prefetching, so it may dangle. */
    struct handle *next_gone;
};

struct projectile_handle {
    struct handle handle;
    part_set tuned;      /* Steerings whose `self` has been written to. */
    bool is_from_events; /* It was gone before any script saw it. */
    unsigned generation;
    double health;
    salvo_projectile_info last;
};

struct body_handle {
    struct handle handle;
    message_set callbacks; /* Those in HANDLE_CALLBACKS. */
    const char *layer;
    salvo_body_info last;
};

struct object_handle {
    struct handle handle;
    const char *kind, *team;
    uint64_t user_id, random_state, key;
    size_t position;  /* In the world's objects. */
    vector eye, gaze; /* Of a weapon. The gaze has length 1. */
    bool wants_steps, is_leaving;
};

/* Neighbouring slots have neighbouring buckets, so that a walk over many projectiles reads memory in order.
 * Dead handles stay in the table until their events are read, and a chain reaction can reuse one slot
 * thousands of times in a step, so the bucket changes every 256 generations to keep its chain short. */
static inline size_t handle_bucket(const salvo_world *world, salvo_id id) {
    uint32_t run = id_generation(id) / 256 * 8 + id_kind(id);
    return (id_slot(id) + run * 0x9e3779b9U) & (world->bucket_count - 1);
}

static inline struct handle *handle_find(const salvo_world *world, salvo_id id) {
    if (!world->buckets) return NULL;
    struct handle *handle = world->buckets[handle_bucket(world, id)];
    while (handle && handle->id != id)
        handle = handle->next_in_bucket;
    return handle;
}

/* For a walk in slot order: fetches the handle a few slots on with the user values before it, and the `self`
 * of one that has arrived. */
static inline void handle_prefetch_ahead(const salvo_world *world, salvo_id id) {
    if (!world->buckets) return;
    size_t bucket = handle_bucket(world, id), mask = world->bucket_count - 1;
    memory_fetch((const void *)&world->buckets[(bucket + 16) & mask]);
    uintptr_t ahead = (uintptr_t)world->buckets[(bucket + 4) & mask];
#pragma GCC unroll 4
    for (int line = -2; line <= 1; line++)
        memory_fetch((const void *)(ahead + (uintptr_t)line * 64)); /* NOLINT(performance-no-int-to-ptr) */
    const struct handle *next = world->buckets[(bucket + 1) & mask];
    if (next && next->last_self) memory_prefetch(next->last_self, 56);
}

static inline part_set handle_parts_off(const struct handle *handle) {
    bool is_current = handle->switched_off && handle->switched_off_at == handle->world->engine->reloads;
    return is_current ? handle->switched_off : 0;
}

/* Stores the value at `index` in the userdata on top of the stack. */
static inline void handle_keep(lua_State *L, int user_value, int index) {
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, user_value);
}

/* Making one has two halves, so that the simulation's object is made only once nothing more can fail. The
 * first pushes it, and may raise. The second never raises; with an id of 0 it makes the handle inert. */
void *handle_prepare(lua_State *L, salvo_world *world, const struct class *class, size_t size,
                     struct compiled_def *compiled);
void handle_adopt(lua_State *L, struct handle *handle, salvo_id id);
/* Lets the handle on top of the stack be found by its id after the world has let go of it. It may raise. */
void handle_remember(lua_State *L, struct handle *handle);

/* Pushes the handle of any id, or nil for 0. It may raise. */
struct handle *handle_push(lua_State *L, salvo_world *world, salvo_id id);
bool handle_push_if_alive(lua_State *L, salvo_world *world, salvo_id id);
/* The same for a body that may be gone without ever having had one. */
struct handle *handle_push_body(lua_State *L, salvo_world *world, salvo_id id, bool is_target,
                                uint64_t user_id);
struct handle *handle_push_from_event(lua_State *L, salvo_world *world, const salvo_event *event);
/* Pushes a dead handle that shows an id of an abandoned future, and that the id does not lead to. A scripted
 * object's is nil. It may raise. */
void handle_push_stand_in(lua_State *L, salvo_world *world, salvo_id id, const salvo_event *event,
                          bool is_target);
/* Pushes a part's `self`, making it if need be. The handle is at `index`. It may raise. */
void handle_push_self(lua_State *L, struct handle *handle, int index, unsigned part);
/* Pushes its `data`, making it if need be. It may raise. */
void handle_push_data(lua_State *L, int index);

/* Takes its last values. None of these four raises. */
void handle_release(struct handle *handle);
void handle_unanchor(lua_State *L, int anchors, struct handle *handle);
void handles_take_last_values(salvo_world *world);
void handles_close(salvo_world *world);

static inline salvo_id handle_id(const struct handle *handle) {
    return handle ? handle->id : 0;
}

/* The steps of making and ending a handle, for restores and loads. Where there is an `L`, the handle is on
 * top of its stack and they may raise. */
void handle_anchor(lua_State *L, struct handle *handle);
void handle_insert(struct handle *handle);
void handle_keep_owner(lua_State *L, struct handle *projectile);
void handle_take_last_values(struct handle *handle);
void handle_retain_for_events(struct handle *handle);
/* Whether its id has passed to something that is alive. */
bool handle_names_live_object(const struct handle *handle);
/* Makes the table on top of the stack, which is empty or from a save, work as a part's `self`. The handle is
 * at `index`. */
void handle_dress_self(lua_State *L, struct handle *handle, int index, unsigned part, bool is_from_save);

#endif
