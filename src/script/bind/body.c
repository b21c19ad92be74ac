#include "script/bind/body.h"

#include "script/bind/character.h"
#include "script/bind/parts.h"
#include "script/bind/play.h"
#include "script/bind/random.h"
#include "script/bind/status.h"
#include "script/bind/timer.h"
#include "script/defs/shape_value.h"
#include "script/runtime/arguments.h"
#include "script/runtime/rotation.h"
#include "script/runtime/vector.h"
#include "script/state/undo.h"
#include "script/world/blows.h"
#include "script/world/handle_state.h"
#include "script/world/objects.h"
#include "script/world/targets.h"
#include "sim/body.h"
#include "sim/character.h"
#include "sim/query.h"
#include "sim/store/check.h"

enum {
    BODY_ID,
    BODY_USER_ID,
    BODY_ALIVE,
    BODY_WORLD,
    BODY_POSITION,
    BODY_ROTATION,
    BODY_VELOCITY,
    BODY_LAYER,
    BODY_IS_TARGET,
    BODY_DATA,
    BODY_DEFINITION,
    BODY_CENTER,
    BODY_HEALTH,
    BODY_MULTIPLIERS,
    BODY_SHAPE,
    BODY_ENABLED,
    BODY_SEEKABLE,
    BODY_GIVES_COVER,
    BODY_TEAM
};

static salvo_body_info read_body(const struct handle *handle) {
    salvo_body_info info = {0};
    if (id_kind(handle->id) != ID_PROJECTILE) info = ((const struct body_handle *)handle)->last;
    if (!handle->is_released) body_read(handle->world->sim, handle->id, &info);
    return info;
}

void push_health(lua_State *L, double health) {
    if (isinf(health))
        lua_pushnil(L);
    else
        lua_pushnumber(L, health);
}

static void get_field(lua_State *L, void *object, int field) {
    const struct body_handle *body = object;
    const struct handle *handle = object;
    switch (field) {
    case BODY_ID: lua_pushinteger(L, (lua_Integer)handle->id); break;
    case BODY_USER_ID: lua_pushinteger(L, (lua_Integer)body->last.user_id); break;
    case BODY_ALIVE:
        lua_pushboolean(L, handle_is_alive(handle) && !target_is_dead(handle->world->sim, handle->id));
        break;
    case BODY_WORLD: lua_getiuservalue(L, 1, HANDLE_WORLD); break;
    case BODY_POSITION: push_vector(L, read_body(handle).position); break;
    case BODY_ROTATION: push_rotation(L, read_body(handle).rotation); break;
    case BODY_VELOCITY: push_vector(L, read_body(handle).velocity); break;
    case BODY_LAYER: lua_pushstring(L, body->layer); break;
    case BODY_IS_TARGET: lua_pushboolean(L, handle->class == &target_class); break;
    case BODY_DATA: undoable_push_data(L, ((struct handle *)object)->world); break;
    case BODY_DEFINITION:
        if (handle->compiled)
            compiled_def_push_entry(L, handle->compiled, ENTRY_DEFINITION);
        else
            lua_pushnil(L);
        break;
    case BODY_CENTER: push_vector(L, read_body(handle).center); break;
    case BODY_HEALTH:
        push_health(L, handle->class == &target_class ? read_body(handle).health : INFINITY);
        break;
    case BODY_SHAPE: push_body_shape(L, handle->is_released ? NULL : read_body(handle).shape); break;
    case BODY_ENABLED: lua_pushboolean(L, handle_is_alive(handle) && !read_body(handle).is_disabled); break;
    case BODY_SEEKABLE:
        lua_pushboolean(L, !handle->is_released && body_is_seekable(handle->world->sim, handle->id));
        break;
    case BODY_GIVES_COVER:
        lua_pushboolean(L, !handle->is_released && body_gives_cover(handle->world->sim, handle->id));
        break;
    case BODY_MULTIPLIERS: target_push_multipliers(L, handle); break;
    default: push_team(L, handle->world, read_body(handle).team);
    }
}

