#include "script/bind/projectile.h"

#include "script/bind/body.h"
#include "script/bind/launch.h"
#include "script/bind/parts.h"
#include "script/bind/play.h"
#include "script/bind/random.h"
#include "script/bind/reflect.h"
#include "script/bind/timer.h"
#include "script/runtime/arguments.h"
#include "script/runtime/call.h"
#include "script/runtime/rotation.h"
#include "script/runtime/vector.h"
#include "script/sandbox/libraries.h"
#include "script/state/undo.h"
#include "script/world/handle_state.h"
#include "sim/body.h"
#include "sim/hit_list.h"
#include "sim/predict.h"
#include "sim/projectile.h"

enum {
    FIELD_POSITION,
    FIELD_VELOCITY,
    FIELD_FORWARD,
    FIELD_AGE,
    FIELD_ID,
    FIELD_ALIVE,
    FIELD_PREFAB,
    FIELD_WITH,
    FIELD_WORLD,
    FIELD_WEAPON,
    FIELD_DATA,
    FIELD_GENERATION,
    FIELD_PREDICTING,
    FIELD_ATTACHED_TO,
    FIELD_STEERING,
    FIELD_IS_TARGET,
    FIELD_LAYER,
    FIELD_HEALTH,
    FIELD_USER_ID,
    FIELD_STATE,
    FIELD_AIM,
    FIELD_AIM_POINT,
    FIELD_TIME_SCALE,
    FIELD_AIM_TARGET,
    FIELD_ROTATION,
    FIELD_OWNER,
    FIELD_TEAM,
    FIELD_RADIUS,
    FIELD_DAMAGE_SCALE,
    FIELD_LIFE_TIME
};

static vector position_of(const struct projectile_handle *p) {
    return p->handle.is_released ? p->last.position : projectile_position(p->handle.world->sim, p->handle.id);
}

static vector velocity_of(const struct projectile_handle *p) {
    return p->handle.is_released ? p->last.velocity : projectile_velocity(p->handle.world->sim, p->handle.id);
}

static vector forward_of(const struct projectile_handle *p) {
    if (p->handle.is_released) return quat_forward(p->last.rotation);
    return projectile_forward(p->handle.world->sim, p->handle.id);
}

static void push_prefab(lua_State *L, const struct projectile_handle *p) {
    const salvo_engine *engine = p->handle.world->engine;
    if (p->handle.compiled) {
        compiled_def_push_entry(L, p->handle.compiled, ENTRY_DEFINITION);
    } else if (p->last.prefab) {
        engine_push_core(engine, L, "find");
        lua_pushliteral(L, "projectile");
        lua_pushstring(L, engine->launchables.items[p->last.prefab - 1].name);
        lua_call(L, 2, 1);
    } else {
        lua_pushnil(L);
    }
}

static void push_added_components(lua_State *L, const struct handle *handle) {
    lua_pushnil(L);
    if (!handle->compiled) return;
    engine_push_core(handle->world->engine, L, "addedComponents");
    lua_pushinteger(L, handle->compiled->prefab.number);
    lua_call(L, 1, 1);
}

static void push_owner(lua_State *L, const struct handle *handle, salvo_id owner) {
    lua_getiuservalue(L, 1, HANDLE_OWNER);
    if (handle_id(lua_touserdata(L, -1)) != owner) handle_push(L, handle->world, owner);
}

static void get_from_info(lua_State *L, const struct handle *handle, int field) {
    static const char *const states[] = {"flying", "stopped", "attached", "rigidbody"};
    salvo_projectile_info info = projectile_handle_read(handle);
    lua_pushnil(L);
    switch (field) {
    case FIELD_USER_ID: lua_pushinteger(L, (lua_Integer)info.user_id); break;
    case FIELD_STATE: lua_pushstring(L, states[info.state]); break;
    case FIELD_AIM: push_aim(L, handle->world, &info); break;
    case FIELD_ROTATION: push_rotation(L, info.rotation); break;
    case FIELD_OWNER: push_owner(L, handle, info.owner); break;
    case FIELD_TEAM: push_team(L, handle->world, info.team); break;
    case FIELD_RADIUS: lua_pushnumber(L, info.collision_radius); break;
    case FIELD_DAMAGE_SCALE: lua_pushnumber(L, info.damage_scale); break;
    case FIELD_AIM_POINT:
        if (info.aim || info.has_aim_point) push_vector(L, info.aim_point);
        break;
    default:
        if (isinf(info.max_life_time))
            lua_pushboolean(L, false);
        else
            lua_pushnumber(L, info.max_life_time);
    }
}

static bool is_targetable(const struct handle *handle) {
    return handle->compiled && handle->compiled->prefab.target_shape;
}

