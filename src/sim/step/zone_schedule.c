#include "sim/step/zone_schedule.h"

#include "sim/motion/builtin_movement.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/steering.h"
#include "sim/motion/time_scale.h"
#include "sim/motion/zone_forces.h"
#include "sim/query/zone_crossings.h"
#include "sim/rules/body_removal.h"
#include "sim/rules/zone_rules.h"
#include "sim/space/body_index.h"
#include "sim/space/body_walk.h"
#include "sim/store/deferred.h"
#include "sim/store/marks.h"

/* ---- Targets, and the end of a zone ---- */

static void queue(struct world *world, const struct body *zone, const struct body *target, double time) {
    enum {
        SERIAL_BITS = 30
    };
    struct frame *frame = &world->frame;
    if (time > world->state.clock.step_end + INSTANT) return;
    time = greater(time, world->state.clock.now);
    /* Within an instant they go by zone and then by target, and a zone ends after its own crossings. */
    uint64_t last = ((uint64_t)1 << SERIAL_BITS) - 1;
    uint64_t order = (zone->serial & last) << SERIAL_BITS | (target ? target->serial & last : last);
    struct queue_entry entry = {time_on_grain(time), queue_entry_order(RANK_CROSSING, order),
                                (uint32_t)frame->crossings.count, 0};
    struct crossing crossing = {zone->id, target ? target->id : 0, time,
                                zones_at(&world->state.zones, zone)->revision, chain_share(world)};
    remember_failure(world, array_push(world->env.allocator, &frame->crossings, crossing) &&
                                event_queue_push(world->env.allocator, &frame->added, entry));
}

struct lookout {
    struct world *world;
    const struct body *zone;
    double radius;
};

static double queue_entry_of(void *context, const struct body *target) {
    const struct lookout *lookout = context;
    struct world *world = lookout->world;
    uint32_t inside = zones_at(&world->state.zones, lookout->zone)->targets;
    if (!target->is_proxy && !marks_contain(&world->state.projectiles, inside, target->id))
        queue(world, lookout->zone, target, zone_crossing_time(world, lookout->zone, target));
    return lookout->radius;
}

static void schedule_zone(struct world *world, const struct body *body) {
    struct zone *zone = zones_at(&world->state.zones, body);
    queue(world, body, NULL, zone->ends_at);
    marks_forget_gone(world, &zone->targets);
    for (const struct mark *mark = projectiles_mark(&world->state.projectiles, zone->targets); mark;
         mark = projectiles_mark(&world->state.projectiles, mark->next)) {
        const struct body *target = bodies_find(world, mark->body);
        if (target) queue(world, body, target, zone_crossing_time(world, body, target));
    }
    sets_prepare(world, SET_TARGETS);
    struct lookout lookout = {
        world, body, zone_sweep_radius(world, body) + world->cache.index.sets[SET_TARGETS].top_reach};
    set_walk_near(world, SET_TARGETS, body_pose(body, world->state.clock.now).position, lookout.radius,
                  world->state.clock.step_end,
                  &(struct visitor){.visit = queue_entry_of, .context = &lookout, .layers = zone->mask});
}

void zones_schedule(struct world *world) {
    world->frame.crossings.count = 0;
    for (size_t i = 0; i < world->state.zones.all.count; i++) {
        const struct body *body = bodies_find(world, world->state.zones.all.items[i].body);
        if (body) schedule_zone(world, body);
    }
}

bool crossing_holds(const struct world *world, const struct crossing *crossing) {
    const struct body *zone = zones_find(world, crossing->zone);
    return zone && zones_at(&world->state.zones, zone)->revision == crossing->revision &&
           (!crossing->target || bodies_find(world, crossing->target));
}

void crossing_carry_out(struct world *world, struct crossing crossing) {
    if (!crossing.target) {
        bodies_retire(world, bodies_find(world, crossing.zone));
        return;
    }
    defer_begin(world);
    zone_cross_target(world, bodies_find(world, crossing.zone), bodies_find(world, crossing.target));
    defer_end(world);
    /* If it does not hold, the zone has gone or is about to be scheduled afresh. */
    if (!crossing_holds(world, &crossing) || world->env.lost_something) return;
    const struct body *zone = bodies_find(world, crossing.zone),
                      *target = bodies_find(world, crossing.target);
    queue(world, zone, target, zone_crossing_time(world, zone, target));
}