void assign_health(lua_State *L, struct handle *target) {
    double health = optional_number(L, 3, "health", INFINITY);
    script_check(L, target->world->engine, target_set_health(target->world->sim, target->id, health));
}

static void set_field(lua_State *L, void *object, int field) {
    struct handle *handle = object;
    if (field == BODY_DATA) {
        undoable_set_data(L, ((struct handle *)object)->world);
        return;
    }
    if (!handle_may_assign(L, handle)) return;
    struct world *sim = handle->world->sim;
    salvo_status status = SALVO_OK;
    if (field == BODY_POSITION) {
        vector position = check_vector(L, 3, "position");
        status = body_teleport(sim, handle->id, &position, NULL);
    } else if (field == BODY_ROTATION) {
        quaternion rotation = check_rotation(L, 3, "rotation");
        status = body_teleport(sim, handle->id, NULL, &rotation);
    } else if (field == BODY_VELOCITY) {
        status = body_set_velocity(sim, handle->id, check_vector(L, 3, "velocity"));
    } else if (field == BODY_SHAPE) {
        status = body_set_shape(sim, handle->id, lua_isnil(L, 3) ? NULL : read_shape(L, 3, "shape"));
    } else if (field == BODY_ENABLED) {
        if (!lua_isboolean(L, 3)) script_type_error(L, 3, "enabled", "true or false");
        status = body_set_enabled(sim, handle->id, lua_toboolean(L, 3));
    } else if (field == BODY_SEEKABLE) {
        status = target_set_seekable(sim, handle->id, optional_boolean(L, 3, "seekable"));
    } else if (field == BODY_GIVES_COVER) {
        status = body_set_gives_cover(sim, handle->id, optional_boolean(L, 3, "givesCover"));
    } else if (field == BODY_MULTIPLIERS) {
        status = target_assign_multipliers(L, handle, 3);
    } else if (field == BODY_TEAM) {
        status = target_set_team(sim, handle->id, optional_team(L, handle->world, 3));
    } else {
        assign_health(L, handle);
    }
    script_check(L, handle->world->engine, status);
}

/* `takes_projectile` is for the methods that also work on a targetable projectile: all but moveTo and remove.
 */
static struct handle *body_self(lua_State *L, bool takes_projectile) {
    struct handle *handle = handle_test(L, 1);
    if (!handle || handle->class == &object_class || handle->class == &zone_class ||
        (handle->class == &projectile_class && !takes_projectile))
        class_refuse_self(L, "collider or target");
    if (handle->class == &projectile_class && handle->compiled && !handle->compiled->prefab.target_shape)
        script_error(L, "projectile '%s' is not targetable", handle->compiled->prefab.name);
    return handle;
}

/* A targetable projectile that has been shot down loses its body at once, but lives until it explodes. */
static bool has_live_body(const struct handle *handle) {
    return handle_is_alive(handle) && body_is_alive(handle->world->sim, handle->id);
}

static int remove_body(lua_State *L) {
    struct handle *handle = body_self(L, false);
    if (!handle_may_end(L, handle)) return 0;
    salvo_world *world = handle->world;
    lua_State *previous = engine_switch_thread(world->engine, L);
    objects_remove_owner(world, handle->id);
    engine_switch_thread(world->engine, previous);
    return 0;
}

static int move_to(lua_State *L) {
    struct handle *handle = body_self(L, false);
    vector position = check_vector(L, 2, "position");
    quaternion rotation = optional_rotation(L, 3, "rotation");
    if (!handle_may_change(L, handle, "move it")) return 0;
    script_check(
        L, handle->world->engine,
        body_move_to(handle->world->sim, handle->id, &position, lua_isnoneornil(L, 3) ? NULL : &rotation));
    return 0;
}

int body_closest_point_method(lua_State *L) {
    struct handle *handle = body_self(L, true);
    vector point = check_vector(L, 2, "point"), closest = read_body(handle).center;
    engine_charge(handle->world->engine, L, COST_OF_SHAPE_QUERY);
    if (has_live_body(handle))
        script_check(L, handle->world->engine,
                     body_closest_point(handle->world->sim, handle->id, point, &closest));
    push_vector(L, closest);
    return 1;
}

