/* What the bindings share. Any of it may raise. */
#ifndef SALVO_SCRIPT_BINDINGS_H
#define SALVO_SCRIPT_BINDINGS_H

#include "script/handle.h"

/* Work in C that a script asks for, counted in instructions, so that a loop over it meets the budget. */
enum {
    COST_OF_QUERY = 20,
    COST_OF_OBJECT = 40,
    COST_OF_WORLD = 20000
};

/* The world that a method was called on. */
salvo_world *open_world_self(lua_State *L);
salvo_world *changeable_world_self(lua_State *L);
/* Pushes a world made from the options at `index`. */
salvo_world *push_new_world(lua_State *L, salvo_engine *engine, int index);
int new_world(lua_State *L);

/* These add to the table on top of the stack. */
void open_shapes(lua_State *L);
void open_natives(lua_State *L, salvo_engine *engine);
void open_file_natives(lua_State *L);
void push_sight(lua_State *L);

/* Pushes a userdata that will release whatever shape is stored in it. */
salvo_shape **push_empty_shape(lua_State *L);
salvo_shape *read_shape(lua_State *L, int index, const char *name);
int load_mesh(lua_State *L);

int world_add_collider(lua_State *L);
int world_add_target(lua_State *L);
int body_damage_method(lua_State *L);
int body_push_method(lua_State *L);
int body_closest_point_method(lua_State *L);
int body_thickness_method(lua_State *L);
/* Emits an `impulse` event with the impulse at index 2 and the options at 3, over the event's own values. */
void emit_push(lua_State *L, salvo_world *world, salvo_event event);
void push_damage(lua_State *L, salvo_world *world, const salvo_damage_def *damage);
void push_health(lua_State *L, double health);
void assign_health(lua_State *L, struct handle *target);

int world_launch(lua_State *L);
int projectile_launch_method(lua_State *L);
int world_predict_method(lua_State *L);
int world_solve_aim_method(lua_State *L);
/* A target, a point or nil. Gives the target. */
struct handle *read_aim(lua_State *L, salvo_world *world, int index, const char *name, salvo_launch_def *def);
void push_aim(lua_State *L, salvo_world *world, const salvo_projectile_info *info);

void push_hit(lua_State *L, salvo_world *world, const salvo_hit *hit, double time);
void push_collision(lua_State *L, salvo_world *world, salvo_id projectile, const struct collision *collision);
/* The response that scripts left in the hit, which can no longer be changed. It never raises. */
enum response finish_collision(lua_State *L, int index);

int world_raycast(lua_State *L);
int world_sweep_method(lua_State *L);
int world_sweep_blade_method(lua_State *L);
int world_find_targets_method(lua_State *L);
int world_find_projectiles_method(lua_State *L);
int world_list_projectiles(lua_State *L);

/* Methods of worlds and of every handle. */
int timer_after(lua_State *L);
int timer_every(lua_State *L);
int timer_watch(lua_State *L);
int random_method(lua_State *L);

int world_add_object(lua_State *L);
int object_state_of(lua_State *L);
/* Pushes a world for the scene named at `index`, after running its setup. */
salvo_world *push_scene_world(lua_State *L, salvo_engine *engine, int index);
void finish_scene(lua_State *L, salvo_world *world);

#endif
