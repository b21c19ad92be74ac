#include "script/runtime/gc_proxy.h"

#include <string.h>

enum {
    LEAST_RESOURCES_TO_SEARCH = 16
};

static void release_resource(struct gc_resource *resource, bool by_finalizer) {
    gc_resource_release *release = resource->release;
    resource->release = NULL;
    *resource->link = resource->next;
    if (resource->next) resource->next->link = resource->link;
    resource->engine->resource_count--;
    release(resource, by_finalizer);
}

int gc_proxy_finalize(lua_State *L) {
    const struct gc_proxy *proxy = lua_touserdata(L, 1);
    struct gc_resource *resource = proxy ? proxy->resource : NULL;
    if (!resource || !resource->release) return 0;
    release_resource(resource, true);
    luaL_unref(L, LUA_REGISTRYINDEX, resource->reference);
    return 0;
}

const luaL_Reg gc_proxy_metamethods[] = {{"__gc", gc_proxy_finalize}, {NULL, NULL}};

/* A weak key lasts until its object is freed, so one that still awaits its finalizer is found too. */
static void release_orphans(lua_State *L, salvo_engine *engine) {
    engine_push_kept(engine, L, KEPT_GC_PROXIES);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        ((struct gc_resource *)((const struct gc_proxy *)lua_touserdata(L, -2))->resource)->has_proxy = true;
    lua_pop(L, 1);
    for (struct gc_resource *resource = engine->resources, *next; resource; resource = next) {
        next = resource->next;
        if (resource->has_proxy) {
            resource->has_proxy = false;
        } else {
            release_resource(resource, false);
            luaL_unref(L, LUA_REGISTRYINDEX, resource->reference);
        }
    }
    engine->resources_at_last_search = engine->resource_count;
}

void *gc_proxy_new(lua_State *L, const struct class *class, int user_values, size_t resource_size,
                   gc_resource_release *release) {
    salvo_engine *engine = engine_of(L);
    luaL_checkstack(L, 8, NULL);
    engine_charge(engine, L, COST_OF_GC_PROXY);
    /* Searching only when the count has doubled keeps the cost for each GC proxy constant. */
    if (engine->resource_count < engine->resources_at_last_search)
        engine->resources_at_last_search = engine->resource_count;
    if (engine->resource_count >= LEAST_RESOURCES_TO_SEARCH + 2 * engine->resources_at_last_search)
        release_orphans(L, engine);

    struct gc_proxy *proxy = class_new(L, class, sizeof *proxy, user_values + 1);
    struct gc_resource *resource = proxy->resource =
        memset(lua_newuserdatauv(L, resource_size, 0), 0, resource_size);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, -3, user_values + 1);
    engine_push_kept(engine, L, KEPT_GC_PROXIES);
    lua_pushvalue(L, -3);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    int reference = luaL_ref(L, LUA_REGISTRYINDEX);

    *resource =
        (struct gc_resource){release, engine, engine->resources, &engine->resources, reference, false};
    if (resource->next) resource->next->link = &resource->next;
    engine->resources = resource;
    engine->resource_count++;
    return resource;
}

void gc_resources_release_all(salvo_engine *engine) {
    while (engine->resources)
        release_resource(engine->resources, false);
}