int body_thickness_method(lua_State *L) {
    struct handle *handle = body_self(L, true);
    vector point = check_vector(L, 2, "point"), direction = check_vector(L, 3, "direction");
    double limit = optional_number(L, 4, "limit", MAX_MAGNITUDE), thickness = 0;
    engine_charge(handle->world->engine, L, COST_OF_SHAPE_QUERY);
    if (has_live_body(handle))
        script_check(L, handle->world->engine,
                     body_thickness(handle->world->sim, handle->id, point, direction, limit, &thickness));
    lua_pushnumber(L, thickness);
    return 1;
}

static struct handle *optional_projectile(lua_State *L, const salvo_world *world, int index) {
    struct handle *projectile = optional_handle(L, world, index, "projectile");
    if (projectile && projectile->class != &projectile_class)
        script_type_error(L, index, "projectile", "a projectile");
    return projectile;
}

void emit_push(lua_State *L, salvo_world *world, salvo_event event) {
    static const char *const names[] = {"point", "projectile", NULL};
    lua_settop(L, 3);
    event.type = SALVO_EVENT_IMPULSE;
    event.vector = check_vector(L, 2, "impulse");
    int first = push_options(L, 3, "push", names);
    event.position = optional_vector(L, first, "point", event.position);
    const struct handle *projectile = optional_projectile(L, world, first + 1);
    if (projectile) projectile_stamp_event(projectile, &event);
    script_world_need_changeable(L, world);
    script_check(L, world->engine, check_coordinates(&world->engine->catalog.error, "impulse", event.vector));
    engine_charge(world->engine, L, COST_OF_QUERY);
    world_emit(world->sim, &event);
}

int body_push_method(lua_State *L) {
    struct handle *handle = body_self(L, true);
    if (!handle_may_end(L, handle)) return 0;
    salvo_body_info info = read_body(handle);
    emit_push(L, handle->world,
              (salvo_event){.body = handle->id,
                            .body_user_id = info.user_id,
                            .body_is_target = info.is_target,
                            .position = info.center});
    return 0;
}

int body_damage_method(lua_State *L) {
    static const char *const names[] = {"impulse", "point",  "part",        "kind", "projectile",
                                        "source",  "weapon", "damageScale", NULL};
    struct handle *handle = body_self(L, true);
    salvo_world *world = handle->world;
    if (handle->class == &collider_class)
        script_error(L, "a collider cannot be damaged; check `isTarget` first");
    salvo_damage_def def = {.size = sizeof def, .amount = read_number(L, 2, "amount")};
    lua_settop(L, 3);
    int first = push_options(L, 3, "damage", names);
    def.impulse = optional_vector(L, first, "impulse", vec_zero());
    def.has_point = !lua_isnil(L, first + 1);
    def.point = optional_vector(L, first + 1, "point", vec_zero());
    def.part = optional_text(L, first + 2, "part");
    def.kind = optional_text(L, first + 3, "kind");
    def.projectile = handle_id(optional_projectile(L, world, first + 4));
    def.source = handle_id(optional_handle(L, world, first + 5, "source"));
    blows_read_credit(L, world, first + 4, first + 6, first + 7, &def);
    double dealt = 0;
    if (handle_may_end(L, handle) && has_live_body(handle) && !target_is_dead(world->sim, handle->id)) {
        engine_charge(world->engine, L, COST_OF_QUERY);
        lua_State *previous = engine_switch_thread(world->engine, L);
        salvo_status status = damage_deal(world->sim, handle->id, &def, &dealt);
        engine_switch_thread(world->engine, previous);
        script_check(L, world->engine, status);
    }
    lua_pushnumber(L, dealt);
    return 1;
}

