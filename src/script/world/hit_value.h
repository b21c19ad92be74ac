/* A hit as a Lua value. Its fields are made when read, so a callback pays only for those it uses. */
#ifndef SALVO_SCRIPT_WORLD_HIT_VALUE_H
#define SALVO_SCRIPT_WORLD_HIT_VALUE_H

#include "script/world/script_world.h"

struct hit_value {
    const struct class *class;
    salvo_world *world;
    salvo_hit hit;
    double time;
    vector velocity;
    enum response response;
    bool is_collision, is_open, is_skipped;
};

/* Its user values. */
enum {
    KEEPS_WORLD = 1,
    KEEPS_BODY,
    KEEPS_PROJECTILE
};

extern const struct class hit_class;

/* These two may raise. */
void push_hit(lua_State *L, salvo_world *world, const salvo_hit *hit, double time);
void push_collision(lua_State *L, salvo_world *world, salvo_id projectile, const struct collision *collision);
/* The response that scripts left in the hit, which can no longer be changed. */
enum response finish_collision(lua_State *L, int index);

#endif
