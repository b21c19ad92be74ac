#include "script/bind/zone.h"

#include "script/bind/parts.h"
#include "script/bind/random.h"
#include "script/bind/timer.h"
#include "script/defs/shape_value.h"
#include "script/runtime/arguments.h"
#include "script/runtime/rotation.h"
#include "script/runtime/vector.h"
#include "script/state/undo.h"
#include "script/world/handle_state.h"
#include "script/world/targets.h"
#include "script/world/zones.h"
#include "sim/body.h"
#include "sim/zone.h"

enum {
    FIELD_ID,
    FIELD_USER_ID,
    FIELD_ALIVE,
    FIELD_WORLD,
    FIELD_DATA,
    FIELD_DEFINITION,
    FIELD_TEAM,
    FIELD_POSITION,
    FIELD_ROTATION,
    FIELD_VELOCITY,
    FIELD_ATTACHED_TO,
    FIELD_ACCELERATION,
    FIELD_PULL,
    FIELD_TIME_SCALE
};

/* One that is gone does nothing, and rides on nothing. */
static struct zone read_zone(const struct handle *handle) {
    const struct zone *zone = handle->is_released ? NULL : zone_read(handle->world->sim, handle->id);
    return zone ? *zone : (struct zone){.effects.time_scale = 1};
}

static void get_field(lua_State *L, void *object, int field) {
    const struct handle *handle = object;
    salvo_body_info info = ((const struct body_handle *)object)->last;
    if (!handle->is_released) body_read(handle->world->sim, handle->id, &info);
    switch (field) {
    case FIELD_ID: lua_pushinteger(L, (lua_Integer)handle->id); break;
    case FIELD_USER_ID: lua_pushinteger(L, (lua_Integer)info.user_id); break;
    case FIELD_ALIVE: lua_pushboolean(L, handle_is_alive(handle)); break;
    case FIELD_WORLD: lua_getiuservalue(L, 1, HANDLE_WORLD); break;
    case FIELD_DATA: undoable_push_data(L, handle->world); break;
    case FIELD_DEFINITION:
        if (handle->compiled)
            compiled_def_push_entry(L, handle->compiled, ENTRY_DEFINITION);
        else
            lua_pushnil(L);
        break;
    case FIELD_TEAM: push_team(L, handle->world, info.team); break;
    case FIELD_POSITION: push_vector(L, info.position); break;
    case FIELD_ROTATION: push_rotation(L, info.rotation); break;
    case FIELD_VELOCITY: push_vector(L, info.velocity); break;
    case FIELD_ATTACHED_TO:
        if (!handle_push_if_alive(L, handle->world, read_zone(handle).carrier)) lua_pushnil(L);
        break;
    case FIELD_ACCELERATION: push_vector(L, read_zone(handle).effects.acceleration); break;
    case FIELD_PULL: lua_pushnumber(L, read_zone(handle).effects.pull); break;
    default: lua_pushnumber(L, read_zone(handle).effects.time_scale);
    }
}

static salvo_status assign(lua_State *L, const struct handle *handle, int field) {
    struct world *sim = handle->world->sim;
    struct zone zone = read_zone(handle);
    vector position;
    quaternion rotation;
    switch (field) {
    case FIELD_POSITION:
        position = check_vector(L, 3, "position");
        return body_teleport(sim, handle->id, &position, NULL);
    case FIELD_ROTATION:
        rotation = check_rotation(L, 3, "rotation");
        return body_teleport(sim, handle->id, NULL, &rotation);
    case FIELD_VELOCITY: return body_set_velocity(sim, handle->id, check_vector(L, 3, "velocity"));
    case FIELD_ACCELERATION:
        zone.effects.acceleration = check_vector(L, 3, "acceleration");
        return zone_set_effects(sim, handle->id, zone.effects, zone.own_effects | ZONE_ACCELERATION);
    case FIELD_PULL:
        zone.effects.pull = read_number(L, 3, "pull");
        return zone_set_effects(sim, handle->id, zone.effects, zone.own_effects | ZONE_PULL);
    default:
        zone.effects.time_scale = read_number(L, 3, "timeScale");
        return zone_set_effects(sim, handle->id, zone.effects, zone.own_effects | ZONE_TIME_SCALE);
    }
}

