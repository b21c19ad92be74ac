#include "script/defs/shape_value.h"

#include "script/runtime/arguments.h"
#include "script/runtime/gc_proxy.h"

struct shape_value {
    struct gc_resource resource;
    salvo_shape *shape;
};

const struct class shape_class = {"shape", gc_proxy_metamethods};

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

salvo_shape *read_shape(lua_State *L, int index, const char *name) {
    const struct shape_value *value = gc_resource_test(L, index, &shape_class);
    if (!value || !value->shape) script_type_error(L, index, name, "a shape, such as salvo.sphere(1)");
    return value->shape;
}