static double health_of(const struct projectile_handle *p) {
    salvo_body_info info;
    if (p->handle.is_released) return p->health;
    bool has_health =
        is_targetable(&p->handle) && body_read(p->handle.world->sim, p->handle.id, &info) == SALVO_OK;
    return has_health ? info.health : INFINITY;
}

static const char *steering_name(const struct handle *handle) {
    unsigned steering =
        handle->is_released ? NO_STEERING : projectile_steering(handle->world->sim, handle->id);
    return steering == NO_STEERING ? NULL
                                   : handle->compiled->parts[handle->compiled->steering_parts[steering]].name;
}

static void get_field(lua_State *L, void *object, int field) {
    const struct projectile_handle *p = object;
    const struct handle *handle = object;
    const struct world *sim = handle->world->sim;
    switch (field) {
    case FIELD_POSITION: push_vector(L, position_of(p)); break;
    case FIELD_VELOCITY: push_vector(L, velocity_of(p)); break;
    case FIELD_FORWARD: push_vector(L, forward_of(p)); break;
    case FIELD_AGE:
        lua_pushnumber(L, handle->is_released ? p->last.age : projectile_age(sim, handle->id));
        break;
    case FIELD_ID: lua_pushinteger(L, (lua_Integer)handle->id); break;
    case FIELD_ALIVE: lua_pushboolean(L, handle_is_alive(handle)); break;
    case FIELD_PREFAB: push_prefab(L, p); break;
    case FIELD_WITH: push_added_components(L, handle); break;
    case FIELD_WORLD: lua_getiuservalue(L, 1, HANDLE_WORLD); break;
    case FIELD_WEAPON: lua_getiuservalue(L, 1, HANDLE_WEAPON); break;
    case FIELD_DATA: undoable_push_data(L, ((struct handle *)object)->world); break;
    case FIELD_GENERATION: lua_pushinteger(L, p->generation); break;
    case FIELD_PREDICTING: lua_pushboolean(L, handle->id && projectile_is_ghost(handle->id)); break;
    case FIELD_AIM_TARGET:
        handle_push(L, handle->world,
                    handle->is_released ? p->last.aim : projectile_aim_target(sim, handle->id));
        break;
    case FIELD_ATTACHED_TO:
        handle_push(L, handle->world, handle->is_released ? 0 : projectile_carrier(sim, handle->id));
        break;
    case FIELD_TIME_SCALE:
        lua_pushnumber(L, handle->is_released ? 1 : projectile_handle_read(handle).time_scale);
        break;
    case FIELD_STEERING: lua_pushstring(L, steering_name(handle)); break;
    case FIELD_IS_TARGET: lua_pushboolean(L, is_targetable(handle)); break;
    case FIELD_LAYER: lua_pushliteral(L, "projectiles"); break;
    case FIELD_HEALTH: push_health(L, health_of(p)); break;
    default: get_from_info(L, handle, field);
    }
}

static salvo_status assign(lua_State *L, struct handle *handle, int field) {
    struct world *sim = handle->world->sim;
    salvo_id id = handle->id;
    switch (field) {
    case FIELD_POSITION: return projectile_set_position(sim, id, check_vector(L, 3, "position"));
    case FIELD_VELOCITY: return projectile_set_velocity(sim, id, check_vector(L, 3, "velocity"));
    case FIELD_FORWARD: return projectile_set_forward(sim, id, check_vector(L, 3, "forward"));
    case FIELD_ROTATION: return projectile_set_rotation(sim, id, check_rotation(L, 3, "rotation"));
    case FIELD_TEAM: return projectile_set_team(sim, id, optional_team(L, handle->world, 3));
    case FIELD_RADIUS: return projectile_set_radius(sim, id, read_number(L, 3, "collisionRadius"));
    case FIELD_DAMAGE_SCALE: return projectile_set_damage_scale(sim, id, read_number(L, 3, "damageScale"));
    case FIELD_HEALTH: assign_health(L, handle); return SALVO_OK;
    case FIELD_OWNER:
        TRY(projectile_set_owner(sim, id, handle_id(optional_handle(L, handle->world, 3, "owner"))));
        lua_setiuservalue(L, 1, HANDLE_OWNER);
        return SALVO_OK;
    default: {
        bool is_endless = lua_isboolean(L, 3) && !lua_toboolean(L, 3);
        return projectile_set_life_time(sim, id, is_endless ? INFINITY : read_number(L, 3, "maxLifeTime"));
    }
    }
}

static void set_field(lua_State *L, void *object, int field) {
    struct handle *handle = object;
    if (field == FIELD_DATA)
        undoable_set_data(L, ((struct handle *)object)->world);
    else if (handle_may_assign(L, handle))
        script_check(L, handle->world->engine, assign(L, handle, field));
}

/* ---- Methods ---- */

