#include "script/bind/object.h"

#include "base/random.h"
#include "script/bind/parts.h"
#include "script/bind/random.h"
#include "script/bind/timer.h"
#include "script/runtime/arguments.h"
#include "script/state/undo.h"
#include "script/world/handle_state.h"
#include "script/world/objects.h"
#include "script/world/unmet_shots.h"
#include "sim/predict.h"
#include "sim/store/keys.h"

#include <string.h>

enum {
    OBJECT_ID,
    OBJECT_USER_ID,
    OBJECT_ALIVE,
    OBJECT_WORLD,
    OBJECT_KIND,
    OBJECT_DEFINITION,
    OBJECT_SETTINGS,
    OBJECT_OWNER,
    OBJECT_TEAM,
    OBJECT_DATA
};

static void get_field(lua_State *L, void *userdata, int field) {
    const struct object_handle *object = userdata;
    const struct handle *handle = userdata;
    lua_pushnil(L);
    switch (field) {
    case OBJECT_ID: lua_pushinteger(L, (lua_Integer)handle->id); break;
    case OBJECT_USER_ID: lua_pushinteger(L, (lua_Integer)object->user_id); break;
    case OBJECT_ALIVE: lua_pushboolean(L, !handle->is_released); break;
    case OBJECT_WORLD: lua_getiuservalue(L, 1, HANDLE_WORLD); break;
    case OBJECT_KIND: lua_pushstring(L, object->kind); break;
    case OBJECT_OWNER: lua_getiuservalue(L, 1, HANDLE_OWNER); break;
    case OBJECT_TEAM: push_team(L, handle->world, handle_side(L, 1)); break;
    case OBJECT_DATA: undoable_push_data(L, ((struct handle *)userdata)->world); break;
    case OBJECT_DEFINITION:
        if (handle->compiled) compiled_def_push_entry(L, handle->compiled, ENTRY_DEFINITION);
        break;
    default:
        if (handle->compiled) compiled_def_push_values(L, handle->compiled, handle->compiled->own_part);
    }
}

static const char *keep_team(lua_State *L, salvo_world *world, int index) {
    const char *team = optional_team(L, world, index);
    script_check(L, world->engine, catalog_keep_text(&world->engine->catalog, team, &team));
    return team;
}

static void set_field(lua_State *L, void *userdata, int field) {
    struct object_handle *object = userdata;
    salvo_world *world = object->handle.world;
    if (field == OBJECT_DATA) {
        undoable_set_data(L, ((struct handle *)userdata)->world);
    } else if (!handle_may_assign(L, &object->handle) || world_is_predicting(world->sim)) {
        return;
    } else if (field == OBJECT_TEAM) {
        object->team = keep_team(L, world, 3);
    } else {
        salvo_id owner = handle_owner(L, 1);
        if (handle_id(optional_handle(L, world, 3, "owner")) != owner && owner)
            unmet_shots_meet(L, &object->handle);
        lua_setiuservalue(L, 1, HANDLE_OWNER);
    }
}

static bool get_from_state(lua_State *L, void *object) {
    (void)object;
    lua_getiuservalue(L, 1, HANDLE_STATE);
    lua_pushvalue(L, 2);
    lua_gettable(L, -2);
    return true;
}

static bool set_in_state(lua_State *L, void *object) {
    (void)object;
    lua_getiuservalue(L, 1, HANDLE_STATE);
    lua_insert(L, 2);
    lua_settable(L, 2);
    return true;
}

int object_state_of(lua_State *L) {
    if (!class_test(L, 1, &object_class)) script_type_error(L, 1, "the object", "one that addObject made");
    lua_getiuservalue(L, 1, HANDLE_STATE);
    return 1;
}

/* ---- Methods ---- */

static int want_steps(lua_State *L) {
    struct object_handle *object = class_self(L, &object_class);
    bool wants = lua_toboolean(L, 2);
    if (!handle_may_end(L, &object->handle) || world_is_predicting(object->handle.world->sim)) return 0;
    object->handle.world->objects_changed |= wants != object->wants_steps;
    object->wants_steps = wants;
    return 0;
}

static int remove_object(lua_State *L) {
    struct object_handle *object = class_self(L, &object_class);
    salvo_world *world = object->handle.world;
    if (!handle_may_end(L, &object->handle) || world_is_predicting(world->sim) || object->is_leaving)
        return 0;
    if (object->handle.is_scene) script_error(L, "a scene ends only with its world");
    unmet_shots_meet(L, &object->handle);
    object->is_leaving = true;
    object_call_state(&object->handle, "onRemove", NULL);
    world->objects.items[object->position] = NULL;
    world->objects_changed = true;
    handle_release(&object->handle);
    return 0;
}