static void set_field(lua_State *L, void *object, int field) {
    const struct handle *handle = object;
    if (field == FIELD_DATA)
        undoable_set_data(L, handle->world);
    else if (handle_may_assign(L, handle))
        script_check(L, handle->world->engine, assign(L, handle, field));
}

static int remove_zone(lua_State *L) {
    const struct handle *handle = class_self(L, &zone_class);
    if (!handle_may_end(L, handle)) return 0;
    lua_State *previous = engine_switch_thread(handle->world->engine, L);
    body_remove(handle->world->sim, handle->id);
    engine_switch_thread(handle->world->engine, previous);
    return 0;
}

static int move_to(lua_State *L) {
    const struct handle *handle = class_self(L, &zone_class);
    vector position = check_vector(L, 2, "position");
    quaternion rotation = optional_rotation(L, 3, "rotation");
    if (!handle_may_change(L, handle, "move it")) return 0;
    script_check(
        L, handle->world->engine,
        body_move_to(handle->world->sim, handle->id, &position, lua_isnoneornil(L, 3) ? NULL : &rotation));
    return 0;
}

static int return_found(lua_State *L, salvo_world *world, salvo_status status) {
    script_check(L, world->engine, status);
    engine_charge(world->engine, L, COST_OF_QUERY + world->found.count);
    lua_createtable(L, (int)world->found.count, 0);
    for (size_t i = 0; i < world->found.count; i++) {
        handle_push(L, world, world->found.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int list_inside(lua_State *L, salvo_status (*list)(struct world *world, salvo_id zone, id_list *ids)) {
    const struct handle *handle = class_self(L, &zone_class);
    if (!handle_is_alive(handle)) {
        lua_newtable(L);
        return 1;
    }
    handle->world->found.count = 0;
    return return_found(L, handle->world, list(handle->world->sim, handle->id, &handle->world->found));
}

static int list_targets(lua_State *L) {
    return list_inside(L, zone_targets);
}

static int list_projectiles(lua_State *L) {
    return list_inside(L, zone_projectiles);
}

int world_list_zones(lua_State *L) {
    salvo_world *world = open_world_self(L);
    world->found.count = 0;
    return return_found(L, world, zone_list(world->sim, &world->found));
}

static const struct member members[] = {{"id", .field = FIELD_ID},
                                        {"userId", .field = FIELD_USER_ID},
                                        {"alive", .field = FIELD_ALIVE},
                                        {"world", .field = FIELD_WORLD},
                                        {"data", .field = FIELD_DATA, .is_writable = true},
                                        {"definition", .field = FIELD_DEFINITION},
                                        {"team", .field = FIELD_TEAM},
                                        {"position", .field = FIELD_POSITION, .is_writable = true},
                                        {"rotation", .field = FIELD_ROTATION, .is_writable = true},
                                        {"velocity", .field = FIELD_VELOCITY, .is_writable = true},
                                        {"attachedTo", .field = FIELD_ATTACHED_TO},
                                        {"acceleration", .field = FIELD_ACCELERATION, .is_writable = true},
                                        {"pull", .field = FIELD_PULL, .is_writable = true},
                                        {"timeScale", .field = FIELD_TIME_SCALE, .is_writable = true},
                                        {"targets", .method = list_targets},
                                        {"projectiles", .method = list_projectiles},
                                        {"moveTo", .method = move_to},
                                        {"remove", .method = remove_zone},
                                        {"getComponent", .method = handle_get_component},
                                        {"sendMessage", .method = handle_send_message},
                                        {"after", .method = timer_after},
                                        {"every", .method = timer_every},
                                        {"random", .method = random_method},
                                        {0}};

const struct binding zone_binding = {&zone_class, members, get_field, .set = set_field};

enum {
    OPTION_ACCELERATION, /* The first six are in the order of enum zone_value. */
    OPTION_PULL,
    OPTION_TIME_SCALE,
    OPTION_MAX_LIFE_TIME,
    OPTION_AFFECTS,
    OPTION_MASK,
    OPTION_SHAPE,
    OPTION_POSITION,
    OPTION_ROTATION,
    OPTION_VELOCITY,
    OPTION_ATTACHED_TO,
    OPTION_TEAM,
    OPTION_USER_ID,
    OPTION_DATA,
    OPTION_ON_ENTER,
    OPTION_ON_LEAVE
};

static double read_life_time(lua_State *L, int index) {
    if (lua_isboolean(L, index) && !lua_toboolean(L, index)) return INFINITY;
    double seconds = optional_number(L, index, "maxLifeTime", INFINITY);
    if (seconds <= 0) script_error(L, "maxLifeTime must be above 0, got %f", seconds);
    return seconds;
}

static salvo_zone_def read_options(lua_State *L, salvo_world *world, int first) {
    salvo_zone_def def = {.size = sizeof def, .time_scale = 1};
    def.acceleration = optional_vector(L, first + OPTION_ACCELERATION, "acceleration", vec_zero());
    def.pull = optional_number(L, first + OPTION_PULL, "pull", 0);
    if (!lua_isnil(L, first + OPTION_TIME_SCALE))
        def.time_scale = read_amount(L, first + OPTION_TIME_SCALE, "timeScale", SLOWEST_TIME, FASTEST_TIME);
    def.max_life_time = read_life_time(L, first + OPTION_MAX_LIFE_TIME);
    if (!lua_isnil(L, first + OPTION_AFFECTS))
        def.affects =
            (salvo_zone_affects)read_choice(L, first + OPTION_AFFECTS, "affects", zone_affects_names);
    def.mask = optional_mask(L, first + OPTION_MASK, "mask");
    if (!lua_isnil(L, first + OPTION_SHAPE)) def.shape = read_shape(L, first + OPTION_SHAPE, "shape");
    def.position = optional_vector(L, first + OPTION_POSITION, "position", vec_zero());
    def.rotation = optional_rotation(L, first + OPTION_ROTATION, "rotation");
    def.velocity = optional_vector(L, first + OPTION_VELOCITY, "velocity", vec_zero());
    const struct handle *carrier = optional_handle(L, world, first + OPTION_ATTACHED_TO, "attachedTo");
    if (carrier && carrier->class == &object_class)
        script_type_error(L, first + OPTION_ATTACHED_TO, "attachedTo",
                          "a projectile, a target or a collider");
    def.carrier = handle_id(carrier);
    def.team = optional_team(L, world, first + OPTION_TEAM);
    def.user_id = optional_user_id(L, first + OPTION_USER_ID);
    return def;
}

/* Pushes a table of onEnter and onLeave by name, or nil if neither is given. */
static message_set push_callbacks(lua_State *L, int first) {
    static const enum message messages[] = {MESSAGE_ENTER, MESSAGE_LEAVE};
    message_set given = 0;
    lua_newtable(L);
    for (int i = 0; i < 2; i++) {
        if (!optional_of_type(L, first + OPTION_ON_ENTER + i, message_names[messages[i]], LUA_TFUNCTION))
            continue;
        lua_pushvalue(L, first + OPTION_ON_ENTER + i);
        lua_setfield(L, -2, message_names[messages[i]]);
        given |= message_bit(messages[i]);
    }
    if (given) return given;
    lua_pop(L, 1);
    lua_pushnil(L);
    return 0;
}

int world_add_zone(lua_State *L) {
    static const char *const names[] = {"acceleration", "pull",  "timeScale", "maxLifeTime", "affects",
                                        "mask",         "shape", "position",  "rotation",    "velocity",
                                        "attachedTo",   "team",  "userId",    "data",        "onEnter",
                                        "onLeave",      NULL};
    salvo_world *world = changeable_world_self(L);
    lua_settop(L, 3);
    bool has_definition = !lua_isnil(L, 3) || lua_type(L, 2) == LUA_TSTRING || lua_getmetatable(L, 2);
    lua_settop(L, 3);
    struct compiled_def *compiled = has_definition ? zone_definition_find(L, world->engine, 2) : NULL;
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    int first = push_options(L, has_definition ? 3 : 2, "addZone", names);
    salvo_zone_def def = read_options(L, world, first);
    unsigned given = 0;
    for (int option = OPTION_ACCELERATION; option <= OPTION_MASK; option++)
        given |= (unsigned)!lua_isnil(L, first + option) << option;
    message_set callbacks = push_callbacks(L, first);
    int functions = lua_gettop(L);
    engine_charge(world->engine, L, COST_OF_OBJECT);

    script_check(L, world->engine, zone_handle_add(L, world, def, given, compiled));
    ((struct body_handle *)lua_touserdata(L, -1))->callbacks = callbacks;
    handle_keep(L, HANDLE_DATA, first + OPTION_DATA);
    handle_keep(L, HANDLE_CALLBACKS, functions);
    body_handle_start(L);
    return 1;
}
