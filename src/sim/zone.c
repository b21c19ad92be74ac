#include "sim/zone.h"

#include "sim/motion/body_motion.h"
#include "sim/motion/zone_motion.h"
#include "sim/rules/zone_rules.h"
#include "sim/store/check.h"
#include "sim/store/past.h"

static salvo_status check_effects(struct error *error, struct zone_effects effects) {
    TRY(check_coordinates(error, "acceleration", effects.acceleration));
    TRY(check_range(error, "pull", effects.pull, -STRONGEST_PULL, STRONGEST_PULL));
    return check_range(error, "timeScale", effects.time_scale, SLOWEST_TIME, FASTEST_TIME);
}

static salvo_status check_carrier(const struct world *world, const salvo_zone_def *def) {
    if (!projectiles_find(&world->state.projectiles, def->carrier) && !bodies_find(world, def->carrier))
        return report_gone(world, "projectile or body to attach the zone to");
    if (zones_find(world, def->carrier))
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "a zone cannot be attached to another zone");
    if (vec_is_zero(def->position) && vec_is_zero(def->velocity)) return SALVO_OK;
    return error_set(
        error_of(world), SALVO_ERROR_ARGUMENT,
        "an attached zone takes its carrier's position and velocity; offset its shape with a compound");
}

static salvo_status check_def(const struct world *world, const salvo_zone_def *def, quaternion *rotation) {
    struct error *error = error_of(world);
    if (!def->shape) return error_set(error, SALVO_ERROR_ARGUMENT, "a zone needs a shape");
    if (!shape_can_fly(def->shape) && def->shape->kind != SHAPE_PLANE)
        return error_set(
            error, SALVO_ERROR_ARGUMENT,
            "a zone's shape needs an inside, so it must be a plane, a convex shape or a compound of "
            "convex shapes");
    TRY(check_coordinates(error, "position", def->position));
    TRY(check_coordinates(error, "velocity", def->velocity));
    TRY(check_quaternion(error, "rotation", def->rotation, rotation));
    TRY(check_range(error, "maxLifeTime", def->max_life_time, 0, INFINITY));
    TRY(check_range(error, "affects", def->affects, SALVO_AFFECTS_ENEMIES, SALVO_AFFECTS_ALL));
    if (def->affects == SALVO_AFFECTS_FRIENDS && !def->team)
        return error_set(error, SALVO_ERROR_ARGUMENT, "a zone that affects only its friends needs a team");
    return def->carrier ? check_carrier(world, def) : SALVO_OK;
}

/* False if memory runs out. */
static bool mark_carrier(struct world *world, salvo_id carrier) {
    struct projectile *p = projectiles_find(&world->state.projectiles, carrier);
    if (!p) return bodies_find(world, carrier)->carries_zone = true;
    struct projectile_cold *cold = projectiles_need_cold(world->env.allocator, &world->state.projectiles, p);
    if (cold) cold->carries_zone = true;
    return cold != NULL;
}

static salvo_status add(struct world *world, const salvo_zone_def *def, uint8_t own_effects, salvo_id *zone) {
    struct zone_store *zones = &world->state.zones;
    struct zone_effects effects = {def->acceleration, def->pull, def->time_scale == 0 ? 1 : def->time_scale};
    quaternion rotation;
    name_id team;
    *zone = 0;
    TRY(check_def(world, def, &rotation));
    TRY(check_effects(error_of(world), effects));
    TRY(catalog_name(world->env.catalog, def->team, &team));
    if (is_predicting(world) || chain_is_cut(world)) return SALVO_OK;

    TRY(keys_prepare(world));
    bool has_room = array_reserve(world->env.allocator, &zones->all, zones->all.count + 1) &&
                    (!def->carrier || mark_carrier(world, def->carrier));
    struct body *body = has_room ? bodies_take(world) : NULL;
    if (!body) return error_out_of_memory(error_of(world));
    body->shape = shape_retain(def->shape);
    body->team = team;
    body->user_id = def->user_id;
    body->motion = (struct motion){{.position = def->position}, rotation, vec_zero()};
    body->velocity = def->velocity;
    body->key = (uint32_t)(keys_take_for_object(world, key_join(names_hash(def->team), names_hash("zone")),
                                                def->carrier, def->user_id, &def->position) >>
                           32);
    zones->all.items[zones->all.count++] = (struct zone){
        .body = body->id,
        .carrier = def->carrier,
        .effects = effects,
        .ends_at = def->max_life_time > 0 ? world->state.clock.now + def->max_life_time : INFINITY,
        .mask = def->mask,
        .affects = def->affects,
        .own_effects = own_effects};
    body->zone = (uint32_t)zones->all.count;
    *zone = body->id;
    bodies_enter(world, body);
    if (def->carrier) zones_follow(world, def->carrier);
    return SALVO_OK;
}

salvo_status zone_add(struct world *world, const salvo_zone_def *def, uint8_t own_effects, salvo_id *zone) {
    bool was_past = present_enter(world);
    salvo_status status = add(world, def, own_effects, zone);
    present_leave(world, was_past);
    return status;
}

const struct zone *zone_read(const struct world *world, salvo_id zone) {
    const struct body *body = bodies_find_readable(world, zone);
    return body && body->zone ? zones_at(&world->state.zones, body) : NULL;
}

salvo_status zone_set_effects(struct world *world, salvo_id zone, struct zone_effects effects,
                              uint8_t own_effects) {
    TRY(check_effects(error_of(world), effects));
    const struct body *body = zones_find(world, zone);
    if (!body) return report_gone(world, "zone");
    if (is_predicting(world)) return SALVO_OK;
    struct zone *found = zones_at(&world->state.zones, body);
    if (!vec_equal(found->effects.acceleration, effects.acceleration) ||
        found->effects.pull != effects.pull || found->effects.time_scale != effects.time_scale)
        found->has_changed = world->state.zones.has_news = true;
    found->effects = effects;
    found->own_effects = own_effects;
    return SALVO_OK;
}

salvo_status zone_list(const struct world *world, id_list *ids) {
    for (size_t i = 0; i < world->state.zones.all.count; i++) {
        salvo_id zone = world->state.zones.all.items[i].body;
        if (zones_find(world, zone) && !array_push(world->env.allocator, ids, zone))
            return error_out_of_memory(error_of(world));
    }
    return SALVO_OK;
}

salvo_status zone_projectiles(struct world *world, salvo_id zone, id_list *ids) {
    if (!zones_find(world, zone)) return report_gone(world, "zone");
    return zone_list_projectiles(world, zone, ids) ? SALVO_OK : error_out_of_memory(error_of(world));
}

salvo_status zone_targets(struct world *world, salvo_id zone, id_list *ids) {
    const struct body *body = zones_find(world, zone);
    if (!body) return report_gone(world, "zone");
    return zone_list_targets(world, body, ids) ? SALVO_OK : error_out_of_memory(error_of(world));
}

void zones_leave_out(const struct world *world, id_list *ids) {
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++)
        if (!zones_find(world, ids->items[i])) ids->items[kept++] = ids->items[i];
    ids->count = kept;
}
