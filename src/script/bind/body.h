/* Colliders and targets. */
#ifndef SALVO_SCRIPT_BIND_BODY_H
#define SALVO_SCRIPT_BIND_BODY_H

#include "script/world/handle.h"

extern const struct binding collider_binding, target_binding;

int world_add_collider(lua_State *L);
int world_add_anchor(lua_State *L);
int world_add_target(lua_State *L);

/* A targetable projectile has these too. */
int body_damage_method(lua_State *L);
int body_push_method(lua_State *L);
int body_closest_point_method(lua_State *L);
int body_thickness_method(lua_State *L);

/* Emits an `impulse` event with the impulse at index 2 and the options at 3, over the event's own values. */
void emit_push(lua_State *L, salvo_world *world, salvo_event event);
/* Endless health is nil to scripts. */
void push_health(lua_State *L, double health);
/* From the value at index 3. */
void assign_health(lua_State *L, struct handle *target);

#endif
