#include "script/world/kernel_columns.h"

#include "script/runtime/call.h"
#include "sim/kernel.h"

struct moving {
    struct handle *handle;
    part_set parts;
    const char *function;
    bool makes_selves;
};

static salvo_status move_values(lua_State *L, void *context) {
    const struct moving *moving = context;
    struct handle *handle = moving->handle;
    script_world_push_anchored(L, handle->world, handle->reference);
    for (part_set parts = moving->parts; parts; parts &= parts - 1, lua_settop(L, 1)) {
        unsigned part = first_part(parts);
        if (lua_getiuservalue(L, 1, HANDLE_FIRST_SELF + (int)part) == LUA_TNIL && !moving->makes_selves)
            continue;
        engine_push_core(handle->world->engine, L, moving->function);
        compiled_def_push_entry(L, handle->compiled, compiled_def_entry(part, PART_METATABLE));
        lua_pushvalue(L, 1);
        handle_push_self(L, handle, 1, part);
        lua_call(L, 3, 0);
    }
    return SALVO_OK;
}

void kernels_rearrange(salvo_world *world, salvo_id projectile) {
    struct handle *handle = handle_find(world, projectile);
    struct moving moving = {handle, handle->compiled->rearranged, "arrangeKernelSelf", false};
    call_protected(world->engine, move_values, &moving, 0);
}

void kernels_release(struct handle *handle) {
    if (!handle->compiled || !handle->compiled->has_columns) return;
    struct moving moving = {handle, handle->compiled->has_columns, "releaseKernelSelf",
                            projectile_has_column_values(handle->world->sim, handle->id)};
    call_protected(handle->world->engine, move_values, &moving, 0);
}
