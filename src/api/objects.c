/* Colliders, targets and projectiles. */
#include "script/world/objects.h"
#include "api/api.h"
#include "api/launch_data.h"
#include "script/defs/compiled_def.h"
#include "script/runtime/call.h"
#include "script/world/targets.h"
#include "sim/body.h"
#include "sim/instances.h"
#include "sim/projectile.h"

#include <inttypes.h>

static salvo_status refuse_stale(salvo_world *world, const char *what, salvo_id id) {
    return error_set(&world->engine->catalog.error, SALVO_ERROR_STALE_ID,
                     "%" PRIu64 " is not the id of a live %s in this world", id, what);
}

enum body_sort {
    BODY_COLLIDER,
    BODY_ANCHOR,
    BODY_TARGET
};

static salvo_status add_body(salvo_world *world, const salvo_body_def *def, enum body_sort sort,
                             salvo_id *body) {
    salvo_id id = 0;
    if (body) *body = 0;
    TRY(api_check_change(world));
    salvo_body_def whole = salvo_body_def_default();
    struct error *error = &world->engine->catalog.error;
    TRY(api_read_def(error, def, &whole, sizeof whole));
    if (sort == BODY_COLLIDER && !whole.shape)
        return error_set(error, SALVO_ERROR_ARGUMENT, "a collider needs a shape");
    if (sort == BODY_ANCHOR && whole.shape)
        return error_set(error, SALVO_ERROR_ARGUMENT, "an anchor has no shape; add a collider instead");
    return body_add(world->sim, &whole, sort == BODY_TARGET, body ? body : &id);
}

salvo_status salvo_collider_add(salvo_world *world, const salvo_body_def *def, salvo_id *collider) {
    WORLD_ENTRY(world, salvo_collider_add(world, def, collider));
    return add_body(world, def, BODY_COLLIDER, collider);
}

salvo_status salvo_anchor_add(salvo_world *world, const salvo_body_def *def, salvo_id *anchor) {
    WORLD_ENTRY(world, salvo_anchor_add(world, def, anchor));
    return add_body(world, def, BODY_ANCHOR, anchor);
}

salvo_status salvo_target_add(salvo_world *world, const salvo_body_def *def, salvo_id *target) {
    WORLD_ENTRY(world, salvo_target_add(world, def, target));
    return add_body(world, def, BODY_TARGET, target);
}

struct addition {
    salvo_world *world;
    const char *name;
    salvo_body_def def;
    salvo_id id;
};

static salvo_status add_defined_target(lua_State *L, void *context) {
    struct addition *addition = context;
    salvo_world *world = addition->world;
    lua_pushstring(L, addition->name);
    struct compiled_def *compiled = target_definition_find(L, world->engine, -1, true);
    target_definition_fill(L, world, compiled, &addition->def);
    TRY(body_handle_add(L, world, &addition->def, true, compiled));
    addition->id = handle_id(lua_touserdata(L, -1));
    body_handle_start(L);
    return SALVO_OK;
}

salvo_status salvo_target_add_named(salvo_world *world, const char *name, const salvo_body_def *def,
                                    salvo_id *target) {
    WORLD_ENTRY(world, salvo_target_add_named(world, name, def, target));
    if (target) *target = 0;
    TRY(api_check_change(world));
    TRY(api_check_pointer(world->engine, name, "name"));
    struct addition addition = {world, name, salvo_body_def_default(), 0};
    TRY(api_read_def(&world->engine->catalog.error, def, &addition.def, sizeof addition.def));
    salvo_status status = call_from_host(world->engine, BUDGET_CALLBACK, add_defined_target, &addition);
    /* An error in the target's own callbacks is an event. So one that comes back here is about the name. */
    if (status != SALVO_OK) return status == SALVO_ERROR_SCRIPT ? SALVO_ERROR_ARGUMENT : status;
    if (target) *target = addition.id;
    return SALVO_OK;
}

