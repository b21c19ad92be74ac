/* Objects that only scripts know, such as weapons. What the engine does not answer goes to a table of state.
 */
#include "base/random.h"
#include "script/bindings.h"
#include "script/dispatch.h"
#include "sim/predict.h"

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
    case OBJECT_DATA: handle_push_data(L, 1); break;
    case OBJECT_DEFINITION:
        if (handle->layout) layout_push_entry(L, handle->layout, LAYOUT_DEFINITION);
        break;
    default:
        if (handle->layout) layout_push_values(L, handle->layout, handle->layout->own_part);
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
        lua_setiuservalue(L, 1, HANDLE_DATA);
    } else if (!handle_may_assign(L, &object->handle) || world_is_predicting(world->sim)) {
        return;
    } else if (field == OBJECT_TEAM) {
        object->team = keep_team(L, world, 3);
    } else {
        optional_handle(L, world, 3, "owner");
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

/* ---- Calls to the state ---- */

struct state_call {
    const struct handle *handle;
    const char *name;
    const double *dt;
};

static salvo_status call_state_method(lua_State *L, void *context) {
    const struct state_call *call = context;
    script_world_push_anchored(L, call->handle->world, call->handle->reference);
    lua_getiuservalue(L, 1, HANDLE_STATE);
    if (lua_getfield(L, 2, call->name) == LUA_TNIL) return SALVO_OK;
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 1);
    if (call->dt) lua_pushnumber(L, *call->dt);
    lua_call(L, call->dt ? 3 : 2, 0);
    return SALVO_OK;
}

static void tell_state(struct handle *handle, const char *name, const double *dt) {
    struct callback callback = {handle->world, handle, NO_PART, .name = name, .budget = BUDGET_CALLBACK};
    if (handle->is_released || handle->is_scene) return;
    defer_begin(handle->world->sim);
    if (callback_run(&callback, call_state_method, &(struct state_call){handle, name, dt}) ==
            OUTCOME_FAILED &&
        dt)
        ((struct object_handle *)handle)->wants_steps = false;
    defer_end(handle->world->sim);
}

static bool wants_update(const struct handle *handle) {
    return !handle->is_scene && handle->layout && handle->layout->listeners[MESSAGE_UPDATE];
}

/* `ticking` was given room for every object when that was made. */
static void list_ticking(salvo_world *world) {
    size_t kept = 0;
    world->ticking.count = 0;
    world->objects_changed = false;
    for (size_t i = 0; i < world->objects.count; i++) {
        struct object_handle *object = (struct object_handle *)world->objects.items[i];
        if (!object) continue;
        object->position = kept;
        world->objects.items[kept++] = &object->handle;
        if (object->wants_steps || wants_update(&object->handle))
            world->ticking.items[world->ticking.count++] = &object->handle;
    }
    world->objects.count = kept;
}

void objects_start_step(salvo_world *world, double dt) {
    if (world->objects_changed) list_ticking(world);
    for (size_t i = 0; i < world->ticking.count; i++)
        if (((struct object_handle *)world->ticking.items[i])->wants_steps)
            tell_state(world->ticking.items[i], "onStepStart", &dt);
}

void objects_end_step(salvo_world *world, double dt) {
    if (world->objects_changed) list_ticking(world);
    for (size_t i = 0; i < world->ticking.count; i++) {
        struct handle *handle = world->ticking.items[i];
        if (((struct object_handle *)handle)->wants_steps) tell_state(handle, "onStepEnd", &dt);
        if (!handle->is_released && wants_update(handle))
            dispatch_number(world, handle->id, MESSAGE_UPDATE, dt);
    }
}

