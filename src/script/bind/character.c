#include "script/bind/character.h"

#include "script/bind/query.h"
#include "script/defs/shape_value.h"
#include "script/runtime/arguments.h"
#include "script/runtime/rotation.h"
#include "script/runtime/vector.h"
#include "script/world/handle_state.h"
#include "script/world/objects.h"
#include "sim/character.h"
#include "sim/store/stance.h"

static struct handle *character_self(lua_State *L) {
    struct handle *handle = handle_test(L, 1);
    if (!handle || (handle->class != &collider_class && handle->class != &target_class))
        class_refuse_self(L, "collider or target");
    return handle;
}

struct given_pose {
    struct pose pose;
    bool has_position, has_rotation;
};

static void read_given(const void *context, struct stance *stance) {
    const struct given_pose *given = context;
    for (size_t i = 0; i < stance->count; i++) {
        if (given[i].has_position) stance->parts[i].pose.position = given[i].pose.position;
        if (given[i].has_rotation) stance->parts[i].pose.rotation = given[i].pose.rotation;
    }
}

/* They are all read first, since reading may run a metamethod or raise. */
static struct given_pose *read_poses(lua_State *L, int list, size_t count) {
    static const char *const names[] = {"position", "rotation", NULL};
    struct given_pose *poses = lua_newuserdatauv(L, count * sizeof *poses, 0);
    int top = lua_gettop(L);
    for (size_t i = 0; i < count; i++, lua_settop(L, top)) {
        if (lua_geti(L, list, (lua_Integer)i + 1) != LUA_TTABLE)
            script_type_error(L, top + 1, lua_pushfstring(L, "part %d", (int)i + 1),
                              "{ position, rotation }");
        int first = push_options(L, top + 1, "a part's pose", names);
        poses[i] = (struct given_pose){
            {optional_vector(L, first, "position", vec_zero()), optional_rotation(L, first + 1, "rotation")},
            !lua_isnil(L, first),
            !lua_isnil(L, first + 1)};
    }
    return poses;
}

int body_pose_method(lua_State *L) {
    static const char *const names[] = {"teleport", NULL};
    struct handle *handle = character_self(L);
    salvo_engine *engine = handle->world->engine;
    lua_settop(L, 3);
    if (!lua_istable(L, 2)) script_type_error(L, 2, "the pose", "a list with a table for each part");
    bool teleports = optional_boolean(L, push_options(L, 3, "pose", names), "teleport");
    size_t count = lua_rawlen(L, 2);
    engine_charge(engine, L, COST_OF_QUERY + count);
    const struct given_pose *poses = read_poses(L, 2, count);
    if (handle_may_change(L, handle, "pose it"))
        script_check(L, engine,
                     body_pose_parts(handle->world->sim, handle->id, count, read_given, poses, teleports));
    return 0;
}

int body_revive_method(lua_State *L) {
    struct handle *handle = character_self(L);
    salvo_engine *engine = handle->world->engine;
    double health = optional_number(L, 2, "health", 0);
    if (!lua_isnoneornil(L, 2) && health <= 0) script_error(L, "health must be above 0, got %f", health);
    if (!handle->is_inert && !handle_is_alive(handle))
        script_error(
            L, "cannot revive it: it has been removed, as a dead target is without survivesDeath = true");
    if (!handle_may_change(L, handle, "revive it")) return 0;
    engine_charge(engine, L, COST_OF_QUERY);
    lua_State *previous = engine_switch_thread(engine, L);
    salvo_status status = objects_revive_owner(handle->world, handle->id, health);
    engine_switch_thread(engine, previous);
    script_check(L, engine, status);
    return 0;
}

int body_hitboxes_method(lua_State *L) {
    static const char *const names[] = {"at", NULL};
    struct handle *handle = character_self(L);
    salvo_world *world = handle->world;
    script_world_need_open(L, world);
    lua_settop(L, 2);
    struct when when = read_when(L, world, push_options(L, 2, "hitboxes", names));
    lua_newtable(L);
    /* One at a time, since a finalizer may run in between and ask for another body's. */
    for (uint32_t i = 0;; i++) {
        salvo_compound_part part;
        script_check(L, world->engine, body_hitbox(world->sim, handle->id, when_time(&when), i, &part));
        if (!part.shape) return return_when(L, &when);
        engine_charge(world->engine, L, COST_OF_QUERY);
        push_body_shape(L, part.shape);
        lua_createtable(L, 0, 4);
        lua_insert(L, -2);
        lua_setfield(L, -2, "shape");
        push_vector(L, part.position);
        lua_setfield(L, -2, "position");
        push_rotation(L, part.rotation);
        lua_setfield(L, -2, "rotation");
        lua_pushstring(L, part.name);
        lua_setfield(L, -2, "name");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}
