/* A contact: its event, its message and its response. */
#include "sim/contact/contact.h"
#include "sim/projectile.h"
#include "sim/steering/steering.h"
#include "sim/step/step.h"

/* An impact this fast is reported however dead the rebound. */
#define LOUD_IMPACT 1.0
#define LONGEST_HEAD_START 1e-4
#define LOW_HOP_REACHES 2

enum {
    /* Contacts with next to no flight between them: first it slides out, and failing that it is stuck. */
    CONTACTS_BEFORE_SLIDING = 64,
    CONTACTS_BEFORE_STUCK = 128
};

struct impact {
    const struct plan *plan;
    double time;
    vector touching, clear; /* Its centre at the contact, and where the contact leaves it. */
    vector velocity, acceleration;
    vector normal, surface_velocity;
    double approach;
    bool on_target;
};

salvo_hit hit_from_contact(const struct world *world, const struct body *body,
                           const struct contact *contact) {
    name_id material = contact->material || !body ? contact->material : body->material;
    return (salvo_hit){.point = contact->point,
                       .normal = contact->normal,
                       .body = body ? body->id : 0,
                       .user_id = body ? body->user_id : 0,
                       .part = text_of(world, contact->part),
                       .material = text_of(world, material),
                       .is_target = body && body->is_target,
                       .started_inside = contact->started_inside};
}

static void count_quick_contact(const struct world *world, struct projectile *p,
                                const struct impact *impact) {
    double flown = impact->time - flight_start(world, p);
    double speed = vec_distance(impact->velocity, impact->surface_velocity);
    bool is_quick = flown < 1e-3 && flown * speed < 20 * contact_clearance(impact->touching);
    p->quick_contacts = is_quick ? (uint8_t)lesser(p->quick_contacts + 1, UINT8_MAX) : 0;
}

/* Whether anything will depend on the exact place where it ends up. */
static bool outlasts_contact(const struct world *world, const struct projectile *p) {
    const struct prefab *prefab = prefab_of(world, p);
    bool ends = prefab->response == RESPONSE_DESTROY ||
                (prefab->response == RESPONSE_EXPLODE && prefab->destroy_on_explosion);
    return !ends || prefab->listens & (message_bit(MESSAGE_COLLISION) | message_bit(MESSAGE_EXPLODE) |
                                       message_bit(MESSAGE_DESTROY));
}

static void measure(struct world *world, struct projectile *p, const struct plan *plan,
                    const struct body *body, struct impact *impact) {
    struct arc arc = flight_arc(world, p, plan->time);
    *impact = (struct impact){.plan = plan,
                              .time = plan->time,
                              .touching = arc.position,
                              .velocity = p->extra ? flight_velocity(world, p, plan->time) : arc.velocity,
                              .acceleration = arc.acceleration,
                              .normal = plan->contact.normal,
                              .surface_velocity = plan->surface_velocity,
                              .on_target = body && body->is_target};
    if (body && body->moves && !plan->foreign) {
        struct motion motion = body_motion(body, plan->time);
        impact->surface_velocity = motion_velocity_at(&motion, plan->contact.point);
    }
    impact->approach = -vec_dot(vec_sub(impact->velocity, impact->surface_velocity), impact->normal);
    count_quick_contact(world, p, impact);
    if (plan->kind == PLAN_ARRIVAL) {
        impact->clear = arc.position;
    } else if (outlasts_contact(world, p)) {
        impact->clear = place_after_contact(world, p, plan, vec_sub(arc.velocity, impact->surface_velocity));
    } else {
        impact->clear =
            vec_add_scaled(arc.position, impact->normal, contact_clearance(arc.position) - plan->contact.gap);
    }
}

static bool is_silent(const struct world *world, const struct projectile *p, const struct impact *impact) {
    const struct prefab *prefab = prefab_of(world, p);
    if (impact->plan->kind != PLAN_CONTACT || impact->plan->contact.started_inside) return false;
    if (!p->bounced) return prefab->response == RESPONSE_BOUNCE && impact->approach < SLOWEST_REBOUND;
    /* A dead ball that rolls into an enemy, or is trodden on, must still hear of it. */
    double loud = impact->on_target && p->supported ? SLOWEST_REBOUND : LOUD_IMPACT;
    return impact->approach * prefab->bounciness < SLOWEST_REBOUND && impact->approach < loud;
}

static vector slide_out_of_corner(struct world *world, const struct projectile *p,
                                  const struct impact *impact, vector velocity) {
    struct probe probe = flight_probe(world, p, impact->time);
    struct filter filter = filter_of(world, p);
    struct surfaces surfaces;
    double floors[MAX_SURFACES];
    double pushes[MAX_SURFACES];
    probe.arc.position = impact->clear;
    search_surfaces(world, &probe, &filter, impact->time, 20 * contact_clearance(impact->clear), &surfaces);
    for (size_t i = 0; i < surfaces.count; i++)
        floors[i] = vec_dot(surfaces.items[i].velocity, surfaces.items[i].normal);
    return surfaces_push(&surfaces, velocity, floors, pushes);
}

