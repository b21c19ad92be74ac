#include "script/bind/sight.h"

#include "base/random.h"
#include "geometry/math/elementary.h"
#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "script/world/events.h"
#include "script/world/handle_state.h"
#include "script/world/hit_value.h"
#include "sim/body.h"
#include "sim/query.h"
#include "sim/query/beam_sweep.h"

/* A spread is the miss at this distance. */
#define SPREAD_RANGE 100
/* An aim point that is less far beyond the muzzle does not turn the shot. */
#define LEAST_RANGE 0.001

static struct object_handle *weapon_self(lua_State *L) {
    return class_self(L, &object_class);
}

static struct object_handle *open_weapon_self(lua_State *L) {
    struct object_handle *weapon = weapon_self(L);
    script_world_need_open(L, weapon->handle.world);
    return weapon;
}

/* ---- The eye ---- */

static int set_eye(lua_State *L) {
    struct object_handle *weapon = weapon_self(L);
    weapon->eye = check_vector(L, 2, "position");
    weapon->gaze = check_vector(L, 3, "direction");
    return 0;
}

static int get_eye(lua_State *L) {
    push_vector(L, weapon_self(L)->eye);
    return 1;
}

static int get_direction(lua_State *L) {
    push_vector(L, weapon_self(L)->gaze);
    return 1;
}

/* ---- Which way is up ---- */

/* A 2D world that is seen from the side has both up and right in its plane. */
struct space {
    vector up, pivot; /* Yaw turns about the pivot. */
    bool is_flat, is_side_on;
};

static struct space space_of(const struct object_handle *weapon) {
    const salvo_world_def *settings = world_settings(weapon->handle.world->sim);
    if (settings->plane == SALVO_PLANE_NONE) return (struct space){settings->up, settings->up, false, false};
    vector normal = settings->plane == SALVO_PLANE_XY ? vec(0, 0, 1) : vec(0, 1, 0);
    double lean = vec_dot(settings->up, normal);
    return (struct space){settings->up, lean < -0.5 ? vec_negate(normal) : normal, true, fabs(lean) <= 0.5};
}

static vector unit(vector v) {
    return vec_unit_or(v, vec_zero());
}

/* The offset is right, up and forward of a direction of length 1. */
static vector relative_to(const struct space *space, vector direction, vector offset) {
    if (!space->is_flat)
        return quat_rotate(quat_look(unit(direction), unit(space->pivot)),
                           vec(offset.x, offset.y, -offset.z));
    /* A rotation's rounding would leave the plane. */
    vector side = unit(vec_cross(direction, space->pivot));
    vector above = vec_cross(side, direction);
    if (space->is_side_on) above = vec_dot(side, space->up) < 0 ? vec_negate(side) : side;
    return vec_add_scaled(vec_add_scaled(vec_scale(side, offset.x), above, offset.y), direction, offset.z);
}

/* (weapon, direction, yaw, pitch) */
static int turn(lua_State *L) {
    struct space space = space_of(open_weapon_self(L));
    vector direction = check_vector(L, 2, "direction");
    double yaw = read_number(L, 3, "yaw"), pitch = read_number(L, 4, "pitch");
    if (space.is_side_on) {
        yaw += vec_dot(vec_cross(direction, space.pivot), space.up) < 0 ? -pitch : pitch;
        pitch = 0;
    }
    yaw *= RADIANS_PER_DEGREE;
    pitch *= RADIANS_PER_DEGREE;
    double level = elementary_cos(pitch);
    push_vector(
        L, relative_to(&space, direction,
                       vec(elementary_sin(yaw) * level, elementary_sin(pitch), elementary_cos(yaw) * level)));
    return 1;
}

static double draw_either_way(struct object_handle *weapon) {
    return 2 * random_unit(script_world_random(weapon->handle.world, &weapon->handle)) - 1;
}

/* (weapon, direction, spread) gives a direction that is not of length 1. Misses are even over a disc, or
 * along a line in a 2D world. */
static int scatter(lua_State *L) {
    struct object_handle *weapon = open_weapon_self(L);
    struct space space = space_of(weapon);
    vector direction = check_vector(L, 2, "direction");
    double spread = read_number(L, 3, "spread"), right, up;
    do {
        right = draw_either_way(weapon);
        up = space.is_flat ? 0 : draw_either_way(weapon);
    } while (right * right + up * up > 1);
    push_vector(L, relative_to(&space, direction, vec(right * spread, up * spread, SPREAD_RANGE)));
    return 1;
}

