#include "script/bind/random.h"

#include "base/random.h"
#include "script/runtime/arguments.h"
#include "script/world/handle_state.h"

/* With no arguments, from 0 up to 1. With two, between them. */
int random_method(lua_State *L) {
    struct handle *handle = handle_test(L, 1);
    salvo_world *world = handle ? handle->world : gc_resource_self(L, &world_class);
    script_world_need_changeable(L, world);
    bool has_range = lua_gettop(L) > 1;
    double low = has_range ? read_amount(L, 2, "low", -MAX_MAGNITUDE, MAX_MAGNITUDE) : 0;
    double high = has_range ? read_amount(L, 3, "high", low, MAX_MAGNITUDE) : 1;
    lua_pushnumber(L, low + (high - low) * random_unit(script_world_random(world, handle)));
    return 1;
}