/* Relative to the surface. Sets whether it now slides. */
static vector rebound(const struct prefab *prefab, struct projectile *p, const struct impact *impact) {
    vector slip = vec_reject(vec_sub(impact->velocity, impact->surface_velocity), impact->normal);
    double approach = greater(0, impact->approach);
    double leaving = impact->approach > 0 ? approach * prefab->bounciness : -impact->approach;
    /* The clearance lifts it, and it pays for that in speed. */
    double lift_cost =
        impact->plan->contact.started_inside
            ? 0
            : lesser(0, 2 * vec_dot(impact->acceleration, vec_sub(impact->clear, impact->touching)));
    /* In a hollow, each lift would start another slide to the bottom, unless the slide pays what is left. */
    double debt = p->supported ? -lift_cost - approach * approach : 0;
    if (debt > 0) slip = vec_scale(slip, sqrt(1 - lesser(1, debt / vec_dot(slip, slip))));
    leaving = sqrt(greater(0, leaving * leaving + lift_cost));
    p->supported = leaving < SLOWEST_REBOUND;
    if (p->supported) leaving = 0;

    double braking = prefab->friction * (impact->approach > 0 ? approach + leaving : 0);
    if (braking > 0) slip = vec_scale(slip, 1 - lesser(1, braking / vec_length(slip)));
    return vec_add_scaled(slip, impact->normal, leaving);
}

/* Turning over within a hop this low would swing it into the ground, and lifting it out would add energy. */
static bool hops_low(const salvo_shape *shape, const struct impact *impact, vector velocity) {
    vector leaving = vec_sub(velocity, impact->surface_velocity);
    return vec_dot(leaving, leaving) < LOW_HOP_REACHES * 2 * vec_length(impact->acceleration) * shape->reach;
}

/* A shape that slides holds still; one that flies off turns to its new heading, and needs room for that. */
static void restart_shape(struct world *world, struct projectile *p, const struct impact *impact, double time,
                          vector position, vector velocity) {
    bool holds = p->supported || hops_low(prefab_of(world, p)->shape, impact, velocity);
    if (holds) flight_pose(world, p, time, flight_rotation(world, p, time), vec_zero());
    if (!holds && p->state == SALVO_FLYING) p->posed = !prefab_of(world, p)->auto_rotate;
    flight_restart(world, p, time, position, velocity);
    if (!p->posed) flight_restart(world, p, time, place_after_turn(world, p, time), velocity);
}

/* The clearance is a head start on a hop. Unless it waits that out, each hop lands early. */
static double head_start(const struct impact *impact, vector velocity) {
    vector lift = vec_sub(impact->clear, impact->touching);
    if (vec_dot(impact->acceleration, lift) >= 0 || !vec_is_zero(impact->surface_velocity)) return 0;
    double seconds = vec_dot(lift, velocity) / vec_dot(velocity, velocity);
    return seconds > INSTANT ? lesser(seconds, LONGEST_HEAD_START) : 0;
}

static void bounce(struct world *world, struct projectile *p, const struct impact *impact) {
    const struct prefab *prefab = prefab_of(world, p);
    const struct encounter *encounter = &world->timeline.encounter;
    vector position = encounter->position_set ? flight_position(world, p, impact->time) : impact->clear;
    if (p->quick_contacts >= CONTACTS_BEFORE_STUCK) {
        flight_stop(world, p, impact->time, position);
        return;
    }
    p->bounced = true;
    links_clear_supports(world, p);
    vector velocity = encounter->velocity_set ? flight_velocity(world, p, impact->time)
                                              : vec_add(impact->surface_velocity, rebound(prefab, p, impact));
    if (p->quick_contacts >= CONTACTS_BEFORE_SLIDING) {
        velocity = slide_out_of_corner(world, p, impact, velocity);
        p->supported = true;
    }
    support_roll(world, p, impact->time, impact->normal, vec_sub(velocity, impact->surface_velocity));
    bool is_scripted = encounter->position_set || encounter->velocity_set;
    double time = impact->time + (p->supported || is_scripted ? 0 : head_start(impact, velocity));
    if (prefab->shape) {
        restart_shape(world, p, impact, time, position, velocity);
    } else {
        flight_restart(world, p, time, position, velocity);
    }
}