static int push_numbers(lua_State *L, vector v) {
    lua_pushnumber(L, v.x);
    lua_pushnumber(L, v.y);
    lua_pushnumber(L, v.z);
    return 3;
}

static int get_position(lua_State *L) {
    return push_numbers(L, position_of(class_self(L, &projectile_class)));
}

static int get_velocity(lua_State *L) {
    return push_numbers(L, velocity_of(class_self(L, &projectile_class)));
}

static int explode(lua_State *L) {
    struct handle *p = class_self(L, &projectile_class);
    if (handle_may_end(L, p)) projectile_explode(p->world->sim, p->id);
    return 0;
}

static int destroy(lua_State *L) {
    struct handle *p = class_self(L, &projectile_class);
    if (handle_may_end(L, p)) projectile_destroy(p->world->sim, p->id);
    return 0;
}

/* NULL if the change should do nothing. */
static struct handle *changing_self(lua_State *L, const char *what) {
    struct handle *p = class_self(L, &projectile_class);
    return handle_may_change(L, p, what) ? p : NULL;
}

static int finish(lua_State *L, const struct handle *p, salvo_status status) {
    script_check(L, p->world->engine, status);
    return 0;
}

static int set_aim(lua_State *L) {
    struct handle *p = changing_self(L, "set its aim");
    if (!p) return 0;
    salvo_launch_def aim = {0};
    read_aim(L, p->world, 2, "aim", &aim);
    return finish(
        L, p, projectile_set_aim(p->world->sim, p->id, aim.aim, aim.has_aim_point ? &aim.aim_point : NULL));
}

static int set_steering(lua_State *L) {
    struct handle *p = changing_self(L, "set its steering");
    if (!p) return 0;
    lua_settop(L, 2);
    if (lua_isnil(L, 2)) return finish(L, p, projectile_set_steering(p->world->sim, p->id, NO_STEERING));
    int part = handle_find_part(L, p, 2);
    if (part == NO_PART)
        script_error(L, "projectile '%s' has no component '%s'; list it with activationDelay = false",
                     p->compiled->prefab.name, sandbox_to_string(L, 2, NULL));
    const struct part *found = &p->compiled->parts[part];
    if (found->steering == NO_STEERING)
        script_error(L, "%s is not a steering: it has no calculateVelocity", found->name);
    return finish(L, p, projectile_set_steering(p->world->sim, p->id, found->steering));
}

static int add_acceleration(lua_State *L) {
    struct handle *p = changing_self(L, "add an acceleration");
    return p ? finish(L, p,
                      projectile_add_acceleration(p->world->sim, p->id, check_vector(L, 2, "acceleration")))
             : 0;
}

static int attach(lua_State *L) {
    struct handle *p = changing_self(L, "attach it");
    if (!p) return 0;
    const struct handle *body = optional_handle(L, p->world, 2, "the body");
    if (!body) script_type_error(L, 2, "the body", "a collider or target");
    return finish(L, p, projectile_attach(p->world->sim, p->id, body->id));
}

static int detach(lua_State *L) {
    struct handle *p = changing_self(L, "detach it");
    return p ? finish(L, p, projectile_detach(p->world->sim, p->id)) : 0;
}

static int clear_hits(lua_State *L) {
    struct handle *p = changing_self(L, "clear its hits");
    return p ? finish(L, p, projectile_clear_hits(p->world->sim, p->id)) : 0;
}

static salvo_id read_target(lua_State *L, const struct handle *p) {
    const struct handle *target = optional_handle(L, p->world, 2, "the target");
    bool is_target =
        target && (target->class == &target_class ||
                   (target->class == &projectile_class && (!target->compiled || is_targetable(target))));
    if (!is_target) script_type_error(L, 2, "the target", "a target or a targetable projectile");
    return target->id;
}

static int mark_hit(lua_State *L) {
    struct handle *p = changing_self(L, "mark a hit");
    return p ? finish(L, p, projectile_mark_hit(p->world->sim, p->id, read_target(L, p))) : 0;
}

static int has_hit(lua_State *L) {
    const struct handle *p = class_self(L, &projectile_class);
    /* An aim may be at a collider, which is never hit once and for all, so any handle will do. */
    const struct handle *body = optional_handle(L, p->world, 2, "the target");
    if (!body) script_type_error(L, 2, "the target", "a target or a targetable projectile");
    lua_pushboolean(L, !p->is_released && projectile_has_hit(p->world->sim, p->id, body->id));
    return 1;
}

static int range_between(lua_State *L) {
    const struct handle *p = class_self(L, &projectile_class);
    vector from = check_vector(L, 2, "launchPoint"), to = check_vector(L, 3, "point");
    if (p->is_released)
        script_error(L,
                     "cannot measure its range: this projectile is no longer alive; check its `alive` first");
    lua_pushnumber(L, projectile_range(p->world->sim, p->id, from, to));
    return 1;
}

