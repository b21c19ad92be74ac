/* Colliders and targets that scripts add, and the share of a step and of a reload that falls to targets with
 * a definition. All that such a target keeps in Lua is in its handle. */
#ifndef SALVO_SCRIPT_WORLD_TARGETS_H
#define SALVO_SCRIPT_WORLD_TARGETS_H

#include "script/world/handle.h"

/* The stock target that the value at `index` names or is. NULL if it is a table that may hold options
 * instead, unless `is_required`. It may raise. */
struct compiled_def *target_definition_find(lua_State *L, salvo_engine *engine, int index, bool is_required);
/* Gives the def the definition's value for each field that it leaves at zero. What the def then points to is
 * left on the stack. It may raise. */
void target_definition_fill(lua_State *L, salvo_world *world, const struct compiled_def *compiled,
                            salvo_body_def *def);

/* Both are for `damageMultipliers`, and may raise. What is pushed is read-only. */
void target_push_multipliers(lua_State *L, const struct handle *target);
salvo_status target_assign_multipliers(lua_State *L, const struct handle *target, int index);

/* Adds a body and pushes its handle, which is inert in a prediction. `compiled` may be NULL. `multipliers` is
 * the index of damageMultipliers that replace the definition's unless they are nil, or 0. It may raise. */
salvo_status body_handle_add_with(lua_State *L, salvo_world *world, const salvo_body_def *def, bool is_target,
                                  struct compiled_def *compiled, int multipliers);

static inline salvo_status body_handle_add(lua_State *L, salvo_world *world, const salvo_body_def *def,
                                           bool is_target, struct compiled_def *compiled) {
    return body_handle_add_with(L, world, def, is_target, compiled, 0);
}

/* Call it next, once the handle on top of the stack has its user values. It sends onAdd, and never raises. */
void body_handle_start(lua_State *L);

/* The list of targets that get onUpdate is a cache. Call this after changing which bodies or definitions
 * there are in any other way than by adding and removing targets. It cannot fail: the next step makes the
 * list. */
static inline void targets_forget_updating(salvo_world *world) {
    world->must_list_targets = true;
}

/* These never raise. The first makes that list from the handles, and gives false if memory runs out. */
bool targets_list_updating(salvo_world *world);
void targets_update(salvo_world *world, double dt);
void targets_announce_reload(salvo_world *world);

#endif
