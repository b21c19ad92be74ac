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

vector sight_turn(const struct object_handle *weapon, vector direction, double yaw, double pitch) {
    struct space space = space_of(weapon);
    if (space.is_side_on) {
        yaw += vec_dot(vec_cross(direction, space.pivot), space.up) < 0 ? -pitch : pitch;
        pitch = 0;
    }
    yaw *= RADIANS_PER_DEGREE;
    pitch *= RADIANS_PER_DEGREE;
    double level = elementary_cos(pitch);
    return relative_to(&space, direction,
                       vec(elementary_sin(yaw) * level, elementary_sin(pitch), elementary_cos(yaw) * level));
}

/* (weapon, direction, yaw, pitch) */
static int turn(lua_State *L) {
    const struct object_handle *weapon = open_weapon_self(L);
    vector direction = check_vector(L, 2, "direction");
    double yaw = read_number(L, 3, "yaw");
    push_vector(L, sight_turn(weapon, direction, yaw, read_number(L, 4, "pitch")));
    return 1;
}

static double draw_either_way(struct object_handle *weapon) {
    return 2 * random_unit(script_world_random(weapon->handle.world, &weapon->handle)) - 1;
}

vector sight_scatter(struct object_handle *weapon, vector direction, double spread) {
    struct space space = space_of(weapon);
    double right, up;
    do {
        right = draw_either_way(weapon);
        up = space.is_flat ? 0 : draw_either_way(weapon);
    } while (right * right + up * up > 1);
    return relative_to(&space, direction, vec(right * spread, up * spread, SPREAD_RANGE));
}

/* (weapon, direction, spread) */
static int scatter(lua_State *L) {
    struct object_handle *weapon = open_weapon_self(L);
    vector direction = check_vector(L, 2, "direction");
    push_vector(L, sight_scatter(weapon, direction, read_number(L, 3, "spread")));
    return 1;
}

/* ---- Rays, which pass through the owner ---- */

/* The weapon is the first argument. `at` is the index of a time or nil, or 0. */
static struct sight read_sight(lua_State *L, int at) {
    struct sight sight = {open_weapon_self(L), .has_at = at && !lua_isnoneornil(L, at)};
    sight.owner = handle_owner(L, 1);
    if (sight.has_at) sight.at = read_number(L, at, "at");
    return sight;
}

bool sight_cast(lua_State *L, const struct sight *sight, vector origin, vector translation, uint64_t mask,
                salvo_hit *hit) {
    salvo_world *world = sight->weapon->handle.world;
    salvo_sweep_def def = {.size = sizeof def,
                           .origin = origin,
                           .translation = translation,
                           .mask = mask,
                           .at = sight->at,
                           .has_at = sight->has_at};
    def.ignore = sight->owner && body_is_alive(world->sim, sight->owner) ? sight->owner : 0;
    engine_charge(world->engine, L, COST_OF_QUERY);
    bool found = false;
    script_check(L, world->engine, world_sweep(world->sim, &def, hit, &found));
    return found;
}

void sight_look(lua_State *L, const struct sight *sight, vector eye, double distance, uint64_t mask,
                struct view *view) {
    vector ray = vec_scale(sight->weapon->gaze, distance);
    view->found = sight_cast(L, sight, eye, ray, mask, &view->hit);
    view->sees = view->found && !view->hit.started_inside;
    view->point = view->sees ? view->hit.point : vec_add(eye, ray);
}

/* (weapon, distance, layers, eye or nil, time or nil) gives what is under the crosshair: a point, and perhaps
 * a target. */
static int look(lua_State *L) {
    struct sight sight = read_sight(L, 5);
    double distance = read_number(L, 2, "maxAimDistance");
    vector eye = optional_vector(L, 4, "eye", sight.weapon->eye);
    struct view view;
    sight_look(L, &sight, eye, distance, optional_mask(L, 3, "aimRaycastLayers"), &view);
    push_vector(L, view.point);
    handle_push_body(L, sight.weapon->handle.world, view.sees && view.hit.is_target ? view.hit.body : 0, true,
                     view.sees ? view.hit.user_id : 0);
    return 2;
}

struct muzzle sight_muzzle(lua_State *L, const struct sight *sight, vector eye, vector offset, vector point,
                           uint64_t mask) {
    vector gaze = sight->weapon->gaze;
    if (vec_is_zero(offset)) return (struct muzzle){eye, gaze, .is_blocked = false};
    struct space space = space_of(sight->weapon);
    vector barrel = relative_to(&space, gaze, offset), position = vec_add(eye, barrel);
    salvo_hit hit;
    bool is_in_the_way = sight_cast(L, sight, eye, barrel, mask, &hit);
    /* A shot never turns back to a point that the muzzle has passed. */
    vector to_point = vec_sub(point, position);
    bool is_past = vec_dot(to_point, gaze) <= LEAST_RANGE;
    return (struct muzzle){position, is_past ? gaze : unit(to_point), barrel, is_in_the_way || is_past};
}

/* (weapon, offset, aim point, layers, eye or nil, time or nil) gives a muzzle's position and direction, and
 * its barrel if it is blocked. */
static int muzzle(lua_State *L) {
    struct sight sight = read_sight(L, 6);
    vector offset = check_vector(L, 2, "offset"), point = check_vector(L, 3, "point");
    vector eye = optional_vector(L, 5, "eye", sight.weapon->eye);
    struct muzzle found =
        sight_muzzle(L, &sight, eye, offset, point, optional_mask(L, 4, "aimRaycastLayers"));
    push_vector(L, found.position);
    push_vector(L, found.direction);
    if (found.is_blocked) push_vector(L, found.barrel);
    return 2 + found.is_blocked;
}

void sight_announce(lua_State *L, const struct sight *sight, double mode, vector position, vector direction,
                    const vector *point) {
    const struct object_handle *weapon = sight->weapon;
    salvo_event event = {.type = SALVO_EVENT_FIRE,
                         .source = weapon->handle.id,
                         .body = sight->owner,
                         .body_user_id = weapon->user_id,
                         .name = weapon->handle.compiled->prefab.name,
                         .amount = mode,
                         .position = position,
                         .vector = direction,
                         .point = point ? *point : vec_zero(),
                         .payload = point ? PAYLOAD_OF_AIMED_SHOT : PAYLOAD_OF_SHOT};
    engine_charge(weapon->handle.world->engine, L, sizeof event / 8);
    world_emit(weapon->handle.world->sim, &event);
}

/* (weapon, mode number, position, direction, aim point or nil) */
static int announce(lua_State *L) {
    struct sight sight = read_sight(L, 0);
    double mode = read_number(L, 2, "mode");
    vector position = check_vector(L, 3, "position"), direction = check_vector(L, 4, "direction");
    vector point = optional_vector(L, 5, "point", vec_zero());
    if (handle_may_change(L, &sight.weapon->handle, "emit an event"))
        sight_announce(L, &sight, mode, position, direction, lua_isnoneornil(L, 5) ? NULL : &point);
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
