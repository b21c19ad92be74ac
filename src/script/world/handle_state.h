/* What can be asked of a handle, and whether a script may change it. */
#ifndef SALVO_SCRIPT_WORLD_HANDLE_STATE_H
#define SALVO_SCRIPT_WORLD_HANDLE_STATE_H

#include "script/world/handle.h"

extern const struct class projectile_class, collider_class, target_class, object_class, timer_class,
    zone_class;

void handle_switch_off(struct handle *handle, int part);
/* Lets go of what a part keeps in its `self`, after it has used up the memory that every script shares. False
 * if it has none. */
bool handle_drop_state(struct handle *handle, int part);

bool handle_is_alive(const struct handle *handle);
/* A target with a definition that is dead, but whose last messages are still being delivered. A component
 * cannot know that a blow is the last, so what it does at any other must not fail then. */
bool handle_is_dying_target(const struct handle *handle);
const char *handle_kind_name(const struct handle *handle);
const char *handle_team(const struct handle *handle);
/* Of the handle at `index`. A scripted object with no team is on its owner's side. */
const char *handle_side(lua_State *L, int index);
salvo_id handle_owner(lua_State *L, int index);
salvo_projectile_info projectile_handle_read(const struct handle *handle);
void projectile_stamp_event(const struct handle *projectile, salvo_event *event);
/* The part whose `self` is at `self_index`, or NO_PART. */
int handle_part_of_self(lua_State *L, const struct handle *handle, int handle_index, int self_index);

/* NULL unless the value is a projectile, a body or a scripted object. */
struct handle *handle_test(lua_State *L, int index);
/* The rest may raise. This gives NULL for nil, and refuses one from another world. */
struct handle *optional_handle(lua_State *L, const salvo_world *world, int index, const char *name);
/* False if the change should quietly do nothing; a dead handle is an error that names `what`. */
bool handle_may_change(lua_State *L, const struct handle *handle, const char *what);
/* The same for the field whose name is at index 2. */
bool handle_may_assign(lua_State *L, const struct handle *handle);
/* For explode, destroy, remove and damage, which do nothing to the dead. */
bool handle_may_end(lua_State *L, const struct handle *handle);
/* Pushes its target, its point or nil. */
void push_aim(lua_State *L, salvo_world *world, const salvo_projectile_info *info);

/* Sorts projectiles, or bodies by when they were added. False if memory runs out. */
bool sort_by_launch(salvo_world *world, id_list *ids);

#endif
