/* Worlds, scenes, queries and events. */
#include "script/bind/world.h"
#include "api/api.h"
#include "script/bind/scene.h"
#include "script/runtime/call.h"
#include "script/state/sync_test.h"
#include "script/world/events.h"
#include "script/world/handle_state.h"
#include "script/world/json.h"
#include "sim/body.h"
#include "sim/query.h"
#include "sim/zone.h"

struct new_world {
    salvo_engine *engine;
    const salvo_world_def *def;
    const char *scene;
    salvo_world *world;
};

static salvo_status make_world(lua_State *L, void *context) {
    struct new_world *job = context;
    if (job->scene) {
        lua_pushstring(L, job->scene);
        job->world = push_scene_world(L, job->engine, 1);
    } else {
        TRY(script_world_new(L, job->engine, job->def, false, &job->world));
    }
    script_world_hold(L, job->world);
    return SALVO_OK;
}

static salvo_status create(struct new_world job, salvo_world **world) {
    TRY(api_check_pointer(job.engine, (void *)world, "world"));
    salvo_status status = call_from_host(job.engine, BUDGET_NONE, make_world, &job);
    *world = status == SALVO_OK ? job.world : NULL;
    return status;
}

salvo_status salvo_world_create(salvo_engine *engine, const salvo_world_def *def, salvo_world **world) {
    HOST_ENTRY(engine, salvo_world_create(engine, def, world));
    TRY(api_check_engine(engine));
    salvo_world_def whole = world_default_def();
    whole.seed = engine->def.seed;
    TRY(api_read_def(&engine->catalog.error, def, &whole, sizeof whole));
    return create((struct new_world){engine, .def = &whole}, world);
}

salvo_status salvo_scene_start(salvo_engine *engine, const char *scene, salvo_world **world) {
    HOST_ENTRY(engine, salvo_scene_start(engine, scene, world));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, scene, "scene"));
    return create((struct new_world){engine, .scene = scene}, world);
}

static salvo_status call_finish(lua_State *L, void *context) {
    finish_scene(L, context);
    return SALVO_OK;
}

salvo_status salvo_scene_finish(salvo_world *world) {
    WORLD_ENTRY(world, salvo_scene_finish(world));
    TRY(api_check_change(world));
    return call_from_host(world->engine, BUDGET_NONE, call_finish, world);
}

salvo_status salvo_world_destroy(salvo_world *world) {
    if (!world) return SALVO_OK;
    TRY(api_check_world(world));
    salvo_engine *engine = world->engine;
    TRY(api_check_idle(engine, "a world"));
    script_world_close(world);
    api_sweep_shapes(engine);
    return SALVO_OK;
}

salvo_status salvo_world_step(salvo_world *world, double dt) {
    WORLD_ENTRY(world, salvo_world_step(world, dt));
    TRY(api_check_world(world));
    return step_as_configured(world, dt);
}

salvo_status salvo_world_sync_test(salvo_world *world, uint32_t ticks) {
    WORLD_ENTRY(world, salvo_world_sync_test(world, ticks));
    TRY(api_check_world(world));
    return sync_test_set(world, ticks);
}

double salvo_world_time(const salvo_world *world) {
    WORLD_ENTRY_AS(double, world, salvo_world_time(world));
    return world && world->sim ? world_time(world->sim) : 0;
}

size_t salvo_world_projectile_count(const salvo_world *world) {
    return world && world->sim ? world_projectile_count(world->sim) : 0;
}

uint64_t salvo_world_hash(const salvo_world *world) {
    WORLD_ENTRY_AS(uint64_t, world, salvo_world_hash(world));
    return world && world->sim ? world_hash(world->sim) : 0;
}

/* ---- Queries ---- */

salvo_status salvo_world_sweep(salvo_world *world, const salvo_sweep_def *def, const salvo_hit **hit) {
    WORLD_ENTRY(world, salvo_world_sweep(world, def, hit));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, (const void *)hit, "hit"));
    *hit = NULL;
    salvo_sweep_def whole;
    if (!def || def->size != sizeof whole) {
        whole = salvo_sweep_def_default();
        TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
        def = &whole;
    }
    bool found = false;
    TRY(world_sweep(world->sim, def, &world->hit, &found));
    if (found) *hit = &world->hit;
    return SALVO_OK;
}

/* The list is taken out of the world while it is filled, because a tracker may search again. */
static salvo_status begin_search(salvo_world *world, const salvo_id **ids, size_t *count, id_list *found) {
    TRY(api_check_pointer(world->engine, (const void *)ids, "ids"));
    TRY(api_check_pointer(world->engine, count, "count"));
    *found = world->found;
    found->count = 0;
    world->found = (id_list){0};
    return SALVO_OK;
}