/* ---- Rays, which pass through the owner ---- */

static bool cast(lua_State *L, const struct object_handle *weapon, vector eye, vector translation,
                 uint64_t mask, int at, salvo_hit *hit) {
    salvo_world *world = weapon->handle.world;
    salvo_sweep_def def = {.size = sizeof def, .origin = eye, .translation = translation, .mask = mask};
    def.has_at = !lua_isnoneornil(L, at);
    if (def.has_at) def.at = read_number(L, at, "at");
    salvo_id owner = handle_owner(L, 1);
    def.ignore = body_is_alive(world->sim, owner) ? owner : 0;
    engine_charge(world->engine, L, COST_OF_QUERY);
    bool found = false;
    script_check(L, world->engine, world_sweep(world->sim, &def, hit, &found));
    return found;
}

/* (weapon, distance, layers, eye or nil, time or nil) gives what is under the crosshair: a point, and perhaps
 * a target. */
static int look(lua_State *L) {
    const struct object_handle *weapon = open_weapon_self(L);
    vector ray = vec_scale(weapon->gaze, read_number(L, 2, "maxAimDistance"));
    vector eye = optional_vector(L, 4, "eye", weapon->eye);
    salvo_hit hit;
    bool sees =
        cast(L, weapon, eye, ray, optional_mask(L, 3, "aimRaycastLayers"), 5, &hit) && !hit.started_inside;
    push_vector(L, sees ? hit.point : vec_add(eye, ray));
    handle_push_body(L, weapon->handle.world, sees && hit.is_target ? hit.body : 0, true,
                     sees ? hit.user_id : 0);
    return 2;
}

/* (weapon, offset, aim point, layers, eye or nil, time or nil) gives a muzzle's position and direction. If
 * there is anything between it and the eye, or it is past the aim point, it also gives the way from the one
 * to the other. */
static int muzzle(lua_State *L) {
    const struct object_handle *weapon = open_weapon_self(L);
    vector offset = check_vector(L, 2, "offset"), point = check_vector(L, 3, "point");
    vector eye = optional_vector(L, 5, "eye", weapon->eye);
    if (vec_is_zero(offset)) {
        push_vector(L, eye);
        push_vector(L, weapon->gaze);
        return 2;
    }
    struct space space = space_of(weapon);
    vector barrel = relative_to(&space, weapon->gaze, offset), position = vec_add(eye, barrel);
    salvo_hit hit;
    bool is_in_the_way = cast(L, weapon, eye, barrel, optional_mask(L, 4, "aimRaycastLayers"), 6, &hit);
    /* A shot never turns back to a point that the muzzle has passed. */
    vector to_point = vec_sub(point, position);
    push_vector(L, position);
    bool is_past = vec_dot(to_point, weapon->gaze) <= LEAST_RANGE;
    push_vector(L, is_past ? weapon->gaze : unit(to_point));
    if (!is_in_the_way && !is_past) return 2;
    push_vector(L, barrel);
    return 3;
}

/* (weapon, mode number, position, direction, aim point or nil) sends the host the `fire` event. */
static int announce(lua_State *L) {
    const struct object_handle *weapon = open_weapon_self(L);
    salvo_event event = {.type = SALVO_EVENT_FIRE,
                         .source = weapon->handle.id,
                         .body = handle_owner(L, 1),
                         .body_user_id = weapon->user_id,
                         .name = weapon->handle.compiled->prefab.name,
                         .amount = read_number(L, 2, "mode"),
                         .position = check_vector(L, 3, "position"),
                         .vector = check_vector(L, 4, "direction"),
                         .point = optional_vector(L, 5, "point", vec_zero()),
                         .payload = lua_isnoneornil(L, 5) ? PAYLOAD_OF_SHOT : PAYLOAD_OF_AIMED_SHOT};
    if (!handle_may_change(L, &weapon->handle, "emit an event")) return 0;
    engine_charge(weapon->handle.world->engine, L, sizeof event / 8);
    world_emit(weapon->handle.world->sim, &event);
    return 0;
}

