/* Running a twin in place of a part's Lua function. Observers, budgets and errors see the same callback. */
#ifndef SALVO_SCRIPT_WORLD_TWIN_CALL_H
#define SALVO_SCRIPT_WORLD_TWIN_CALL_H

#include "script/defs/twin.h"
#include "script/world/tallies.h"

/* A twin's stack starts with these. The handle and `self` are nil until something needs them. */
enum {
    TWIN_HANDLE = 1,
    TWIN_SELF,
    TWIN_VALUES
};

struct twin_call {
    lua_State *L; /* NULL while it is tried bare. */
    salvo_world *world;
    salvo_id id;
    const struct compiled_def *compiled;
    unsigned part;
    enum message message;
    struct collision *collision; /* NULL unless the message is about one. */
    vector velocity;             /* At that collision. */
    bool has_self;
};

/* Sends a message whose listeners all have twins, and gives false for any other. It never raises. */
bool twins_send(salvo_world *world, salvo_id projectile, enum message message, struct collision *collision);
/* For a timer whose receiver is a part's `self`, inside its callback. False if Lua must call the method. */
bool twin_run_method(lua_State *L, struct handle *owner, unsigned part, const char *method);

/* The same for a scripted object's timer with any other receiver. That is the twin's `self`, and its stack
 * has no values. */
bool twin_run_state_method(lua_State *L, const struct handle *timer, struct handle *owner,
                           const char *method);

struct twin_value twin_own_field(const struct twin_call *call, int field);

/* `self[key]` for the twin's field of that number. */
static inline struct twin_value twin_field(const struct twin_call *call, int field) {
    bool has_own = call->has_self || tally_find(call->world, call->id);
    return has_own ? twin_own_field(call, field) : call->compiled->parts[call->part].twin_values[field];
}

/* Adds 1 to that, which counts as 0 while it is nil. Only a bare call can fail, and must then give way. */
bool twin_count(struct twin_call *call, int field);
/* Whether `self[key]` of the part that p:getComponent(component) gives may be other than nil. */
bool twin_sibling_has(const struct twin_call *call, const char *component, const char *key);

/* The rest is for twins that are not bare, and may raise. */

/* Pushes `self[key]`, and gives its type. */
int twin_push(const struct twin_call *call, const char *key);
double twin_number(const struct twin_call *call, const char *key, double if_nil);
bool twin_flag(const struct twin_call *call, const char *key);
/* Makes the handle and `self` if need be. */
void twin_need_self(struct twin_call *call);
/* Pops a value into `self[key]`. */
void twin_set(struct twin_call *call, const char *key);
void twin_set_flag(struct twin_call *call, const char *key, bool value);

#endif