static salvo_status finish_search(salvo_world *world, const salvo_id **ids, size_t *count,
                                  const id_list *found, salvo_status status) {
    array_free(&world->engine->def.allocator, &world->found);
    world->found = *found;
    *ids = found->items;
    *count = status == SALVO_OK ? found->count : 0;
    return status;
}

struct asker {
    salvo_world *world;
    salvo_id id;
    struct allegiance *allegiance;
};

static salvo_status read_scripted_allegiance(lua_State *L, void *context) {
    const struct asker *asker = context;
    struct catalog *catalog = &asker->world->engine->catalog;
    const struct handle *handle = handle_push(L, asker->world, asker->id);
    if (!handle || handle->is_released)
        return error_set(&catalog->error, SALVO_ERROR_STALE_ID, "enemies_of is gone");
    *asker->allegiance = (struct allegiance){.self = asker->id, .owner = handle_owner(L, 1)};
    return catalog_name(catalog, handle_side(L, 1), &asker->allegiance->team);
}

salvo_status salvo_world_find_targets(salvo_world *world, const salvo_search_def *def, const salvo_id **ids,
                                      size_t *count) {
    WORLD_ENTRY(world, salvo_world_find_targets(world, def, ids, count));
    TRY(api_check_world(world));
    salvo_search_def whole = salvo_search_def_default();
    TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
    struct search search = {whole.center,
                            whole.radius,
                            whole.direction,
                            whole.max_angle,
                            .mask = whole.mask,
                            .only_seekable = whole.only_seekable,
                            .at = whole.has_at ? &whole.at : NULL,
                            .clamped = whole.clamped};
    if (id_kind(whole.enemies_of) == ID_SCRIPTED)
        TRY(call_from_host(world->engine, BUDGET_NONE, read_scripted_allegiance,
                           &(struct asker){world, whole.enemies_of, &search.enemies_of}));
    else if (whole.enemies_of)
        TRY(world_allegiance(world->sim, whole.enemies_of, &search.enemies_of));
    id_list found;
    TRY(begin_search(world, ids, count, &found));
    return finish_search(world, ids, count, &found, world_find_targets(world->sim, &search, &found));
}

salvo_status salvo_world_find_projectiles(salvo_world *world, salvo_vec3 center, double radius,
                                          const salvo_id **ids, size_t *count) {
    WORLD_ENTRY(world, salvo_world_find_projectiles(world, center, radius, ids, count));
    TRY(api_check_world(world));
    id_list found;
    TRY(begin_search(world, ids, count, &found));
    return finish_search(world, ids, count, &found,
                         world_find_projectiles(world->sim, center, radius, &found));
}

salvo_status salvo_world_bodies(salvo_world *world, const salvo_id **ids, size_t *count) {
    WORLD_ENTRY(world, salvo_world_bodies(world, ids, count));
    TRY(api_check_world(world));
    id_list found;
    TRY(begin_search(world, ids, count, &found));
    salvo_status status = body_list(world->sim, &found);
    zones_leave_out(world->sim, &found);
    return finish_search(world, ids, count, &found, status);
}

/* ---- Events ---- */

salvo_events salvo_world_events(const salvo_world *world) {
    return world && world->sim ? world_events(world->sim) : (salvo_events){.stride = sizeof(salvo_event)};
}

const char *salvo_event_type_name(salvo_event_type type) {
    return (unsigned)type <= SALVO_EVENT_LEAVE ? event_type_names[type] : "unknown";
}

salvo_status api_find_event(salvo_world *world, size_t index, const salvo_event **event) {
    TRY(api_check_world(world));
    salvo_events events = world_events(world->sim);
    if (index >= events.count)
        return error_set(&world->engine->catalog.error, SALVO_ERROR_ARGUMENT,
                         "index must be below the last step's %zu events, got %zu", events.count, index);
    *event = salvo_event_at(events, index);
    return SALVO_OK;
}

struct json_job {
    salvo_world *world;
    const salvo_event *event;
};

static salvo_status write_json(lua_State *L, void *context) {
    const struct json_job *job = context;
    push_event_extras(L, job->world, job->event);
    write_event_json(L, job->world, job->event);
    return SALVO_OK;
}

salvo_status salvo_event_json(salvo_world *world, size_t index, const char **json) {
    WORLD_ENTRY(world, salvo_event_json(world, index, json));
    struct json_job job = {world, NULL};
    TRY(api_find_event(world, index, &job.event));
    TRY(api_check_pointer(world->engine, (const void *)json, "json"));
    TRY(call_from_host(world->engine, BUDGET_NONE, write_json, &job));
    *json = world->engine->text.items;
    return SALVO_OK;
}
