/* A projectile's next event. The exact sweep always covers the same span of the tick, whatever the cull and
 * the look ahead have ruled out, so neither can change a result. */
#include "base/random.h"
#include "sim/contact/contact.h"
#include "sim/steering/steering.h"
#include "sim/step/step.h"

/* A look ahead ends once the path has bent by about this many radians, as a fat arc meets many boxes. */
#define LOOK_AHEAD_BEND 0.35
#define SHORTEST_LOOK_AHEAD_TICKS 4

bool plan_gives_way(const struct plan *plan, enum plan_kind kind, double time) {
    return time < plan->time - INSTANT || (time <= plan->time + INSTANT && kind < plan->kind);
}

static float rounded_down(double seconds) {
    return (float)(seconds * (seconds > 0 ? 1 - 0x1p-22 : 1 + 0x1p-22));
}

static bool is_passing(const struct world *world, const struct extra *extra) {
    for (const struct mark *mark = fleet_mark(&world->fleet, extra->passing); mark;
         mark = fleet_mark(&world->fleet, mark->next))
        if (mark->until_left) return true;
    return false;
}

bool plan_needs_caller(const struct world *world, const struct projectile *p) {
    return (world->settings.sweep && flight_is_free(p)) || (p->extra && extra_of(world, p)->first_watch);
}

static void consider(struct plan *plan, enum plan_kind kind, double time, double step_end) {
    time = greater(time, plan->from);
    if (time > step_end + INSTANT || !plan_gives_way(plan, kind, time)) return;
    plan->kind = kind;
    plan->time = time;
}

static bool is_arriving(const struct world *world, const struct projectile *p) {
    const struct extra *extra = extra_of(world, p);
    const struct body *aim = link_body(world, p, LINK_AIM);
    if (!extra || !extra->arriving) return false;
    return aim ? !marks_contain(&world->fleet, extra->passing, aim->id) : extra->has_aim_point;
}

/* The events that need no search. Returns the first of their times, even if it is beyond this step. */
static double plan_by_the_clock(const struct world *world, const struct projectile *p, struct plan *plan) {
    double step_end = world->timeline.step_end;
    double expiry = p->birth + flight_life_time(world, p);
    double activation = steering_next_activation(world, p);
    double piece_end = flight_piece_end(world, p);
    double first = lesser(expiry, lesser(activation, piece_end));
    if (first > step_end + INSTANT) return first;

    consider(plan, PLAN_EXPIRY, expiry, step_end);
    consider(plan, PLAN_ACTIVATION, activation, step_end);
    consider(plan, is_arriving(world, p) ? PLAN_ARRIVAL : PLAN_PIECE_END, piece_end, step_end);
    if (plan->kind == PLAN_ARRIVAL) {
        const struct body *aim = link_body(world, p, LINK_AIM);
        plan->body = aim ? aim->id : 0;
        plan->contact =
            (struct contact){.point = aim ? body_center(aim, plan->time) : extra_of(world, p)->aim_point,
                             .normal = vec_negate(flight_forward(world, p, plan->time))};
    }
    return first;
}

static void look_ahead(const struct world *world, struct projectile *p, const struct first_contact *search,
                       double horizon) {
    const struct arc *arc = &search->probe->arc;
    double dt = world->timeline.dt;
    bool just_steered = page_bit(fleet_page(&world->fleet, p->slot)->steered, p->slot) &&
                        flight_start(world, p) >= world->timeline.step_start;
    if (just_steered || p->expects_contact || horizon - search->time < 2 * dt) return;

    double limit = lesser(look_ahead_limit(world), horizon - search->time + dt / 8);
    double span = look_ahead_limit(world) / 4;
    double bend = vec_dot(arc->acceleration, arc->acceleration);
    if (bend > 0)
        span = lesser(span, greater(LOOK_AHEAD_BEND * sqrt(vec_dot(arc->velocity, arc->velocity) / bend),
                                    SHORTEST_LOOK_AHEAD_TICKS * dt));
    /* Those that were launched together should not all look again on the same tick. */
    span = lesser(limit, span * (0.75 + 0.25 * random_unit(p->serial * RANDOM_INCREMENT)));
    if (span <= search->duration) return;

    struct outlook outlook = search_ahead(search, span, limit);
    p->expects_contact = outlook.ends_at_surface;
    p->foreseen = outlook.foreseen;
    p->clear_for = rounded_down(search->time + outlook.clear_time - flight_start(world, p));
}

