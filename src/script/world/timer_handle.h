/* What a timer calls when it fires. It holds a receiver and a method's name, so that a reload reaches it.
 * Nothing here raises. */
#ifndef SALVO_SCRIPT_WORLD_TIMER_HANDLE_H
#define SALVO_SCRIPT_WORLD_TIMER_HANDLE_H

#include "script/runtime/call.h"
#include "script/world/handle.h"

struct timer_handle {
    struct handle handle;
    salvo_id serial; /* What orders it in `pairs`, and shows in its text. Its id would depend on which slots
                        predictions had used. */
    struct handle *owner; /* NULL for the world. Its user value keeps it alive. */
    int part;             /* Of the owner, if the receiver is that part's `self`. */
    const char *method;   /* Its user value keeps it alive. */
};

enum {
    MAX_TIMER_ARGUMENTS = 250
};

/* A timer with arguments keeps a list in its HANDLE_METHOD, instead of the name alone. */
enum {
    CALL_METHOD = 1,
    CALL_ARGUMENT_COUNT,
    CALL_FIRST_ARGUMENT
};

/* The timer is at `index`. Gives the type of what it pushes. */
int timer_handle_push_method(lua_State *L, int index);
void timer_handle_fire(salvo_world *world, salvo_id id, salvo_id target);
/* Gives the engine's failure the line of the timer's method, and switches off the part that has it. False if
 * the timer is not known. */
bool timer_handle_blame(salvo_world *world, salvo_id id, struct callback *callback);

#endif