/* ---- Projectiles ---- */

void crossing_carry_out_event(struct world *world, struct projectile *p, const struct next_event *event) {
    bool is_inside =
        p->cold && marks_contain(&world->state.projectiles, cold_of(world, p)->zones, event->body);
    bool holds =
        crossing_holds(world, &(struct crossing){.zone = event->body, .revision = event->zone_revision});
    if (holds || (is_inside && !zones_find(world, event->body)))
        zone_cross(world, event->body, p);
    else
        flight_reschedule(world, p, greater(event->from, event->time - INSTANT));
}

static bool is_in_news(const struct world *world, uint32_t inside, bool of_change) {
    for (const struct mark *mark = projectiles_mark(&world->state.projectiles, inside); mark;
         mark = projectiles_mark(&world->state.projectiles, mark->next)) {
        const struct body *body = zones_find(world, mark->body);
        const struct zone *zone = body ? zones_at(&world->state.zones, body) : NULL;
        if (zone && (of_change ? zone->has_changed : zone->has_moved)) return true;
    }
    return false;
}

static void renew(struct world *world, struct projectile *p) {
    double scale = zones_time_scale(world, p);
    /* A chase pays forces no heed, and two that pulled each other would be steered again without end. */
    if (scale != cold_of(world, p)->own_time.scale || !movement_of(steering_of(world, p))->arrives)
        time_scale_set(world, p, scale);
}

/* The order of cold records is no part of the state, but each renewal depends on that projectile alone. Those
 * that carry a zone move it, so they come after the rest, oldest first. */
static void renew_those_inside(struct world *world) {
    const struct projectile_store *store = &world->state.projectiles;
    world->cache.ranked.count = 0;
    for (uint32_t index = 1; index < store->colds.count; index++) {
        const struct projectile_cold *cold = projectiles_cold(store, index);
        if (!is_in_news(world, cold->zones, true)) continue;
        struct projectile *p = projectiles_at(store, cold->slot);
        if (!cold->carries_zone)
            renew(world, p);
        else
            remember_failure(world, array_push(world->env.allocator, &world->cache.ranked,
                                               (struct ranked_id){0, p->serial, projectile_id(p)}));
    }
    sort_ranked(world);
    for (size_t i = 0; i < world->cache.ranked.count; i++)
        renew(world, projectiles_find(store, world->cache.ranked.items[i].id));
}

static void reschedule_those_inside(struct world *world) {
    const struct projectile_store *store = &world->state.projectiles;
    for (uint32_t index = 1; index < store->colds.count; index++) {
        const struct projectile_cold *cold = projectiles_cold(store, index);
        if (!is_in_news(world, cold->zones, false)) continue;
        struct projectile *p = projectiles_at(store, cold->slot);
        flight_reschedule(world, p, flight_now(world, p));
    }
}

static void reschedule_those_entering(struct world *world, const struct body *zone) {
    const struct projectile_store *store = &world->state.projectiles;
    world->env.work += WORK_PER_VISIT * store->count;
    for (struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p))
        if (!p->queued && zone_entry_time(world, zone, p) < INFINITY)
            flight_reschedule(world, p, flight_now(world, p));
}

/* A zone that these renewals move renews nothing in turn, or two that pull each other would never be done. */
void zones_catch_up(struct world *world) {
    struct zone_store *zones = &world->state.zones;
    bool has_changes = false;
    for (size_t i = 0; i < zones->all.count; i++)
        has_changes |= zones->all.items[i].has_changed;
    if (has_changes) renew_those_inside(world);
    if (world->frame.all_scheduled) reschedule_those_inside(world);
    for (size_t i = 0; i < zones->all.count; i++) {
        struct zone *zone = &zones->all.items[i];
        const struct body *body = bodies_find(world, zone->body);
        if (body && zone->has_moved && world->frame.all_scheduled) {
            reschedule_those_entering(world, body);
            schedule_zone(world, body);
        }
        zone->has_moved = zone->has_changed = false;
    }
    zones->has_news = false;
}