static int emit(lua_State *L) {
    static const char *const types[] = {"fire", "anim", NULL};
    struct object_handle *object = class_self(L, &object_class);
    salvo_world *world = object->handle.world;
    salvo_event event = {
        .source = object->handle.id, .body = handle_owner(L, 1), .body_user_id = object->user_id};
    event.type = read_choice(L, 2, "the event's type", types) == 0 ? SALVO_EVENT_FIRE : SALVO_EVENT_ANIM;
    if (!lua_istable(L, 3)) script_type_error(L, 3, "the event's fields", "a table");
    if (!handle_may_change(L, &object->handle, "emit an event")) return 0;
    lua_getfield(L, 3, "name");
    script_check(L, world->engine,
                 catalog_keep_text(&world->engine->catalog, optional_text(L, -1, "name"), &event.name));
    lua_getfield(L, 3, "position");
    event.position = optional_vector(L, -1, "position", vec_zero());
    lua_getfield(L, 3, "direction");
    event.vector = optional_vector(L, -1, "direction", vec_zero());
    lua_pushvalue(L, 3);
    script_world_emit(L, world, &event);
    return 0;
}

static const struct member members[] = {
    {"id", .field = OBJECT_ID},
    {"userId", .field = OBJECT_USER_ID},
    {"alive", .field = OBJECT_ALIVE},
    {"world", .field = OBJECT_WORLD},
    {"kind", .field = OBJECT_KIND},
    {"definition", .field = OBJECT_DEFINITION},
    {"settings", .field = OBJECT_SETTINGS},
    {"owner", .field = OBJECT_OWNER, .is_writable = true},
    {"team", .field = OBJECT_TEAM, .is_writable = true},
    {"data", .field = OBJECT_DATA, .is_writable = true},
    {"after", .method = timer_after},
    {"every", .method = timer_every},
    {"random", .method = random_method},
    {"getComponent", .method = handle_get_component},
    {"sendMessage", .method = handle_send_message},
    {"emit", .method = emit},
    {"wantSteps", .method = want_steps},
    {"remove", .method = remove_object},
    {0},
};

const struct binding object_binding = {&object_class, members,        get_field,
                                       set_field,     get_from_state, set_in_state};

/* ---- Making ---- */

struct object_handle *push_object(lua_State *L, salvo_world *world, const char *kind,
                                  struct compiled_def *compiled) {
    salvo_engine *engine = world->engine;
    size_t room = world->objects.count + 1;
    script_check(L, engine, catalog_keep_text(&engine->catalog, kind, &kind));
    if (!array_reserve(&engine->def.allocator, &world->objects, room) ||
        !array_reserve(&engine->def.allocator, &world->ticking, room))
        script_error(L, "out of memory");
    struct object_handle *object = handle_prepare(L, world, &object_class, sizeof *object, compiled);
    object->kind = kind;
    object->gaze = vec(0, 0, -1);
    if (world_is_predicting(world->sim)) {
        handle_adopt(L, &object->handle, 0);
        return object;
    }
    uint64_t serial = world->objects_made++;
    handle_adopt(L, &object->handle, id_make(ID_SCRIPTED, serial % MAX_SLOTS, 1 + serial / MAX_SLOTS));
    object->random_state = random_nth(random_nth(world_settings(world->sim)->seed, ID_SCRIPTED), serial);
    object->position = world->objects.count;
    world->objects.items[world->objects.count++] = &object->handle;
    world->objects_changed = true;
    return object;
}

int world_add_object(lua_State *L) {
    static const char *const names[] = {"state", "owner", "team", "userId", "data", NULL};
    salvo_world *world = changeable_world_self(L);
    const char *kind = read_text(L, 2, "kind");
    if (strcmp(kind, "projectile") == 0 || strcmp(kind, "component") == 0)
        script_error(L, "addObject takes a kind that salvo.kind made, got '%s'", kind);
    lua_settop(L, 4);
    struct compiled_def *compiled = lua_isnil(L, 3) ? NULL : compiled_def_find(L, world->engine, kind, 3);
    int first = push_options(L, 4, "addObject", names);
    if (!optional_of_type(L, first, "state", LUA_TTABLE)) {
        lua_newtable(L);
        lua_replace(L, first);
    }
    const struct handle *owner = optional_handle(L, world, first + 1, "owner");
    const char *team = keep_team(L, world, first + 2);
    uint64_t user_id = optional_user_id(L, first + 3);
    engine_charge(world->engine, L, COST_OF_OBJECT);
    script_check(L, world->engine, keys_prepare(world->sim));

    struct object_handle *object = push_object(L, world, kind, compiled);
    object->team = team;
    object->user_id = user_id;
    uint64_t sort =
        key_join(key_join(names_hash(kind), names_hash(team)), compiled ? compiled->prefab.name_hash : 0);
    object->key = keys_take_for_object(world->sim, sort, handle_id(owner), user_id, NULL);
    handle_keep(L, HANDLE_STATE, first);
    handle_keep(L, HANDLE_OWNER, first + 1);
    handle_keep(L, HANDLE_DATA, first + 4);
    handle_remember(L, &object->handle);
    return 1;
}