static int detach_child(lua_State *L) {
    struct handle *p = changing_self(L, "detach a child");
    if (!p) return 0;
    lua_settop(L, 3);
    int child = lua_gettop(L) + 1;
    if (!lua_istable(L, 2) || lua_getfield(L, 2, "child") != LUA_TTABLE)
        script_error(L, "detachChild takes the `self` of a component in one of the projectile's children");
    salvo_event event = {.type = SALVO_EVENT_DETACH};
    event.amount = lua_isnil(L, 3) ? 0 : read_amount(L, 3, "linger", 0, MAX_MAGNITUDE);
    lua_getfield(L, child, "offset");
    vector offset = optional_vector(L, -1, "offset", vec_zero());
    lua_getfield(L, child, "name");
    finish(L, p, catalog_keep_text(&p->world->engine->catalog, optional_text(L, -1, "name"), &event.name));
    salvo_projectile_info info = projectile_handle_read(p);
    event.position = vec_add(info.position, quat_rotate(info.rotation, vec(offset.x, offset.y, -offset.z)));
    event.vector = info.velocity;
    projectile_stamp_event(p, &event);
    lua_createtable(L, 0, 1);
    lua_getfield(L, child, "view");
    lua_setfield(L, -2, "view");
    script_world_emit(L, p->world, &event);
    return 0;
}

static const struct member members[] = {
    {"position", .field = FIELD_POSITION, .is_writable = true},
    {"velocity", .field = FIELD_VELOCITY, .is_writable = true},
    {"forward", .field = FIELD_FORWARD, .is_writable = true},
    {"age", .field = FIELD_AGE},
    {"getPosition", .method = get_position},
    {"getVelocity", .method = get_velocity},
    {"rotation", .field = FIELD_ROTATION, .is_writable = true},
    {"owner", .field = FIELD_OWNER, .is_writable = true},
    {"team", .field = FIELD_TEAM, .is_writable = true},
    {"collisionRadius", .field = FIELD_RADIUS, .is_writable = true},
    {"maxLifeTime", .field = FIELD_LIFE_TIME, .is_writable = true},
    {"damageScale", .field = FIELD_DAMAGE_SCALE, .is_writable = true},
    {"data", .field = FIELD_DATA, .is_writable = true},
    {"health", .field = FIELD_HEALTH, .is_writable = true},
    {"id", .field = FIELD_ID},
    {"userId", .field = FIELD_USER_ID},
    {"alive", .field = FIELD_ALIVE},
    {"prefab", .field = FIELD_PREFAB},
    {"definition", .field = FIELD_PREFAB},
    {"with", .field = FIELD_WITH},
    {"world", .field = FIELD_WORLD},
    {"weapon", .field = FIELD_WEAPON},
    {"state", .field = FIELD_STATE},
    {"aim", .field = FIELD_AIM},
    {"aimPoint", .field = FIELD_AIM_POINT},
    {"aimTarget", .field = FIELD_AIM_TARGET},
    {"generation", .field = FIELD_GENERATION},
    {"predicting", .field = FIELD_PREDICTING},
    {"attachedTo", .field = FIELD_ATTACHED_TO},
    {"timeScale", .field = FIELD_TIME_SCALE},
    {"steering", .field = FIELD_STEERING},
    {"center", .field = FIELD_POSITION},
    {"isTarget", .field = FIELD_IS_TARGET},
    {"seekable", .field = FIELD_IS_TARGET},
    {"layer", .field = FIELD_LAYER},
    {"explode", .method = explode},
    {"destroy", .method = destroy},
    {"setAim", .method = set_aim},
    {"setSteering", .method = set_steering},
    {"getComponent", .method = handle_get_component},
    {"sendMessage", .method = handle_send_message},
    {"launch", .method = projectile_launch_method},
    {"addAcceleration", .method = add_acceleration},
    {"attach", .method = attach},
    {"detach", .method = detach},
    {"detachChild", .method = detach_child},
    {"reflect", .method = projectile_reflect_method},
    {"clearHits", .method = clear_hits},
    {"markHit", .method = mark_hit},
    {"hasHit", .method = has_hit},
    {"rangeBetween", .method = range_between},
    {"random", .method = random_method},
    {"play", .method = play_method},
    {"after", .method = timer_after},
    {"every", .method = timer_every},
    {"watch", .method = timer_watch},
    {"damage", .method = body_damage_method},
    {"push", .method = body_push_method},
    {"closestPoint", .method = body_closest_point_method},
    {"thickness", .method = body_thickness_method},
    {0},
};

const struct binding projectile_binding = {&projectile_class, members, get_field, .set = set_field};
