#include "sim/step/ray.h"

#include "sim/motion/builtin_movement.h"
#include "sim/motion/flight_change.h"
#include "sim/query/body_geometry.h"
#include "sim/query/first_contact.h"
#include "sim/query/host_physics.h"
#include "sim/query/zone_crossings.h"
#include "sim/rules/watch.h"
#include "sim/space/body_index.h"
#include "sim/space/bounds.h"
#include "sim/store/deferred.h"
#include "sim/store/flight.h"
#include "sim/store/host_events.h"
#include "sim/store/links.h"
#include "sim/store/past.h"

/* A contact is placed by going back along the flight, so this much of the stretch is kept, in metres. */
#define RUN_UP 0.1

struct stretch {
    struct probe probe; /* Its velocity has length 1, so its times are metres. */
    struct filter filter;
    double speed, length;
};

/* No time passes in which it could turn by degrees, so any steering that follows an aim goes straight there.
 */
static const struct builtin_movement *guide_of(const struct prefab *prefab) {
    for (unsigned i = 0; i < prefab->steering_count; i++)
        if (prefab->steerings[i].activation_delay == 0 && movement_of(&prefab->steerings[i])->follows_aim)
            return movement_of(&prefab->steerings[i]);
    return NULL;
}

static void head_for_aim(struct world *world, struct projectile *p, struct stretch *stretch,
                         struct next_event *event) {
    const struct builtin_movement *guide = guide_of(prefab_of(world, p));
    const struct body *target = link_body(world, p, LINK_AIM);
    struct arc aim;
    if (!guide || !aim_path(world, p, event->time, 0, &aim) ||
        (target && marks_contain(&world->state.projectiles, stretch->filter.passing, target->id)))
        return;
    vector way = vec_sub(aim.position, stretch->probe.arc.position);
    vector heading = vec_unit_or(way, stretch->probe.arc.velocity);
    flight_store(
        world, p, event->time, stretch->probe.arc.position,
        &(struct flight_segment){.velocity = vec_scale(heading, stretch->speed), .duration = INFINITY});
    stretch->probe = flight_probe(world, p, event->time);
    stretch->probe.arc.velocity = heading;
    if (!guide->arrives || vec_length(way) > stretch->length) return;
    stretch->length = vec_length(way);
    event->kind = EVENT_ARRIVAL;
    /* An owner or a friend that it cannot hit is only a place to arrive at. */
    const struct filter *filter = &stretch->filter;
    event->body =
        target && target->id != filter->ignored[1] && !filter_spares(filter, target) ? target->id : 0;
    event->contact = (struct contact){.point = aim.position, .normal = vec_negate(heading)};
}

static void find_bounds(const struct world *world, struct stretch *stretch, struct next_event *event) {
    struct bounds_side sides[MAX_BOUNDS_SIDES];
    size_t count = bounds_list_sides(&world->env.settings, sides);
    for (const struct bounds_side *side = sides; side < sides + count; side++) {
        double outwards = -vec_dot(stretch->probe.arc.velocity, side->inward);
        double depth = greater(0, vec_dot(stretch->probe.arc.position, side->inward) - side->offset);
        /* One that flies along a side has rounding in its heading. */
        if (outwards < 1e-9 || depth / outwards >= stretch->length) continue;
        stretch->length = depth / outwards;
        event->kind = EVENT_EXPIRY;
        event->body = 0;
    }
}

static void find_leaving(const struct world *world, struct stretch *stretch, struct next_event *event) {
    for (const struct mark *mark = projectiles_mark(&world->state.projectiles, stretch->filter.passing); mark;
         mark = projectiles_mark(&world->state.projectiles, mark->next)) {
        if (!mark->until_left) continue;
        const struct body *body = bodies_seen(world, mark->body);
        struct body_span span = {body, event->time, stretch->length, .frozen = true};
        double exit = body && body->shape ? body_exit_time(&stretch->probe, &span) : 0;
        if (exit >= stretch->length) continue;
        stretch->length = exit;
        event->kind = EVENT_LEAVING;
        event->body = mark->body;
    }
}

