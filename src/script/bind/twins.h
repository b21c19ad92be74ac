/* The stock parts that have twins. Each follows its Lua version line by line. */
#ifndef SALVO_SCRIPT_BIND_TWINS_H
#define SALVO_SCRIPT_BIND_TWINS_H

#include "script/defs/twin.h"
#include "script/world/twin_call.h"

extern const struct twin impact_damage_twin, piercing_twin, ricochet_twin;
extern const struct twin timed_fuse_twin, proximity_fuse_twin, enemy_seeker_twin;
extern const struct twin weapon_twin;

/* For the linker: gives them by their components' names. */
int list_twins(lua_State *L);
/* For the specs, which compare them with the Lua versions: takes whether to skip them. */
int skip_twins(lua_State *L);

/* Pushes p:after(seconds, self, method). */
void twin_start_timer(struct twin_call *call, double seconds, const char *method);

#endif