static void plan_leaving(const struct world *world, const struct first_contact *search, struct plan *plan) {
    for (const struct mark *mark = fleet_mark(&world->fleet, search->filter->passing); mark;
         mark = fleet_mark(&world->fleet, mark->next)) {
        if (!mark->until_left) continue;
        const struct body *body = bodies_find(world, mark->body);
        double time = search->time;
        if (body && body->shape) {
            struct motion motion = body_motion(body, time);
            time += sweep_exit_time(search->probe, body->shape, &motion, search->duration);
        }
        bool is_sooner =
            plan->kind == PLAN_LEAVING ? time < plan->time : plan_gives_way(plan, PLAN_LEAVING, time);
        if (!is_sooner || time == INFINITY) continue;
        plan->kind = PLAN_LEAVING;
        plan->time = time;
        plan->body = mark->body;
    }
}

static void plan_host_contact(struct world *world, const struct projectile *p, double duration,
                              struct plan *plan) {
    struct plan contact = *plan;
    bool has_contact = plan->kind == PLAN_CONTACT;
    if (host_first_contact(world, p, plan->from, duration, &contact) &&
        (has_contact ? contact.time < plan->time : plan_gives_way(plan, PLAN_CONTACT, contact.time)))
        *plan = contact;
}

static void plan_contact(struct world *world, struct projectile *p, double duration, double horizon,
                         bool near_loose, struct plan *plan) {
    double needed = plan->from + duration - flight_start(world, p);
    if (p->clear_for > needed && !near_loose && !p->extra && !world->settings.sweep) return;
    struct probe probe = flight_probe(world, p, plan->from);
    struct filter filter = filter_of(world, p);
    struct first_contact search = {
        .world = world, .probe = &probe, .filter = &filter, .time = plan->from, .duration = duration};
    if (p->clear_for <= needed) look_ahead(world, p, &search, horizon);
    if (p->clear_for <= needed) {
        p->expects_contact = false;
        if (p->clear_for < 0 || !search_foreseen(&search, p->foreseen, flight_start(world, p) + p->clear_for))
            search_first_contact(&search, SET_SETTLED);
        p->foreseen.body = 0;
    }
    if (near_loose) search_first_contact(&search, SET_LOOSE);
    if (filter.passing) plan_leaving(world, &search, plan);

    if (search.body && plan_gives_way(plan, PLAN_CONTACT, plan->from + search.contact.time)) {
        plan->kind = PLAN_CONTACT;
        plan->time = plan->from + search.contact.time;
        plan->body = search.body->id;
        plan->contact = search.contact;
    }
    if (world->settings.sweep) plan_host_contact(world, p, duration, plan);
}

static void set_alarm(const struct world *world, const struct projectile *p, double horizon) {
    float wake = rounded_down(horizon - flight_start(world, p));
    if (flight_is_free(p) && p->clear_for < wake) wake = p->clear_for;
    if (plan_needs_caller(world, p) ||
        (p->extra && flight_is_free(p) && is_passing(world, extra_of(world, p))))
        wake = -INFINITY;
    fleet_block(&world->fleet, p->slot)->wake[p->slot % LANES] = wake;
}

void plan_next(struct world *world, struct projectile *p, double from, bool near_loose, struct plan *plan) {
    plan->kind = PLAN_NOTHING;
    plan->slot = p->slot;
    plan->serial = p->serial;
    plan->chain = 0;
    plan->time = INFINITY;
    plan->from = greater(from, flight_start(world, p));
    plan->foreign = false;
    plan->surface_velocity = vec_zero();

    /* A hop can start just after the step, and is planned in the next. */
    if (plan->from > world->timeline.step_end + INSTANT) return;

    double horizon = plan_by_the_clock(world, p, plan);
    double duration = greater(0, lesser(horizon, world->timeline.step_end) + INSTANT - plan->from);
    if (flight_is_free(p)) plan_contact(world, p, duration, horizon, near_loose, plan);
    if (p->extra && extra_of(world, p)->first_watch) sense_plan(world, p, plan->from, duration, plan);
    set_alarm(world, p, horizon);
}