void objects_announce_reload(salvo_world *world) {
    for (size_t i = 0; i < world->objects.count; i++) {
        struct handle *handle = world->objects.items[i];
        if (!handle || !handle->layout || handle->layout->changed_at != world->engine->reloads) continue;
        tell_state(handle, message_names[MESSAGE_RELOAD], NULL);
        if (!handle->is_released) dispatch_reload(world, handle->id);
    }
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
    object->is_leaving = true;
    tell_state(&object->handle, "onRemove", NULL);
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
    {"owner", NULL, OBJECT_OWNER, true},
    {"team", NULL, OBJECT_TEAM, true},
    {"data", NULL, OBJECT_DATA, true},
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

const struct class object_class = {"scripted object", members,      get_field,         set_field,
                                   get_from_state,    set_in_state, handle_metamethods};

/* ---- Making ---- */

static struct object_handle *push_object(lua_State *L, salvo_world *world, const char *kind,
                                         struct layout *layout) {
    salvo_engine *engine = world->engine;
    size_t room = world->objects.count + 1;
    script_check(L, engine, catalog_keep_text(&engine->catalog, kind, &kind));
    if (!array_reserve(&engine->def.allocator, &world->objects, room) ||
        !array_reserve(&engine->def.allocator, &world->ticking, room))
        script_error(L, "out of memory");
    struct object_handle *object = handle_prepare(L, world, &object_class, sizeof *object, layout);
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
    struct layout *layout = lua_isnil(L, 3) ? NULL : layout_find(L, world->engine, kind, 3);
    int first = push_options(L, 4, "addObject", names);
    if (!optional_of_type(L, first, "state", LUA_TTABLE)) {
        lua_newtable(L);
        lua_replace(L, first);
    }
    optional_handle(L, world, first + 1, "owner");
    const char *team = keep_team(L, world, first + 2);
    uint64_t user_id = optional_user_id(L, first + 3);
    engine_charge(world->engine, L, COST_OF_OBJECT);

    struct object_handle *object = push_object(L, world, kind, layout);
    object->team = team;
    object->user_id = user_id;
    handle_keep(L, HANDLE_STATE, first);
    handle_keep(L, HANDLE_OWNER, first + 1);
    handle_keep(L, HANDLE_DATA, first + 4);
    handle_remember(L, &object->handle);
    return 1;
}

/* ---- Scenes ---- */

struct scene_call {
    salvo_world *world;
    const char *name;
};

static salvo_status call_scene_function(lua_State *L, void *context) {
    const struct scene_call *call = context;
    struct handle *scene = call->world->scene;
    handle_push(L, call->world, scene->id);
    handle_push_self(L, scene, 1, scene->layout->own_part);
    if (lua_getfield(L, 2, call->name) == LUA_TNIL) return SALVO_OK;
    lua_pushvalue(L, 2);
    script_world_push(L, call->world);
    lua_call(L, 2, 0);
    return SALVO_OK;
}

/* These two build or judge a whole level, so they get a load's budget, and their errors go to the caller. */
static void call_scene(lua_State *L, salvo_world *world, const char *name) {
    layout_push_values(L, world->scene->layout, world->scene->layout->own_part);
    bool has_function = lua_getfield(L, -1, name) != LUA_TNIL;
    lua_pop(L, 2);
    if (!has_function) return;
    struct callback callback = {world,        world->scene,          NO_PART,
                                .name = name, .budget = BUDGET_LOAD, .is_silent = true};
    lua_State *previous = engine_switch_thread(world->engine, L);
    enum outcome outcome = callback_run(&callback, call_scene_function, &(struct scene_call){world, name});
    engine_switch_thread(world->engine, previous);
    if (outcome == OUTCOME_RETURNED) return;
    lua_pushstring(L, world->engine->failure.message);
    lua_error(L);
}

salvo_world *push_scene_world(lua_State *L, salvo_engine *engine, int index) {
    struct layout *layout = layout_find(L, engine, "scene", index);
    layout_push_values(L, layout, layout->own_part);
    lua_getfield(L, -1, "world");
    salvo_world *world = push_new_world(L, engine, lua_gettop(L));
    world->scene = &push_object(L, world, "scene", layout)->handle;
    world->scene->is_scene = true;
    lua_newtable(L);
    lua_setiuservalue(L, -2, HANDLE_STATE);
    lua_pop(L, 1);
    call_scene(L, world, "setup");
    return world;
}

void finish_scene(lua_State *L, salvo_world *world) {
    if (world->scene) call_scene(L, world, "onFinish");
}