/* (weapon, start, end) sends the host a beam's `ray` event. */
static int announce_ray(lua_State *L) {
    const struct object_handle *weapon = open_weapon_self(L);
    salvo_event event = {.type = SALVO_EVENT_RAY,
                         .source = handle_owner(L, 1),
                         .weapon = weapon->handle.id,
                         .weapon_name = weapon->handle.compiled->prefab.name,
                         .position = check_vector(L, 2, "position"),
                         .point = check_vector(L, 3, "point")};
    if (!handle_may_change(L, &weapon->handle, "emit an event")) return 0;
    engine_charge(weapon->handle.world->engine, L, sizeof event / 8);
    world_emit(weapon->handle.world->sim, &event);
    return 0;
}

static int push_burns(lua_State *L) {
    salvo_world *world = lua_touserdata(L, 1);
    const hit_list *hits = lua_touserdata(L, 2);
    lua_createtable(L, (int)hits->count, 0);
    for (size_t i = 0; i < hits->count; i++) {
        push_hit(L, world, &hits->items[i], world_time(world->sim));
        lua_rawseti(L, 3, (lua_Integer)i + 1);
    }
    return 1;
}

static struct blade_pose read_ray(lua_State *L, int index) {
    vector origin = check_vector(L, index, "origin");
    return (struct blade_pose){origin, vec_add(origin, check_vector(L, index + 1, "ray"))};
}

/* (weapon, origin, ray, later origin, later ray, seconds, layers, rewind or nil) gives a hit for each body
 * that the beam was on in the last so many seconds. Its `fraction` is the share of that time. */
static int sweep_beam(lua_State *L) {
    salvo_world *world = open_weapon_self(L)->handle.world;
    struct blade_sweep sweep = {.from = read_ray(L, 2), .ignore = handle_owner(L, 1)};
    sweep.to = read_ray(L, 4);
    sweep.duration = read_amount(L, 6, "seconds", 0, MAX_MAGNITUDE);
    sweep.mask = optional_mask(L, 7, "aimRaycastLayers");
    double rewind = lua_isnoneornil(L, 8) ? 0 : read_amount(L, 8, "rewind", 0, MAX_MAGNITUDE);
    if (!body_is_alive(world->sim, sweep.ignore)) sweep.ignore = 0;
    engine_charge(world->engine, L, COST_OF_QUERY);

    hit_list hits = {0};
    salvo_status status = world_sweep_beam(world->sim, &sweep, rewind, &hits);
    lua_pushcfunction(L, push_burns);
    lua_pushlightuserdata(L, world);
    lua_pushlightuserdata(L, &hits);
    int pushed = status == SALVO_OK ? lua_pcall(L, 2, 1, 0) : LUA_OK;
    array_free(&world->engine->def.allocator, &hits);
    if (pushed != LUA_OK) return lua_error(L);
    script_check(L, world->engine, status);
    return 1;
}

/* (handle) gives a list of the scripted objects whose owner it is. */
static int objects_owned_by(lua_State *L) {
    const struct handle *owner = handle_test(L, 1);
    if (!owner) script_type_error(L, 1, "the owner", "a target");
    salvo_world *world = owner->world;
    engine_charge(world->engine, L, world->objects.count);
    lua_settop(L, 1);
    lua_newtable(L);
    lua_Integer found = 0;
    for (size_t i = 0; i < world->objects.count; i++) {
        if (!world->objects.items[i]) continue;
        script_world_push_anchored(L, world, world->objects.items[i]->reference);
        if (handle_owner(L, 3) == owner->id) lua_rawseti(L, 2, ++found);
        lua_settop(L, 2);
    }
    return 1;
}

void push_sight(lua_State *L) {
    static const luaL_Reg functions[] = {{"announce", announce},
                                         {"direction", get_direction},
                                         {"eye", get_eye},
                                         {"look", look},
                                         {"muzzle", muzzle},
                                         {"objectsOwnedBy", objects_owned_by},
                                         {"scatter", scatter},
                                         {"setEye", set_eye},
                                         {"announceRay", announce_ray},
                                         {"sweepBeam", sweep_beam},
                                         {"turn", turn},
                                         {NULL, NULL}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
}