salvo_status salvo_body_remove(salvo_world *world, salvo_id body) {
    WORLD_ENTRY(world, salvo_body_remove(world, body));
    TRY(api_check_change(world));
    if (id_kind(body) != ID_BODY || !body_is_alive(world->sim, body))
        return refuse_stale(world, "collider or target", body);
    objects_remove_owner(world, body);
    return SALVO_OK;
}

salvo_status salvo_body_move_to(salvo_world *world, salvo_id body, salvo_vec3 position,
                                const salvo_quat *rotation) {
    WORLD_ENTRY(world, salvo_body_move_to(world, body, position, rotation));
    TRY(api_check_change(world));
    return body_move_to(world->sim, body, &position, rotation);
}

salvo_status salvo_body_move_many(salvo_world *world, const salvo_id *bodies, const salvo_vec3 *positions,
                                  const salvo_quat *rotations, size_t count, size_t *moved) {
    WORLD_ENTRY(world, salvo_body_move_many(world, bodies, positions, rotations, count, moved));
    if (moved) *moved = 0;
    TRY(api_check_change(world));
    if (count == 0) return SALVO_OK;
    TRY(api_check_pointer(world->engine, bodies, "bodies"));
    TRY(api_check_pointer(world->engine, positions, "positions"));
    for (size_t i = 0; i < count; i++) {
        TRY(body_move_to(world->sim, bodies[i], &positions[i], rotations ? &rotations[i] : NULL));
        if (moved) *moved = i + 1;
    }
    return SALVO_OK;
}

salvo_status salvo_body_teleport(salvo_world *world, salvo_id body, salvo_vec3 position,
                                 const salvo_quat *rotation) {
    WORLD_ENTRY(world, salvo_body_teleport(world, body, position, rotation));
    TRY(api_check_change(world));
    return body_teleport(world->sim, body, &position, rotation);
}

salvo_status salvo_body_set_velocity(salvo_world *world, salvo_id body, salvo_vec3 velocity) {
    WORLD_ENTRY(world, salvo_body_set_velocity(world, body, velocity));
    TRY(api_check_change(world));
    return body_set_velocity(world->sim, body, velocity);
}

salvo_status salvo_body_read(salvo_world *world, salvo_id body, const salvo_body_info **info) {
    WORLD_ENTRY(world, salvo_body_read(world, body, info));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, (const void *)info, "info"));
    TRY(body_read(world->sim, body, &world->body_info));
    *info = &world->body_info;
    return SALVO_OK;
}

salvo_status salvo_target_damage(salvo_world *world, salvo_id target, const salvo_damage_def *def) {
    WORLD_ENTRY(world, salvo_target_damage(world, target, def));
    TRY(api_check_change(world));
    salvo_damage_def whole = salvo_damage_def_default();
    TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
    if (!body_is_alive(world->sim, target)) return refuse_stale(world, "target", target);
    return target_damage(world->sim, target, &whole);
}

static salvo_status launch_one(salvo_world *world, salvo_prefab prefab, const salvo_launch_def *def,
                               salvo_id *projectile) {
    salvo_launch_def whole;
    if (!def || def->size != sizeof whole) {
        whole = api_default_launch_def();
        TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
        def = &whole;
    }
    uint32_t compiled = 0;
    salvo_id id = 0;
    TRY(compiled_def_of_prefab(world->engine, prefab, &compiled));
    TRY(def->data_count > 0 ? api_create_with_data(world, compiled, def, &id)
                            : projectile_create(world->sim, compiled, def, 0, 0, &id));
    if (projectile) *projectile = id;
    if (id) projectile_start(world->sim, id);
    return SALVO_OK;
}

salvo_status salvo_launch(salvo_world *world, salvo_prefab prefab, const salvo_launch_def *def,
                          salvo_id *projectile) {
    WORLD_ENTRY(world, salvo_launch(world, prefab, def, projectile));
    if (projectile) *projectile = 0;
    TRY(api_check_change(world));
    return launch_one(world, prefab, def, projectile);
}

