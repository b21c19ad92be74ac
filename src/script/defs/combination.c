#include "script/defs/combination.h"

#include "script/runtime/arguments.h"

#include <string.h>

/* The combinations that have been seen form a tree among the kept compiled defs. Its root's key is the base,
 * each branch is a component, and the key NULL has the result. Branches are weak, as a script may configure
 * its components afresh for each shot. */

/* Replaces a node and a key, on top of the stack, with the node that the key leads to. */
static bool descend(lua_State *L, bool grows) {
    lua_pushvalue(L, -1);
    if (lua_rawget(L, -3) != LUA_TTABLE) {
        if (!grows) return false;
        lua_pop(L, 1);
        push_weak_table(L, "k");
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, -5);
    }
    lua_replace(L, -3);
    lua_pop(L, 1);
    return true;
}

static lua_Integer count_keys(lua_State *L, int table) {
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    return count;
}

/* The common case in few calls: a plain list, which `next` goes through in order, and that has been seen. */
static struct compiled_def *find_seen(lua_State *L, salvo_engine *engine, struct compiled_def *base,
                                      int with) {
    if (!lua_istable(L, with) || engine_push_kept(engine, L, KEPT_COMPILED_DEFS) != LUA_TTABLE ||
        lua_rawgetp(L, -1, base) != LUA_TTABLE)
        return NULL;
    int node = lua_gettop(L);
    lua_pushnil(L);
    for (lua_Integer index = 1; lua_next(L, with); index++) {
        if (!lua_isinteger(L, -2) || lua_tointeger(L, -2) != index || lua_rawget(L, node) != LUA_TTABLE)
            return NULL;
        lua_replace(L, node);
    }
    lua_rawgetp(L, node, NULL);
    return lua_touserdata(L, -1);
}

/* Leaves the list's node on top of the stack. False if there is none, or the linker should look at the list.
 */
static bool push_node(lua_State *L, salvo_engine *engine, struct compiled_def *base, int with, bool grows) {
    if (!lua_istable(L, with) || engine_push_kept(engine, L, KEPT_COMPILED_DEFS) != LUA_TTABLE) return false;
    lua_pushlightuserdata(L, base);
    lua_Integer count = -1;
    do {
        if (++count > MAX_PARTS || !descend(L, grows)) return false;
    } while (lua_geti(L, with, count + 1) != LUA_TNIL);
    lua_pop(L, 1);
    /* A read-only list has no keys of its own. */
    lua_Integer keys = count_keys(L, with);
    return count > 0 && (keys == count || keys == 0);
}

struct compiled_def *combination_find(lua_State *L, salvo_engine *engine, struct compiled_def *base,
                                      int prefab, int with) {
    int top = lua_gettop(L);
    luaL_checkstack(L, 8, NULL);
    struct compiled_def *compiled = find_seen(L, engine, base, with);
    lua_settop(L, top);
    if (!compiled && push_node(L, engine, base, with, false)) {
        lua_rawgetp(L, -1, NULL);
        compiled = lua_touserdata(L, -1);
    }
    lua_settop(L, top);
    if (compiled) return compiled;

    engine_push_core(engine, L, "linkCombination");
    lua_pushvalue(L, prefab);
    lua_pushvalue(L, with);
    lua_call(L, 2, 1);
    compiled = compiled_def_at(engine, (uint32_t)lua_tointeger(L, -1));
    if (push_node(L, engine, base, with, true)) {
        lua_pushlightuserdata(L, compiled);
        lua_rawsetp(L, -2, NULL);
    }
    lua_settop(L, top);
    return compiled;
}

struct compiled_def *combination_of_launchable(lua_State *L, salvo_engine *engine,
                                               struct launchable launchable) {
    int prefab = lua_gettop(L) + 1, with = prefab + 1;
    lua_pushstring(L, launchable.name);
    struct compiled_def *compiled = compiled_def_find(L, engine, "projectile", prefab);
    if (!launchable.with) return compiled;
    lua_newtable(L);
    lua_Integer count = 0;
    for (const char *name = launchable.with, *end; (end = strchr(name, COMPONENT_NAME_END)); name = end + 1) {
        lua_pushlstring(L, name, (size_t)(end - name));
        lua_rawseti(L, with, ++count);
    }
    return combination_find(L, engine, compiled, prefab, with);
}
