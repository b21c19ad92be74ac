#include "script/module.h"

#include "script/bind/body.h"
#include "script/bind/core_bindings.h"
#include "script/bind/file_locals.h"
#include "script/bind/hit.h"
#include "script/bind/intercept.h"
#include "script/bind/object.h"
#include "script/bind/projectile.h"
#include "script/bind/query.h"
#include "script/bind/replication.h"
#include "script/bind/require.h"
#include "script/bind/scene.h"
#include "script/bind/shape.h"
#include "script/bind/sight.h"
#include "script/bind/snapshot.h"
#include "script/bind/timer.h"
#include "script/bind/world.h"
#include "script/bind/zone.h"
#include "script/runtime/arguments.h"
#include "script/runtime/host_boundary.h"
#include "script/runtime/vector.h"
#include "script/sandbox/math_library.h"
#include "script/state/undo.h"

#include <string.h>

void module_push(const salvo_engine *engine, lua_State *L) {
    engine_push_kept(engine, L, KEPT_MODULES);
    lua_getfield(L, -1, "salvo");
    lua_remove(L, -2);
}

static int start_scene(lua_State *L) {
    lua_settop(L, 1);
    push_scene_world(L, engine_of(L), 1);
    return 1;
}

static int set_logger(lua_State *L) {
    salvo_engine *engine = engine_of(L);
    lua_settop(L, 1);
    if (engine_push_kept(engine, L, KEPT_LOGGER) != LUA_TFUNCTION) lua_pushnil(L);
    if (optional_of_type(L, 1, "the logger", LUA_TFUNCTION))
        lua_pushvalue(L, 1);
    else
        lua_pushboolean(L, false);
    engine_set_kept(engine, L, KEPT_LOGGER);
    return 1;
}

static void push_bindings(salvo_engine *engine, lua_State *L) {
    static const luaL_Reg functions[] = {{"newWorld", new_world},   {"startScene", start_scene},
                                         {"loadWorld", load_world}, {"stateOf", object_state_of},
                                         {"fail", fail_at_caller},  {NULL, NULL}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    open_vectors(L);
    open_intercept(L);
    open_shapes(L);
    lua_pushliteral(L, SALVO_VERSION);
    lua_setfield(L, -2, "version");
    lua_newtable(L);
    lua_setfield(L, -2, "host");
    if (engine->sandbox) {
        lua_getglobal(L, "math");
    } else {
        lua_pushcfunction(L, set_logger);
        lua_setfield(L, -2, "setLogger");
        sandbox_push_math(L, &engine->sandbox_host);
    }
    lua_setfield(L, -2, "math");
}

static void bind_classes(lua_State *L) {
    static const struct binding *const bindings[] = {
        &world_binding,   &projectile_binding, &collider_binding, &target_binding,
        &object_binding,  &timer_binding,      &hit_binding,      &shape_binding,
        &scratch_binding, &snapshot_binding,   &undo_binding,     &zone_binding};
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        class_bind(L, bindings[i]);
}

static bool is_among(const char *name, const char *const *names, size_t count) {
    while (count > 0 && strcmp(name, names[count - 1]) != 0)
        count--;
    return count > 0;
}

/* In a host's state. Vectors and `salvo.math` are left out: like the host's own arithmetic, they follow its
 * mode. */
static void guard_functions(salvo_engine *engine, lua_State *L) {
    static const char *const unguarded[] = {"vec3", "axisAngle", "lookRotation", "fail", "stateOf"};
    static const char *const loaders[] = {"load", "loadString", "reload", "loadMesh"};
    module_push(engine, L);
    for (lua_pushnil(L); lua_next(L, -2);) {
        const char *name = lua_tostring(L, -2);
        bool is_guarded = lua_iscfunction(L, -1) ? !is_among(name, unguarded, COUNT_OF(unguarded))
                                                 : is_among(name, loaders, COUNT_OF(loaders));
        if (is_guarded) {
            host_guard_function(L, engine);
            lua_setfield(L, -3, name);
        } else {
            lua_pop(L, 1);
        }
    }
}

void module_open(salvo_engine *engine, lua_State *L) {
    int top = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    bind_classes(L);
    engine_push_kept(engine, L, KEPT_MODULES);
    lua_newtable(L);
    open_core_bindings(L, engine);
    push_bindings(engine, L);
    lua_pushvalue(L, -1);
    lua_setfield(L, top + 1, "salvo");
    lua_setfield(L, -2, "module");
    lua_setfield(L, top + 1, "salvo.core.native");
    push_sight(L);
    lua_setfield(L, top + 1, "salvo.core.sight");
    push_replication(L);
    lua_setfield(L, top + 1, "salvo.core.replication");
    push_file_locals(L);
    lua_setfield(L, top + 1, "salvo.core.fileLocals");
    if (engine->sandbox) {
        lua_pushcfunction(L, require_script);
        lua_setglobal(L, "require");
    }
    lua_pushcfunction(L, require_embedded);
    lua_pushliteral(L, "salvo.init");
    lua_call(L, 1, 0);
    if (!engine->sandbox) guard_functions(engine, L);
    lua_settop(L, top);
}