/* A collider reads as a target with no health and no team, so that a script need not tell them apart. */
#define BODY_MEMBERS(is_target)                                                                              \
    (const struct member[]) {                                                                                \
        {"id", .field = BODY_ID}, {"userId", .field = BODY_USER_ID}, {"alive", .field = BODY_ALIVE},         \
            {"world", .field = BODY_WORLD}, {"layer", .field = BODY_LAYER},                                  \
            {"isTarget", .field = BODY_IS_TARGET}, {"center", .field = BODY_CENTER},                         \
            {"position", .field = BODY_POSITION, .is_writable = true},                                       \
            {"rotation", .field = BODY_ROTATION, .is_writable = true},                                       \
            {"velocity", .field = BODY_VELOCITY, .is_writable = true},                                       \
            {"data", .field = BODY_DATA, .is_writable = true},                                               \
            {"health", .field = BODY_HEALTH, .is_writable = is_target},                                      \
            {"team", .field = BODY_TEAM, .is_writable = is_target},                                          \
            {"seekable", .field = BODY_SEEKABLE, .is_writable = is_target},                                  \
            {"givesCover", .field = BODY_GIVES_COVER, .is_writable = true},                                  \
            {"apply", .method = target_apply_method}, {"stacks", .method = target_stacks_method},            \
            {"clearStatus", .method = target_clear_status_method},                                           \
            {"damageMultipliers", .field = BODY_MULTIPLIERS, .is_writable = is_target},                      \
            {"shape", .field = BODY_SHAPE, .is_writable = true},                                             \
            {"enabled", .field = BODY_ENABLED, .is_writable = true}, {"pose", .method = body_pose_method},   \
            {"hitboxes", .method = body_hitboxes_method}, {"revive", .method = body_revive_method},          \
            {"definition", .field = BODY_DEFINITION}, {"getComponent", .method = handle_get_component},      \
            {"sendMessage", .method = handle_send_message}, {"remove", .method = remove_body},               \
            {"moveTo", .method = move_to}, {"damage", .method = body_damage_method},                         \
            {"push", .method = body_push_method}, {"closestPoint", .method = body_closest_point_method},     \
            {"thickness", .method = body_thickness_method}, {"after", .method = timer_after},                \
            {"every", .method = timer_every}, {"random", .method = random_method},                           \
            {"play", .method = play_method}, {                                                               \
            0                                                                                                \
        }                                                                                                    \
    }

const struct binding collider_binding = {&collider_class, BODY_MEMBERS(false), get_field, .set = set_field};
const struct binding target_binding = {&target_class, BODY_MEMBERS(true), get_field, .set = set_field};

enum {
    OPTION_SHAPE,
    OPTION_POSITION,
    OPTION_ROTATION,
    OPTION_VELOCITY,
    OPTION_LAYER,
    OPTION_MATERIAL,
    OPTION_USER_ID,
    OPTION_DATA,
    OPTION_ENABLED,
    OPTION_GIVES_COVER,
    OPTION_CENTER,
    OPTION_TEAM,
    OPTION_HEALTH,
    OPTION_RAGDOLL,
    OPTION_SURVIVES_DEATH,
    OPTION_SEEKABLE,
    OPTION_MULTIPLIERS,
    OPTION_ON_BEFORE_DAMAGE,
    OPTION_ON_DAMAGE,
    OPTION_ON_DEATH
};

static void read_target_options(lua_State *L, salvo_world *world, int first, salvo_body_def *def) {
    def->has_center = !lua_isnil(L, first + OPTION_CENTER);
    def->center = optional_vector(L, first + OPTION_CENTER, "center", vec_zero());
    def->team = optional_team(L, world, first + OPTION_TEAM);
    def->ragdoll = optional_text(L, first + OPTION_RAGDOLL, "ragdoll");
    double health = optional_number(L, first + OPTION_HEALTH, "health", INFINITY);
    if (health <= 0) script_error(L, "health must be above 0, got %f", health);
    def->health = lua_isnil(L, first + OPTION_HEALTH) ? 0 : health;
}

