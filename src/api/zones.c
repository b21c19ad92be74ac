/* Zones. */
#include "script/world/zones.h"

#include "api/api.h"
#include "script/runtime/call.h"
#include "script/world/targets.h"
#include "sim/zone.h"

void salvo_zone_def_init(salvo_zone_def *def, size_t size) {
    salvo_zone_def defaults = {.rotation = {0, 0, 0, 1}};
    api_write_def(def, size, &defaults, sizeof defaults);
}

struct addition {
    salvo_world *world;
    const char *name;
    salvo_zone_def def;
    salvo_id id;
};

static unsigned values_given(const salvo_zone_def *def) {
    return (vec_is_zero(def->acceleration) ? 0 : ZONE_ACCELERATION) | (def->pull == 0 ? 0 : ZONE_PULL) |
           (def->time_scale == 0 ? 0 : ZONE_TIME_SCALE) | (def->max_life_time == 0 ? 0 : ZONE_MAX_LIFE_TIME) |
           (def->affects == SALVO_AFFECTS_ENEMIES ? 0 : ZONE_AFFECTS) | (def->mask == 0 ? 0 : ZONE_MASK);
}

static salvo_status add_zone(lua_State *L, void *context) {
    struct addition *addition = context;
    salvo_world *world = addition->world;
    lua_pushstring(L, addition->name);
    struct compiled_def *compiled = addition->name ? zone_definition_find(L, world->engine, -1) : NULL;
    TRY(zone_handle_add(L, world, addition->def, values_given(&addition->def), compiled));
    addition->id = handle_id(lua_touserdata(L, -1));
    body_handle_start(L);
    return SALVO_OK;
}

salvo_status salvo_zone_add(salvo_world *world, const char *name, const salvo_zone_def *def, salvo_id *zone) {
    WORLD_ENTRY(world, salvo_zone_add(world, name, def, zone));
    if (zone) *zone = 0;
    TRY(api_check_change(world));
    struct addition addition = {world, name, salvo_zone_def_default(), 0};
    TRY(api_read_def(&world->engine->catalog.error, def, &addition.def, sizeof addition.def));
    salvo_status status = call_from_host(world->engine, BUDGET_CALLBACK, add_zone, &addition);
    /* An error in the zone's own callbacks is an event. So one that comes back here is about the name. */
    if (status != SALVO_OK) return status == SALVO_ERROR_SCRIPT ? SALVO_ERROR_ARGUMENT : status;
    if (zone) *zone = addition.id;
    return SALVO_OK;
}

salvo_status salvo_zone_set_effects(salvo_world *world, salvo_id zone, salvo_vec3 acceleration, double pull,
                                    double time_scale) {
    WORLD_ENTRY(world, salvo_zone_set_effects(world, zone, acceleration, pull, time_scale));
    TRY(api_check_change(world));
    return zone_set_effects(world->sim, zone, (struct zone_effects){acceleration, pull, time_scale},
                            ZONE_ACCELERATION | ZONE_PULL | ZONE_TIME_SCALE);
}

salvo_status salvo_world_zones(salvo_world *world, const salvo_id **ids, size_t *count) {
    WORLD_ENTRY(world, salvo_world_zones(world, ids, count));
    TRY(api_check_world(world));
    TRY(api_check_pointer(world->engine, (const void *)ids, "ids"));
    TRY(api_check_pointer(world->engine, count, "count"));
    *count = world->found.count = 0;
    TRY(zone_list(world->sim, &world->found));
    *ids = world->found.items;
    *count = world->found.count;
    return SALVO_OK;
}
