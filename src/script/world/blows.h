/* The scripts' share of a blow: whose weapon dealt it, and what its target is asked and told. */
#ifndef SALVO_SCRIPT_WORLD_BLOWS_H
#define SALVO_SCRIPT_WORLD_BLOWS_H

#include "script/world/handle.h"

/* These may raise. The first pushes a DamageInfo. */
void push_damage(lua_State *L, salvo_world *world, const salvo_damage_def *damage);
/* NULL for nil. */
struct handle *optional_weapon(lua_State *L, const salvo_world *world, int index);
/* Gives the def its weapon and scale from the options at these indices. The projectile may be dead.
 * In a status's function, a blow with no projectile and no other source is the status's. */
void blows_read_credit(lua_State *L, salvo_world *world, int projectile, int weapon, int scale,
                       salvo_damage_def *def);
/* The options onBeforeDamage, onDamage and onDeath start at `first`, which becomes a value for
 * HANDLE_CALLBACKS. Returns those that are given. */
message_set blows_gather_callbacks(lua_State *L, int first);

/* `weapon` may be NULL. */
void blows_credit_weapon(salvo_damage_def *damage, const struct handle *weapon);

/* Hooks of the simulation. Their context is the world. */
bool blows_give_weapon(void *context, salvo_id projectile, salvo_id weapon);
void blows_name_weapon(void *context, salvo_damage_def *damage);
void blows_ask_target(void *context, salvo_id target, salvo_damage_def *damage);
void blows_tell_damage(void *context, salvo_id target, const salvo_damage_def *damage);
void blows_tell_death(void *context, salvo_id target, const salvo_damage_def *damage);

#endif
