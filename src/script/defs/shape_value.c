#include "script/defs/shape_value.h"

#include "geometry/shapes/shape_archive.h"
#include "script/runtime/arguments.h"
#include "script/runtime/gc_proxy.h"

struct shape_value {
    struct gc_resource resource;
    salvo_shape *shape;
    bool is_of_body;
};

static int shapes_equal(lua_State *L) {
    const struct shape_value *a = gc_resource_test(L, 1, &shape_class),
                             *b = gc_resource_test(L, 2, &shape_class);
    bool compares = a && b && a->shape && b->shape && (a->is_of_body || b->is_of_body);
    const struct names *names = compares ? &a->resource.engine->catalog.names : NULL;
    lua_pushboolean(
        L, compares && (a->shape == b->shape || shape_hash(a->shape, names) == shape_hash(b->shape, names)));
    return 1;
}

const struct class shape_class = {
    "shape", (const luaL_Reg[]){{"__gc", gc_proxy_finalize}, {"__eq", shapes_equal}, {NULL, NULL}}};

static void release_shape(struct gc_resource *resource, bool by_finalizer) {
    (void)by_finalizer;
    struct shape_value *value = (struct shape_value *)resource;
    shape_release(value->shape);
    value->shape = NULL;
}

salvo_shape **push_empty_shape(lua_State *L) {
    struct shape_value *value = gc_proxy_new(L, &shape_class, 0, sizeof *value, release_shape);
    return &value->shape;
}

void push_body_shape(lua_State *L, const salvo_shape *shape) {
    if (!shape) {
        lua_pushnil(L);
        return;
    }
    struct shape_value *value = gc_proxy_new(L, &shape_class, 0, sizeof *value, release_shape);
    value->shape = shape_retain(shape);
    value->is_of_body = true;
}

salvo_shape *read_shape(lua_State *L, int index, const char *name) {
    const struct shape_value *value = gc_resource_test(L, index, &shape_class);
    if (!value || !value->shape) script_type_error(L, index, name, "a shape, such as salvo.sphere(1)");
    return value->shape;
}
