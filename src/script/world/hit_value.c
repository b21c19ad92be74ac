#include "script/world/hit_value.h"

#include "script/world/handle.h"
#include "sim/projectile.h"

const struct class hit_class = {.name = "hit"};

void push_hit(lua_State *L, salvo_world *world, const salvo_hit *hit, double time) {
    struct hit_value *value = class_new(L, &hit_class, sizeof *value, KEEPS_PROJECTILE);
    value->world = world;
    value->hit = *hit;
    value->time = time;
    script_world_push(L, world);
    lua_setiuservalue(L, -2, KEEPS_WORLD);
    handle_push_body(L, world, hit->body, hit->is_target, hit->user_id);
    lua_setiuservalue(L, -2, KEEPS_BODY);
}

void push_collision(lua_State *L, salvo_world *world, salvo_id projectile,
                    const struct collision *collision) {
    push_hit(L, world, &collision->hit, collision->time);
    struct hit_value *value = lua_touserdata(L, -1);
    value->velocity = projectile_velocity(world->sim, projectile);
    value->response = collision->response;
    value->is_collision = value->is_open = true;
    handle_push(L, world, projectile);
    lua_setiuservalue(L, -2, KEEPS_PROJECTILE);
}

enum response finish_collision(lua_State *L, int index) {
    struct hit_value *value = lua_touserdata(L, index);
    value->is_open = false;
    return value->response;
}