/* Takes the definition out of the arguments of addTarget, if they start with one. */
static struct compiled_def *take_definition(lua_State *L, salvo_engine *engine) {
    lua_settop(L, 3);
    bool may_be_one = lua_type(L, 2) == LUA_TSTRING || (lua_istable(L, 2) && lua_getmetatable(L, 2));
    struct compiled_def *compiled =
        may_be_one ? target_definition_find(L, engine, 2, !lua_isnil(L, 3)) : NULL;
    if (compiled) lua_remove(L, 2);
    return compiled;
}

static int add_body(lua_State *L, const char *what, bool is_target, bool needs_shape,
                    const char *const *names) {
    salvo_world *world = changeable_world_self(L);
    struct compiled_def *compiled = is_target ? take_definition(L, world->engine) : NULL;
    lua_settop(L, 2);
    int first = push_options(L, 2, what, names);
    lua_settop(L, first + OPTION_ON_DEATH);
    salvo_body_def def = {.size = sizeof def};
    if (needs_shape || !lua_isnil(L, first + OPTION_SHAPE))
        def.shape = read_shape(L, first + OPTION_SHAPE, "shape");
    def.position = optional_vector(L, first + OPTION_POSITION, "position", vec_zero());
    def.rotation = optional_rotation(L, first + OPTION_ROTATION, "rotation");
    def.velocity = optional_vector(L, first + OPTION_VELOCITY, "velocity", vec_zero());
    def.layer = optional_text(L, first + OPTION_LAYER, "layer");
    def.material = optional_text(L, first + OPTION_MATERIAL, "material");
    def.user_id = optional_user_id(L, first + OPTION_USER_ID);
    if (is_target) read_target_options(L, world, first, &def);
    if (compiled) target_definition_fill(L, world, compiled, &def);
    def.is_disabled =
        !lua_isnil(L, first + OPTION_ENABLED) && !optional_boolean(L, first + OPTION_ENABLED, "enabled");
    if (!lua_isnil(L, first + OPTION_SURVIVES_DEATH))
        def.survives_death = optional_boolean(L, first + OPTION_SURVIVES_DEATH, "survivesDeath");
    if (!lua_isnil(L, first + OPTION_GIVES_COVER))
        def.gives_no_cover = !optional_boolean(L, first + OPTION_GIVES_COVER, "givesCover");
    if (!lua_isnil(L, first + OPTION_SEEKABLE))
        def.is_unseekable = !optional_boolean(L, first + OPTION_SEEKABLE, "seekable");
    engine_charge(world->engine, L, COST_OF_OBJECT);

    message_set callbacks = blows_gather_callbacks(L, first + OPTION_ON_BEFORE_DAMAGE);
    script_check(L, world->engine,
                 body_handle_add_with(L, world, &def, is_target, compiled, first + OPTION_MULTIPLIERS));
    ((struct body_handle *)lua_touserdata(L, -1))->callbacks = callbacks;
    handle_keep(L, HANDLE_DATA, first + OPTION_DATA);
    handle_keep(L, HANDLE_CALLBACKS, first + OPTION_ON_BEFORE_DAMAGE);
    body_handle_start(L);
    return 1;
}

#define COLLIDER_OPTIONS                                                                                     \
    "shape", "position", "rotation", "velocity", "layer", "material", "userId", "data", "enabled",           \
        "givesCover"

int world_add_collider(lua_State *L) {
    static const char *const names[] = {COLLIDER_OPTIONS, NULL};
    return add_body(L, "addCollider", false, true, names);
}

int world_add_anchor(lua_State *L) {
    static const char *const names[] = {COLLIDER_OPTIONS, NULL};
    if (lua_istable(L, 2) && lua_getfield(L, 2, "shape") != LUA_TNIL)
        script_error(L, "an anchor has no shape; add a collider instead");
    return add_body(L, "addAnchor", false, false, names);
}

int world_add_target(lua_State *L) {
    static const char *const names[] = {COLLIDER_OPTIONS, "center",        "team",     "health",
                                        "ragdoll",        "survivesDeath", "seekable", "damageMultipliers",
                                        "onBeforeDamage", "onDamage",      "onDeath",  NULL};
    return add_body(L, "addTarget", true, false, names);
}
