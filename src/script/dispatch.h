/* Delivering messages to the parts of a projectile or a scripted object. Nothing here raises. */
#ifndef SALVO_SCRIPT_DISPATCH_H
#define SALVO_SCRIPT_DISPATCH_H

#include "script/call.h"
#include "script/handle.h"

struct hooks script_hooks(salvo_world *world, bool has_tracker);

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
void delivery_send(const struct delivery *delivery, enum message message, int argument_count);

static inline void delivery_close(const struct delivery *delivery) {
    lua_settop(delivery->L, delivery->base);
}

void dispatch_message(salvo_world *world, salvo_id id, enum message message);
void dispatch_number(salvo_world *world, salvo_id id, enum message message, double number);
void dispatch_reload(salvo_world *world, salvo_id id);
/* Gives the kernel what has been written to the `self` of the active steering. */
void dispatch_retune(salvo_world *world, salvo_id id);

/* Methods of projectiles and scripted objects, which may raise. */
int handle_send_message(lua_State *L);
int handle_get_component(lua_State *L);
/* The part that a name, a definition, a configured component or a `self` means, or NO_PART. The handle is at
 * index 1. It may raise. */
int handle_find_part(lua_State *L, const struct handle *handle, int index);
int handle_part_of_self(lua_State *L, const struct handle *handle, int handle_index, int self_index);
/* For the `self` of a steering: (projectile, part number). */
int tune_steering(lua_State *L);

/* Scripted objects' share of a step and of a reload. */
void objects_start_step(salvo_world *world, double dt);
void objects_end_step(salvo_world *world, double dt);
void objects_announce_reload(salvo_world *world);

void timer_handle_fire(salvo_world *world, salvo_id id, salvo_id target);
/* Gives the engine's failure the line of the timer's method, and switches off the part that has it. False if
 * the timer is not known. */
bool timer_handle_blame(salvo_world *world, salvo_id id, struct callback *callback);

#endif
