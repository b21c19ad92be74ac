/* Sweeps and searches. */
#ifndef SALVO_SCRIPT_BIND_QUERY_H
#define SALVO_SCRIPT_BIND_QUERY_H

#include "script/runtime/class.h"

extern const struct binding scratch_binding;

#include "salvo.h"

/* A query's option `at`, checked and clamped to the history. Without it the time is the world's. */
struct when {
    double time;
    bool is_given, is_clamped;
};

struct when read_when(lua_State *L, salvo_world *world, int index);
/* Returns the value on top of the stack, and after it whether a time that was given was clamped. */
int return_when(lua_State *L, const struct when *when);

static inline const double *when_time(const struct when *when) {
    return when->is_given ? &when->time : NULL;
}

int world_raycast(lua_State *L);
int world_sweep_method(lua_State *L);
int world_raycast_all(lua_State *L);
int world_sweep_all_method(lua_State *L);
int world_overlap_method(lua_State *L);
int world_sweep_blade_method(lua_State *L);
int world_find_targets_method(lua_State *L);
int world_find_projectiles_method(lua_State *L);
int world_list_projectiles(lua_State *L);

#endif
