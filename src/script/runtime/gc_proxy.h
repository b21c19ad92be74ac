/* A userdata that owns C memory. Lua skips a finalizer that it has no stack or memory to call, and frees the
 * userdata all the same. So the proxy, which scripts hold, only points at its resource, which the engine
 * holds until it has been released. */
#ifndef SALVO_SCRIPT_RUNTIME_GC_PROXY_H
#define SALVO_SCRIPT_RUNTIME_GC_PROXY_H

#include "script/runtime/class.h"
#include "script/runtime/engine.h"

struct gc_resource;
/* Unless it is the finalizer that calls, the GC proxy and what only it referred to may have been freed. */
typedef void gc_resource_release(struct gc_resource *resource, bool by_finalizer);

/* The first member of what is kept. It stays readable for as long as its GC proxy does. */
struct gc_resource {
    gc_resource_release *release; /* NULL once it has been called. */
    salvo_engine *engine;
    struct gc_resource *next, **link;
    int reference;
    bool has_proxy;
};

struct gc_proxy {
    const struct class *class;
    void *resource;
};

/* The class of every GC proxy has these. */
extern const luaL_Reg gc_proxy_metamethods[];
/* Their __gc, for a class that has other metamethods too. */
int gc_proxy_finalize(lua_State *L);

/* Pushes a GC proxy, and returns its zeroed resource. It may raise. */
void *gc_proxy_new(lua_State *L, const struct class *class, int user_values, size_t resource_size,
                   gc_resource_release *release);

static inline void *gc_resource_test(lua_State *L, int index, const struct class *class) {
    const struct gc_proxy *proxy = class_test(L, index, class);
    return proxy ? proxy->resource : NULL;
}

static inline void *gc_resource_self(lua_State *L, const struct class *class) {
    return ((const struct gc_proxy *)class_self(L, class))->resource;
}

/* For when the state is about to go. */
void gc_resources_release_all(salvo_engine *engine);

#endif