static void pass_through(struct world *world, struct projectile *p, const struct impact *impact) {
    const struct plan *plan = impact->plan;
    const struct encounter *encounter = &world->timeline.encounter;
    struct extra *extra = fleet_need_extra(world->allocator, &world->fleet, p);
    if (!remember_failure(world,
                          extra && (!plan->body || marks_add(world->allocator, &world->fleet, &extra->passing,
                                                             plan->body, !impact->on_target)))) {
        projectile_destroy(world, projectile_id(p));
        return;
    }
    if (plan->foreign) {
        extra->passes_host_surface = true;
        extra->passing_user_id = plan->user_id;
    }
    p->quick_contacts = 0;
    if (!encounter->velocity_set) steering_resume(world, p);
    flight_restart(world, p, impact->time,
                   encounter->position_set ? flight_position(world, p, impact->time) : impact->touching,
                   flight_velocity(world, p, impact->time));
}

static void respond(struct world *world, struct projectile *p, const struct impact *impact,
                    enum response response) {
    if (response == RESPONSE_EXPLODE) projectile_explode(world, projectile_id(p));
    if (response == RESPONSE_DESTROY) projectile_destroy(world, projectile_id(p));
    if (!flight_is_free(p)) return;
    if (response == RESPONSE_NOTHING) pass_through(world, p, impact);
    /* One that was dropped by the very body that it hit has nothing to stop against. */
    if (response == RESPONSE_STOP &&
        !(p->falling && impact->plan->body && !bodies_find(world, impact->plan->body)))
        flight_stop(world, p, impact->time, flight_position(world, p, impact->time));
    if (response == RESPONSE_RIGIDBODY) flight_set_state(world, p, SALVO_RIGIDBODY);
    if (response == RESPONSE_BOUNCE || response == RESPONSE_RIGIDBODY) bounce(world, p, impact);
}

static void report(struct world *world, const struct projectile *p, const salvo_hit *hit) {
    salvo_event *event = events_add_about(world, SALVO_EVENT_COLLISION, p);
    if (!event) return;
    event->body = hit->body;
    event->body_user_id = hit->user_id;
    event->point = hit->point;
    event->normal = hit->normal;
    event->part = hit->part;
    event->material = hit->material;
    event->body_is_target = hit->is_target;
    event->started_inside = hit->started_inside;
}

static enum response ask_scripts(struct world *world, const struct projectile *p, const salvo_hit *hit) {
    const struct prefab *prefab = prefab_of(world, p);
    bool is_rigid = p->state == SALVO_RIGIDBODY;
    enum response response = is_rigid ? RESPONSE_RIGIDBODY : prefab->response;
    enum message message = is_rigid ? MESSAGE_COLLISION_ENTER : MESSAGE_COLLISION;
    if (!prefab_listens(prefab, message)) return response;
    struct collision collision = {*hit, world->timeline.shown, response};
    send_message(world, p, message, (union message_argument){.collision = &collision});
    return collision.response;
}

static void strike(struct world *world, struct projectile *p, const struct impact *impact,
                   const salvo_hit *hit) {
    struct encounter *encounter = &world->timeline.encounter;
    salvo_id id = projectile_id(p);
    flight_store(world, p, impact->time, hit->started_inside ? impact->touching : impact->clear,
                 &(struct piece){impact->velocity, impact->acceleration, INFINITY, vec_zero()});
    report(world, p, hit);
    if (world->ghost && !ghost_note_hit(world, p, hit)) return;

    *encounter = (struct encounter){p, impact->normal, false, false};
    defer_begin(world);
    enum response response = ask_scripts(world, p, hit);
    respond(world, p, impact, response);
    /* A point is reached once. */
    if (impact->plan->kind == PLAN_ARRIVAL && !hit->body && response > RESPONSE_DESTROY &&
        extra_of(world, p)->has_aim_point && vec_equal(extra_of(world, p)->aim_point, hit->point))
        (void)aim_change(world, p, 0, NULL);
    encounter->velocity_set = false;
    defer_end(world);

    bool survived = response == RESPONSE_EXPLODE && fleet_find(&world->fleet, id);
    if (survived && flight_is_free(p) && !encounter->velocity_set)
        flight_stop(world, p, impact->time, flight_position(world, p, impact->time));
    *encounter = (struct encounter){0};
}

void collide(struct world *world, struct projectile *p, struct plan *plan) {
    const struct body *body = bodies_find(world, plan->body);
    if (plan->body && !body) {
        flight_replan(world, p, greater(plan->from, plan->time - INSTANT));
        return;
    }
    if (plan->contact.started_inside && !plan->foreign && prefab_of(world, p)->shape)
        face_own_side(world, p, plan);
    struct impact impact;
    measure(world, p, plan, body, &impact);
    if (is_silent(world, p, &impact)) {
        bounce(world, p, &impact);
        return;
    }
    const struct timeline *timeline = &world->timeline;
    salvo_hit hit = hit_from_contact(world, body, &plan->contact);
    hit.fraction = timeline->dt > 0 ? lesser(1, (timeline->shown - timeline->step_start) / timeline->dt) : 0;
    if (plan->foreign && plan->user_id) hit.user_id = plan->user_id;
    strike(world, p, &impact, &hit);
}
