#include "sim/step/next_event.h"

#include "base/random.h"
#include "sim/motion/steering.h"
#include "sim/query/body_geometry.h"
#include "sim/query/first_contact.h"
#include "sim/query/host_physics.h"
#include "sim/query/placement.h"
#include "sim/query/zone_crossings.h"
#include "sim/rules/watch.h"
#include "sim/space/bounds.h"
#include "sim/space/look_ahead.h"
#include "sim/step/ray.h"
#include "sim/store/flight.h"
#include "sim/store/links.h"
#include "sim/store/past.h"

/* A look ahead ends once the path has bent by about this many radians, as a fat arc meets many boxes. */
#define LOOK_AHEAD_BEND 0.35
#define SHORTEST_LOOK_AHEAD_TICKS 4
/* Among obstacles it looks this share as far as in the open. One that has bounced will probably soon hit
 * again. */
#define SHARE_AMONG_OBSTACLES 0.2
#define SHARE_AFTER_BOUNCE 0.125

static float rounded_down(double seconds) {
    return (float)(seconds * (seconds > 0 ? 1 - 0x1p-22 : 1 + 0x1p-22));
}

static bool is_passing(const struct world *world, const struct projectile_cold *cold) {
    for (const struct mark *mark = projectiles_mark(&world->state.projectiles, cold->passing); mark;
         mark = projectiles_mark(&world->state.projectiles, mark->next))
        if (mark->until_left) return true;
    return false;
}

bool next_event_needs_caller(const struct world *world, const struct projectile *p) {
    return (world->env.settings.sweep && flight_is_free(p)) || (p->cold && cold_of(world, p)->first_watch);
}

static void consider(struct next_event *event, enum event_kind kind, double time, double step_end) {
    time = greater(time, event->from);
    if (time > step_end + INSTANT || !event_gives_way(event, kind, time)) return;
    event->kind = kind;
    event->time = time;
}

static bool is_arriving(const struct world *world, const struct projectile *p) {
    const struct projectile_cold *cold = cold_of(world, p);
    const struct body *aim = link_body(world, p, LINK_AIM);
    if (!cold || !cold->arriving) return false;
    return aim ? !marks_contain(&world->state.projectiles, cold->passing, aim->id) : cold->has_aim_point;
}

/* The next of the targets that it has hit to count again, or NULL. */
static const struct mark *first_to_expire(const struct world *world, const struct projectile *p) {
    const struct projectile_store *store = &world->state.projectiles;
    const struct mark *first = NULL;
    if (!p->cold || prefab_of(world, p)->rehit_delay == 0) return NULL;
    for (const struct mark *mark = projectiles_mark(store, cold_of(world, p)->passing); mark;
         mark = projectiles_mark(store, mark->next))
        if (mark->expiry > 0 && (!first || mark->expiry <= first->expiry) && bodies_find(world, mark->body))
            first = mark;
    return first;
}

/* The events that need no search. Returns the first of their times, even if it is beyond this step. */
static double find_timed_event(const struct world *world, const struct projectile *p,
                               struct next_event *event) {
    double step_end = world->state.clock.step_end;
    double expiry = time_at_age(world, p, flight_life_time(world, p));
    if (world_has_bounds(&world->env.settings)) expiry = lesser(expiry, bounds_exit_time(world, p));
    double activation = steering_next_activation(world, p);
    double segment_end = flight_segment_end(world, p);
    double first = lesser(expiry, lesser(activation, segment_end));
    const struct mark *rehit = first_to_expire(world, p);
    if (rehit) first = lesser(first, rehit->expiry);
    if (first > step_end + INSTANT) return first;

    consider(event, EVENT_EXPIRY, expiry, step_end);
    consider(event, EVENT_ACTIVATION, activation, step_end);
    consider(event, is_arriving(world, p) ? EVENT_ARRIVAL : EVENT_SEGMENT_END, segment_end, step_end);
    if (rehit) consider(event, EVENT_LEAVING, rehit->expiry, step_end);
    if (rehit && event->kind == EVENT_LEAVING) event->body = rehit->body;
    if (event->kind == EVENT_ARRIVAL) {
        const struct body *aim = link_seen(world, p, LINK_AIM);
        struct filter filter = filter_of(world, p);
        /* An owner or a friend that it cannot hit is only a place to arrive at. */
        event->body = aim && aim->id != filter.ignored[1] && !filter_spares(&filter, aim) ? aim->id : 0;
        event->contact =
            (struct contact){.point = aim ? body_center(aim, event->time) : cold_of(world, p)->aim_point,
                             .normal = vec_negate(flight_forward(world, p, event->time))};
    }
    return first;
}

static void look_ahead(const struct world *world, struct projectile *p, const struct first_contact *search,
                       double horizon) {
    const struct arc *arc = &search->probe->arc;
    double dt = world->state.clock.dt;
    bool just_steered = page_bit(projectiles_page(&world->state.projectiles, p->slot)->steered, p->slot) &&
                        flight_start(world, p) >= world->state.clock.step_start;
    if (just_steered || p->expects_contact || world->frame.past.is_active || horizon - search->time < 2 * dt)
        return;

    double limit = lesser(look_ahead_limit(world), horizon - search->time + dt / 8);
    double span = look_ahead_limit(world) * (p->bounced ? SHARE_AFTER_BOUNCE : SHARE_AMONG_OBSTACLES);
    double bend = vec_dot(arc->acceleration, arc->acceleration);
    double speed_squared = vec_dot(arc->velocity, arc->velocity);
    /* The whole walk would wait for the root, which most shots are too fast to need. */
    if (bend * span * span > LOOK_AHEAD_BEND * LOOK_AHEAD_BEND * speed_squared)
        span = lesser(span,
                      greater(LOOK_AHEAD_BEND * sqrt(speed_squared / bend), SHORTEST_LOOK_AHEAD_TICKS * dt));
    /* Those that were launched together should not all look again on the same tick. */
    span = lesser(limit, span * (0.75 + 0.25 * random_unit(p->serial * RANDOM_INCREMENT)));
    if (span <= search->duration) return;

    struct outlook outlook =
        search_ahead(world, search->probe, search->filter, search->duration, span, limit);
    p->expects_contact = outlook.ends_at_surface;
    p->foreseen = outlook.foreseen;
    p->clear_for = rounded_down(search->time + outlook.clear_time - flight_start(world, p));
}

