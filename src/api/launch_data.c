#include "api/launch_data.h"

#include "api/value_conversion.h"
#include "script/runtime/call.h"
#include "script/world/handle_state.h"
#include "sim/projectile.h"

static void push_data(lua_State *L, salvo_world *world, const salvo_launch_def *def) {
    api_push_value(L, world, &(salvo_value){SALVO_ENTRIES, .as.entries = {def->data, def->data_count}});
}

/* No script runs in these bodies, so a Lua error is about the data. */
static salvo_status run(salvo_world *world, protected_body *body, void *context) {
    salvo_status status = call_from_host(world->engine, BUDGET_NONE, body, context);
    return status == SALVO_ERROR_SCRIPT ? SALVO_ERROR_ARGUMENT : status;
}

struct creation {
    salvo_world *world;
    uint32_t compiled;
    const salvo_launch_def *def;
    salvo_id *projectile;
};

/* All that can raise comes before the projectile is made. */
static salvo_status create(lua_State *L, void *context) {
    const struct creation *creation = context;
    salvo_world *world = creation->world;
    salvo_id owner = creation->def->owner;
    push_data(L, world, creation->def);
    handle_push(L, world, id_kind(owner) == ID_BODY ? owner : 0);
    int data = lua_gettop(L) - 1;
    struct projectile_handle *p = handle_prepare(L, world, &projectile_class, sizeof *p,
                                                 compiled_def_at(world->engine, creation->compiled));
    p->health = INFINITY;
    p->last = (salvo_projectile_info){.position = creation->def->position, .rotation = quat_identity()};
    handle_keep(L, HANDLE_DATA, data);
    handle_keep(L, HANDLE_OWNER, data + 1);
    salvo_status status =
        projectile_create(world->sim, creation->compiled, creation->def, 0, 0, creation->projectile);
    salvo_id id = *creation->projectile;
    /* One with a weapon may have been given a handle already, to hold that. */
    const struct handle *known = id ? handle_find(world, id) : NULL;
    handle_adopt(L, &p->handle, known ? 0 : id);
    if (known) {
        script_world_push_anchored(L, world, known->reference);
        handle_keep(L, HANDLE_DATA, data);
    } else if (id) {
        world_watch_object(world->sim, id);
        if (creation->def->weapon) handle_keep_owner(L, &p->handle);
    }
    return status;
}

salvo_status api_create_with_data(salvo_world *world, uint32_t compiled, const salvo_launch_def *def,
                                  salvo_id *projectile) {
    *projectile = 0;
    return run(world, create, &(struct creation){world, compiled, def, projectile});
}

/* Without a ghost it only checks the data. */
static salvo_status set_ghost_data(lua_State *L, void *context) {
    const struct ghost_data *data = context;
    push_data(L, data->world, data->def);
    if (handle_push(L, data->world, data->ghost)) handle_keep(L, HANDLE_DATA, -2);
    return SALVO_OK;
}

static void prepare_ghost(void *context, salvo_id ghost) {
    struct ghost_data *data = context;
    data->ghost = ghost;
    if (data->status == SALVO_OK) data->status = run(data->world, set_ghost_data, data);
}

salvo_status api_give_ghosts_data(salvo_world *world, struct prediction_def *prediction,
                                  struct ghost_data *data) {
    *data = (struct ghost_data){world, &prediction->launch, 0, SALVO_OK};
    if (prediction->launch.data_count == 0) return SALVO_OK;
    prediction->prepare = prepare_ghost;
    prediction->context = data;
    return run(world, set_ghost_data, data);
}