static void find_contact(struct world *world, const struct projectile *p, struct stretch *stretch,
                         struct next_event *event) {
    struct first_contact search = {.world = world,
                                   .probe = &stretch->probe,
                                   .filter = &stretch->filter,
                                   .time = event->time,
                                   .duration = stretch->length,
                                   .frozen = true};
    sets_prepare(world, SET_MOVING);
    search_first_contact(&search, SET_STATIC);
    search_first_contact(&search, SET_MOVING);
    world->env.work += WORK_PER_QUERY + WORK_PER_VISIT * (uint64_t)search.visits;
    if (search.body) {
        stretch->length = search.contact.time;
        event->kind = EVENT_CONTACT;
        event->body = search.body->id;
        event->contact = search.contact;
    }
    if (world->env.settings.sweep)
        stretch->length *=
            host_contact_along(world, p, vec_scale(stretch->probe.arc.velocity, stretch->length), event);
}

static void announce(struct world *world, const struct projectile *p, vector end) {
    salvo_event *event = events_add_about(world, SALVO_EVENT_RAY, p);
    if (!event) return;
    event->point = end;
    event->key = key_for_event(keys_take(world, event->key));
}

static void move(struct world *world, struct projectile *p, const struct stretch *stretch,
                 const struct next_event *event) {
    const struct arc *line = &stretch->probe.arc;
    vector velocity = flight_velocity(world, p, event->time);
    if (stretch->length > 0) announce(world, p, arc_position(line, stretch->length));
    if (stretch->length > RUN_UP) {
        links_clear_supports(world, p);
        p->supported = false;
    }
    cold_of(world, p)->range_left = greater(0, cold_of(world, p)->range_left - stretch->length);
    double run_up = event->kind == EVENT_CONTACT && !event->foreign ? lesser(stretch->length, RUN_UP) : 0;
    double start = event->time - run_up / stretch->speed;
    /* The clock's rounding would move a fast one, so the place is worked out from the time as it is stored.
     */
    flight_store(world, p, start,
                 vec_add_scaled(arc_position(line, stretch->length), velocity, start - event->time),
                 &(struct flight_segment){.velocity = velocity, .duration = INFINITY});
}

/* False if a script's tracker has ended it or changed its flight, and then it comes round again. */
static bool gather_enemies(struct world *world, struct projectile *p, double time) {
    if (!cold_of(world, p)->first_watch) return true;
    salvo_id id = projectile_id(p);
    defer_begin(world);
    watch_gather_around(world, p, time, cold_of(world, p)->range_left);
    defer_end(world);
    return projectiles_find(&world->state.projectiles, id) && !p->queued;
}

void ray_advance(struct world *world, struct projectile *p, struct next_event *event) {
    double time = greater(event->time, flight_start(world, p));
    *event = (struct next_event){.kind = EVENT_NOTHING, .time = time, .from = time, .is_ray = true};
    if (!gather_enemies(world, p, time)) return;
    event->kind = EVENT_EXPIRY;
    struct stretch stretch = {flight_probe(world, p, time), filter_of(world, p),
                              .length = cold_of(world, p)->range_left};
    stretch.speed = vec_length(stretch.probe.arc.velocity);
    if (stretch.speed < 1e-9 || stretch.length == 0) return;
    stretch.probe.arc.velocity = vec_scale(stretch.probe.arc.velocity, 1 / stretch.speed);
    stretch.probe.arc.acceleration = vec_zero();

    head_for_aim(world, p, &stretch, event);
    if (world_has_bounds(&world->env.settings)) find_bounds(world, &stretch, event);
    find_leaving(world, &stretch, event);
    find_contact(world, p, &stretch, event);
    if (cold_of(world, p)->first_watch)
        stretch.length = watch_find_along(world, p, &stretch.probe.arc, stretch.length, event);
    stretch.length = zones_find_along(world, p, &stretch.probe.arc, stretch.length, event);
    move(world, p, &stretch, event);
}
