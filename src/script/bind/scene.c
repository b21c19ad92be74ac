#include "script/bind/scene.h"

#include "script/bind/object.h"
#include "script/bind/world.h"
#include "script/world/callback.h"

struct scene_call {
    salvo_world *world;
    const char *name;
};

static salvo_status call_scene_function(lua_State *L, void *context) {
    const struct scene_call *call = context;
    struct handle *scene = call->world->scene;
    handle_push(L, call->world, scene->id);
    handle_push_self(L, scene, 1, scene->compiled->own_part);
    if (lua_getfield(L, 2, call->name) == LUA_TNIL) return SALVO_OK;
    lua_pushvalue(L, 2);
    script_world_push(L, call->world);
    lua_call(L, 2, 0);
    return SALVO_OK;
}

/* These two build or judge a whole level, so they get a load's budget, and their errors go to the caller. */
static void call_scene(lua_State *L, salvo_world *world, const char *name) {
    compiled_def_push_values(L, world->scene->compiled, world->scene->compiled->own_part);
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
    struct compiled_def *compiled = compiled_def_find(L, engine, "scene", index);
    compiled_def_push_values(L, compiled, compiled->own_part);
    lua_getfield(L, -1, "world");
    salvo_world *world = push_new_world(L, engine, lua_gettop(L));
    world->scene = &push_object(L, world, "scene", compiled)->handle;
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
