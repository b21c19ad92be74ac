/* Delivering messages to the parts of a projectile, a target or a scripted object. Nothing here raises. */
#ifndef SALVO_SCRIPT_WORLD_DISPATCH_H
#define SALVO_SCRIPT_WORLD_DISPATCH_H

#include "script/runtime/call.h"
#include "script/world/handle.h"

/* The values on the engine's thread that each call of one message shares. */
struct delivery {
    lua_State *L;
    struct handle *handle;
    int base; /* The top of the stack before it. */
};

enum {
    DELIVERY_HANDLER = 1,
    DELIVERY_ANCHORS,
    DELIVERY_HANDLE,
    DELIVERY_ARGUMENTS
};

/* Makes the handle if need be. After success, push the arguments and end with delivery_close. A failure is
 * reported under the message's name. */
bool delivery_open(struct delivery *delivery, salvo_world *world, salvo_id id, const char *name);
/* Pushes one argument that needs an allocation. */
bool delivery_add(const struct delivery *delivery, const char *name, protected_body *push, void *context);
/* Calls one part's function, whose results are left on the stack. False if it is off or fails. */
bool delivery_call(const struct delivery *delivery, unsigned part, enum message message, int argument_count,
                   int results);
/* The same for a message of a script's own, whose function is on top of the stack. */
bool delivery_call_function(const struct delivery *delivery, unsigned part, const char *name,
                            int argument_count, int results);
void delivery_send(const struct delivery *delivery, enum message message, int argument_count);

static inline void delivery_close(const struct delivery *delivery) {
    lua_settop(delivery->L, delivery->base);
}

void dispatch_message(salvo_world *world, salvo_id id, enum message message);
void dispatch_number(salvo_world *world, salvo_id id, enum message message, double number);
void dispatch_reload(salvo_world *world, salvo_id id);
/* Gives the built-in movement what has been written to the `self` of the active steering. */
void dispatch_retune(salvo_world *world, salvo_id id);

/* Notes that a script wrote to the `self` of a built-in movement, and applies that if it is active. Unlike
 * the rest, it may raise. */
void steering_mark_tuned(lua_State *L, struct projectile_handle *projectile, unsigned part);
/* For one from a save, whose path has taken its steering's `self` into account already. It may raise. */
void steering_adopt_tuning(lua_State *L, struct projectile_handle *projectile);

#endif
