#include "script/bind/hit.h"

#include "script/bind/body.h"
#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "script/world/handle_state.h"
#include "script/world/hit_value.h"

enum {
    HIT_POINT,
    HIT_NORMAL,
    HIT_FRACTION,
    HIT_TIME,
    HIT_BODY,
    HIT_COLLIDER,
    HIT_TARGET,
    HIT_PROJECTILE,
    HIT_PART,
    HIT_MATERIAL,
    HIT_TRIANGLE,
    HIT_USER_ID,
    HIT_STARTED_INSIDE,
    HIT_VELOCITY,
    HIT_RESPONSE
};

static void get_field(lua_State *L, void *object, int field) {
    const struct hit_value *value = object;
    const salvo_hit *hit = &value->hit;
    lua_pushnil(L);
    switch (field) {
    case HIT_POINT: push_vector(L, hit->point); break;
    case HIT_NORMAL: push_vector(L, hit->normal); break;
    case HIT_FRACTION: lua_pushnumber(L, hit->fraction); break;
    case HIT_TIME: lua_pushnumber(L, value->time); break;
    case HIT_PROJECTILE: lua_getiuservalue(L, 1, KEEPS_PROJECTILE); break;
    case HIT_PART: lua_pushstring(L, hit->part); break;
    case HIT_MATERIAL: lua_pushstring(L, hit->material); break;
    case HIT_TRIANGLE:
        if (hit->has_triangle) lua_pushinteger(L, (lua_Integer)hit->triangle + 1);
        break;
    case HIT_USER_ID: lua_pushinteger(L, (lua_Integer)hit->user_id); break;
    case HIT_STARTED_INSIDE: lua_pushboolean(L, hit->started_inside); break;
    case HIT_VELOCITY:
        if (value->is_collision) push_vector(L, value->velocity);
        break;
    case HIT_RESPONSE:
        if (value->is_collision) lua_pushstring(L, response_names[value->response]);
        break;
    default:
        if (field == HIT_BODY || hit->is_target == (field == HIT_TARGET)) lua_getiuservalue(L, 1, KEEPS_BODY);
    }
}

static void set_response(lua_State *L, void *object, int field) {
    struct hit_value *value = object;
    (void)field;
    if (!value->is_open) script_error(L, "hit.response can be set only while the collision's callbacks run");
    value->response = (enum response)read_choice(L, 3, "hit.response", response_names);
}

static int skip(lua_State *L) {
    struct hit_value *value = class_self(L, &hit_class);
    if (!value->is_open) script_error(L, "a hit can be skipped only while the collision's callbacks run");
    value->is_skipped = true;
    return 0;
}

static int push_method(lua_State *L) {
    const struct hit_value *value = class_self(L, &hit_class);
    salvo_event event = {.body = value->hit.body,
                         .body_user_id = value->hit.user_id,
                         .body_is_target = value->hit.is_target,
                         .position = value->hit.point,
                         .part = value->hit.part,
                         .material = value->hit.material};
    if (lua_getiuservalue(L, 1, KEEPS_PROJECTILE) != LUA_TNIL)
        projectile_stamp_event(lua_touserdata(L, -1), &event);
    lua_pop(L, 1);
    emit_push(L, value->world, event);
    return 0;
}

const struct binding hit_binding = {.class = &hit_class,
                                    .members =
                                        (const struct member[]){
                                            {"point", .field = HIT_POINT},
                                            {"normal", .field = HIT_NORMAL},
                                            {"fraction", .field = HIT_FRACTION},
                                            {"time", .field = HIT_TIME},
                                            {"body", .field = HIT_BODY},
                                            {"collider", .field = HIT_COLLIDER},
                                            {"target", .field = HIT_TARGET},
                                            {"projectile", .field = HIT_PROJECTILE},
                                            {"part", .field = HIT_PART},
                                            {"material", .field = HIT_MATERIAL},
                                            {"triangle", .field = HIT_TRIANGLE},
                                            {"userId", .field = HIT_USER_ID},
                                            {"startedInside", .field = HIT_STARTED_INSIDE},
                                            {"velocity", .field = HIT_VELOCITY},
                                            {"response", .field = HIT_RESPONSE, .is_writable = true},
                                            {"push", .method = push_method},
                                            {"skip", .method = skip},
                                            {0},
                                        },
                                    .get = get_field,
                                    .set = set_response};