salvo_status salvo_launch_many(salvo_world *world, salvo_prefab prefab, const salvo_launch_def *defs,
                               size_t count, salvo_id *projectiles, size_t *launched) {
    WORLD_ENTRY(world, salvo_launch_many(world, prefab, defs, count, projectiles, launched));
    if (launched) *launched = 0;
    TRY(api_check_change(world));
    if (count > 0) TRY(api_check_pointer(world->engine, defs, "defs"));
    for (size_t i = 0; i < count; i++) {
        /* The defs of an older program are smaller, and so closer together. */
        const salvo_launch_def *def = (const void *)((const char *)defs + i * defs->size);
        TRY(launch_one(world, prefab, def, projectiles ? &projectiles[i] : NULL));
        if (launched) *launched = i + 1;
    }
    return SALVO_OK;
}

static salvo_status check_projectile(salvo_world *world, salvo_id projectile) {
    return projectile_is_alive(world->sim, projectile) ? SALVO_OK
                                                       : refuse_stale(world, "projectile", projectile);
}

salvo_status salvo_projectile_explode(salvo_world *world, salvo_id projectile) {
    WORLD_ENTRY(world, salvo_projectile_explode(world, projectile));
    TRY(api_check_change(world));
    TRY(check_projectile(world, projectile));
    projectile_explode(world->sim, projectile);
    return SALVO_OK;
}

salvo_status salvo_projectile_destroy(salvo_world *world, salvo_id projectile) {
    WORLD_ENTRY(world, salvo_projectile_destroy(world, projectile));
    TRY(api_check_change(world));
    TRY(check_projectile(world, projectile));
    projectile_destroy(world->sim, projectile);
    return SALVO_OK;
}

salvo_status salvo_projectile_attach(salvo_world *world, salvo_id projectile, salvo_id body) {
    WORLD_ENTRY(world, salvo_projectile_attach(world, projectile, body));
    TRY(api_check_change(world));
    TRY(check_projectile(world, projectile));
    if (!body) return projectile_detach(world->sim, projectile);
    if (!body_is_alive(world->sim, body)) return refuse_stale(world, "collider or target", body);
    return projectile_attach(world->sim, projectile, body);
}

salvo_status salvo_projectile_read(salvo_world *world, salvo_id projectile,
                                   const salvo_projectile_info **info) {
    WORLD_ENTRY(world, salvo_projectile_read(world, projectile, info));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, (const void *)info, "info"));
    TRY(check_projectile(world, projectile));
    projectile_read(world->sim, projectile, &world->projectile_info);
    *info = &world->projectile_info;
    return SALVO_OK;
}

salvo_status salvo_world_projectiles(salvo_world *world, const salvo_projectile_arrays **arrays) {
    WORLD_ENTRY(world, salvo_world_projectiles(world, arrays));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, (const void *)arrays, "arrays"));
    return projectile_arrays(world->sim, arrays);
}

void salvo_draw_def_init(salvo_draw_def *def, size_t size) {
    api_write_def(def, size, &(salvo_draw_def){.alpha = 1}, sizeof *def);
}

salvo_status salvo_world_draw(salvo_world *world, const salvo_draw_def *def, size_t *count) {
    WORLD_ENTRY(world, salvo_world_draw(world, def, count));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, def, "def"));
    TRY(api_check_pointer(world->engine, count, "count"));
    salvo_draw_def whole = salvo_draw_def_default();
    TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
    if (whole.only > world->engine->launchables.count)
        return error_set(&world->engine->catalog.error, SALVO_ERROR_ARGUMENT,
                         "only must be a prefab from salvo_prefab_find, got %u", (unsigned)whole.only);
    return instances_draw(world->sim, whole, count);
}
