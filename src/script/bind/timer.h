/* after, every and watch, and the timers that they give. */
#ifndef SALVO_SCRIPT_BIND_TIMER_H
#define SALVO_SCRIPT_BIND_TIMER_H

#include "script/runtime/class.h"

extern const struct binding timer_binding;

int timer_after(lua_State *L);
int timer_every(lua_State *L);
int timer_watch(lua_State *L);

#endif
