#include "sim/rules/zone_rules.h"

#include "sim/motion/flight_change.h"
#include "sim/motion/time_scale.h"
#include "sim/motion/zone_forces.h"
#include "sim/query/zone_crossings.h"
#include "sim/store/deferred.h"
#include "sim/store/host_events.h"
#include "sim/store/marks.h"

/* A shot that catches up with a moving slow field, or hovers on an updraught, is sent back over the boundary
 * from either side, and would cross it thousands of times a tick. So one that comes back within RIM_SECONDS,
 * having got no further than RIM_REACH, is not out again until it has drifted for about that long. */
#define RIM_SECONDS (1.0 / 64)
#define RIM_REACH 1e-3
#define LEAST_RIM_MARGIN 5e-3

static bool is_caught_on_rim(const struct world *world, const struct body *zone, const struct projectile *p) {
    const struct projectile_cold *cold = cold_of(world, p);
    double away = world->state.clock.now - cold->left_at;
    return cold->left_zone == zone->id && away > 0 && away < RIM_SECONDS &&
           -zone_outward_speed(world, zone, p) * away < RIM_REACH;
}

/* Not in a prediction, since a zone's scripts would change what is real. */
static void announce(struct world *world, salvo_event *event, salvo_id zone, salvo_id other, bool enters) {
    if (is_predicting(world)) return;
    /* Taken even if the event is not kept, so that worlds which want different types agree on keys. */
    uint64_t key = keys_take(world, key_join(key_join(keys_of(world, zone), keys_of(world, other)), enters));
    if (event) {
        event->source = zone;
        event->key = key_for_event(key);
    }
    if (world->env.hooks.message)
        world->env.hooks.message(world->env.hooks.context, zone, enters ? MESSAGE_ENTER : MESSAGE_LEAVE,
                                 (union message_argument){.crosser = other});
}

void zone_cross(struct world *world, salvo_id zone, struct projectile *p) {
    struct projectile_store *store = &world->state.projectiles;
    struct projectile_cold *cold = need_cold(world, p);
    bool enters = !cold || !marks_contain(store, cold->zones, zone);
    if (!enters) {
        marks_remove(store, &cold->zones, zone);
    } else if (!remember_failure(world,
                                 cold && marks_add(world->env.allocator, store, &cold->zones, zone, true))) {
        projectile_destroy(world, projectile_id(p));
        return;
    }
    cold->crossed_at = world->state.clock.now;
    const struct body *body = bodies_find_readable(world, zone);
    bool is_zone = body && body->zone;
    bool is_caught = enters && is_zone && is_caught_on_rim(world, body, p);
    if (!enters) {
        cold->left_zone = zone;
        cold->left_at = cold->crossed_at;
        cold->rim_margin = 0;
    }
    double scale = zones_time_scale(world, p);
    /* A zone that only watches leaves the path as it is, to the last bit. */
    if (!is_zone || scale != cold->own_time.scale || zone_pushes(zones_at(&world->state.zones, body)) ||
        zones_at(&world->state.zones, body)->has_changed)
        time_scale_set(world, p, scale);
    else
        flight_reschedule(world, p, flight_now(world, p));
    if (is_caught)
        cold_of(world, p)->rim_margin =
            clamp(zone_outward_speed(world, body, p) * RIM_SECONDS, LEAST_RIM_MARGIN, MAX_MAGNITUDE);
    if (is_zone)
        announce(world, events_add_about(world, enters ? SALVO_EVENT_ENTER : SALVO_EVENT_LEAVE, p), zone,
                 projectile_id(p), enters);
}

void zone_cross_target(struct world *world, const struct body *zone, const struct body *target) {
    struct projectile_store *store = &world->state.projectiles;
    uint32_t *inside = &zones_at(&world->state.zones, zone)->targets;
    bool enters = !marks_contain(store, *inside, target->id);
    if (!enters)
        marks_remove(store, inside, target->id);
    else if (!remember_failure(world, marks_add(world->env.allocator, store, inside, target->id, false)))
        return;
    salvo_event *event = events_add(world, enters ? SALVO_EVENT_ENTER : SALVO_EVENT_LEAVE);
    if (event) {
        event->body = target->id;
        event->body_user_id = target->user_id;
        event->body_is_target = true;
        event->position = body_center(target, world->state.clock.shown);
    }
    announce(world, event, zone->id, target->id, enters);
}

static bool rank(struct world *world, uint64_t serial, salvo_id id) {
    return array_push(world->env.allocator, &world->cache.ranked, (struct ranked_id){0, serial, id});
}

static bool append_ranked(struct world *world, id_list *ids) {
    sort_ranked(world);
    for (size_t i = 0; i < world->cache.ranked.count; i++)
        if (!array_push(world->env.allocator, ids, world->cache.ranked.items[i].id)) return false;
    return true;
}

bool zone_list_projectiles(struct world *world, salvo_id zone, id_list *ids) {
    const struct projectile_store *store = &world->state.projectiles;
    world->cache.ranked.count = 0;
    world->env.work += store->colds.count;
    /* A spare cold record has no marks. */
    for (uint32_t index = 1; index < store->colds.count; index++) {
        const struct projectile_cold *cold = projectiles_cold(store, index);
        if (!cold->zones || cold->slot == GHOST_SLOT || !marks_contain(store, cold->zones, zone)) continue;
        const struct projectile *p = projectiles_at(store, cold->slot);
        if (!rank(world, p->serial, projectile_id(p))) return false;
    }
    return append_ranked(world, ids);
}

bool zone_list_targets(struct world *world, const struct body *zone, id_list *ids) {
    const struct projectile_store *store = &world->state.projectiles;
    world->cache.ranked.count = 0;
    for (const struct mark *mark = projectiles_mark(store, zones_at(&world->state.zones, zone)->targets);
         mark; mark = projectiles_mark(store, mark->next)) {
        const struct body *target = bodies_find(world, mark->body);
        if (target && !rank(world, target->serial, target->id)) return false;
    }
    return append_ranked(world, ids);
}

void zone_empty(struct world *world, salvo_id zone) {
    id_list inside = {0};
    remember_failure(world, zone_list_projectiles(world, zone, &inside) &&
                                zone_list_targets(world, bodies_find_readable(world, zone), &inside));
    for (size_t i = 0; i < inside.count; i++) {
        struct projectile *p = projectiles_find(&world->state.projectiles, inside.items[i]);
        const struct body *target = p ? NULL : bodies_find(world, inside.items[i]);
        if (p) zone_cross(world, zone, p);
        if (target) zone_cross_target(world, bodies_find_readable(world, zone), target);
    }
    array_free(world->env.allocator, &inside);
}