static void find_leaving(const struct world *world, const struct first_contact *search,
                         struct next_event *event) {
    for (const struct mark *mark = projectiles_mark(&world->state.projectiles, search->filter->passing); mark;
         mark = projectiles_mark(&world->state.projectiles, mark->next)) {
        if (!mark->until_left) continue;
        const struct body *body = bodies_seen(world, mark->body);
        double time = search->time;
        if (body && body->shape)
            time += body_exit_time(search->probe, &(struct body_span){body, time, search->duration, false});
        bool is_sooner =
            event->kind == EVENT_LEAVING ? time < event->time : event_gives_way(event, EVENT_LEAVING, time);
        if (!is_sooner || time == INFINITY) continue;
        event->kind = EVENT_LEAVING;
        event->time = time;
        event->body = mark->body;
    }
}

static void find_host_contact(struct world *world, const struct projectile *p, double duration,
                              struct next_event *event) {
    struct next_event contact = *event;
    bool has_contact = event->kind == EVENT_CONTACT;
    if (host_first_contact(world, p, event->from, duration, &contact) &&
        (has_contact ? contact.time < event->time : event_gives_way(event, EVENT_CONTACT, contact.time)))
        *event = contact;
}

static void find_contact(struct world *world, struct projectile *p, double duration, double horizon,
                         bool near_moving, struct next_event *event) {
    double needed = event->from + duration - flight_start(world, p);
    if (p->clear_for > needed && !near_moving && !p->cold && !world->env.settings.sweep) return;
    struct filter filter = filter_of(world, p);
    if (filter.mask == 0 && !filter.passing && !world->env.settings.sweep && is_predicting(world)) return;
    struct probe probe = flight_probe(world, p, event->from);
    struct first_contact search = {
        .world = world, .probe = &probe, .filter = &filter, .time = event->from, .duration = duration};
    if (p->clear_for <= needed) look_ahead(world, p, &search, horizon);
    bool has_seen_all = set_is_empty(&world->cache.index.sets[SET_STATIC]);
    if (p->clear_for <= needed) {
        p->expects_contact = false;
        has_seen_all =
            p->clear_for < 0 || !search_foreseen(&search, p->foreseen, flight_start(world, p) + p->clear_for);
        if (has_seen_all) search_first_contact(&search, SET_STATIC);
        p->foreseen.body = 0;
    }
    if (near_moving) search_movers(world, &search);
    if (filter.passing) find_leaving(world, &search, event);

    if (search.body && event_gives_way(event, EVENT_CONTACT, event->from + search.contact.time)) {
        event->kind = EVENT_CONTACT;
        event->time = event->from + search.contact.time;
        event->body = search.body->id;
        event->contact = search.contact;
        event->is_alone = has_seen_all && search.visits == 1 && !world->frame.past.is_active;
    }
    if (world->env.settings.sweep) find_host_contact(world, p, duration, event);
}

static void set_alarm(const struct world *world, const struct projectile *p, double horizon) {
    float wake = rounded_down(horizon - flight_start(world, p));
    if (flight_is_free(p) && p->clear_for < wake) wake = p->clear_for;
    if (next_event_needs_caller(world, p) || (p->cold && cold_of(world, p)->zones) ||
        (p->cold && flight_is_free(p) && is_passing(world, cold_of(world, p))))
        wake = -INFINITY;
    projectiles_block(&world->state.projectiles, p->slot)->wake[p->slot % LANES] = wake;
}

void next_event_find(struct world *world, struct projectile *p, double from, bool near_moving,
                     struct next_event *event) {
    ASSERT(p->alive && world->frame.stepping);
    event->kind = EVENT_NOTHING;
    event->slot = p->slot;
    event->serial = p->serial;
    event->chain = 0;
    event->time = INFINITY;
    if (p->bounced && flight_start(world, p) > world->state.clock.now + INSTANT) {
        end_wait_if_threatened(world, p);
        from = lesser(from, flight_start(world, p));
    }
    event->from = greater(from, flight_start(world, p));
    event->foreign = event->is_ray = event->is_alone = false;
    event->surface_velocity = vec_zero();

    /* A hop can start just after the step, and is scheduled in the next. */
    if (event->from > world->state.clock.step_end + INSTANT) return;

    if (ray_is_due(world, p)) {
        event->kind = EVENT_RAY;
        event->time = event->from;
        return;
    }
    double horizon = find_timed_event(world, p, event);
    double duration = greater(0, lesser(horizon, world->state.clock.step_end) + INSTANT - event->from);
    if (flight_is_free(p)) find_contact(world, p, duration, horizon, near_moving, event);
    if (p->cold && cold_of(world, p)->first_watch) watch_find_event(world, p, event->from, duration, event);
    if (world->state.zones.all.count > 0 || (p->cold && cold_of(world, p)->zones))
        zones_find_event(world, p, duration, near_moving, event);
    set_alarm(world, p, horizon);
}
