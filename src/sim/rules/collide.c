#include "sim/rules/collide.h"

#include "geometry/sweep/first_contact.h"
#include "sim/motion/aim.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/riding.h"
#include "sim/motion/steering.h"
#include "sim/motion/support.h"
#include "sim/query/first_contact.h"
#include "sim/query/placement.h"
#include "sim/query/surfaces.h"
#include "sim/rules/life.h"
#include "sim/store/deferred.h"
#include "sim/store/host_events.h"
#include "sim/store/links.h"
#include "sim/store/past.h"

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
    const struct next_event *event;
    double time;
    vector touching, clear; /* Its centre at the contact, and where the contact leaves it. */
    vector velocity, acceleration;
    vector normal, surface_velocity;
    double approach;
    double surface_acceleration; /* The most that spin curves its path, as the surface sees it. */
    bool on_target;
    bool is_skipped;             /* A script has said that it does not count. */
    struct encounter *encounter; /* What its scripts have changed. */
};

static void count_quick_contact(const struct world *world, struct projectile *p,
                                const struct impact *impact) {
    double flown = impact->time - flight_start(world, p);
    double speed = vec_distance(impact->velocity, impact->surface_velocity);
    bool is_quick = flown < 1e-3 && flown * speed < 20 * contact_clearance(impact->touching);
    /* Against the wall of a fast drum every hop is that short, and yet it is not wedged. */
    is_quick =
        is_quick && impact->surface_acceleration * flown * flown < contact_clearance(impact->touching) / 4;
    p->quick_contacts = is_quick ? (uint8_t)lesser(p->quick_contacts + 1, UINT8_MAX) : 0;
}

/* Whether anything will depend on the exact place where it ends up. */
static bool outlasts_contact(const struct world *world, const struct projectile *p) {
    const struct prefab *prefab = prefab_of(world, p);
    bool ends = prefab->response == RESPONSE_DESTROY ||
                (prefab->response == RESPONSE_EXPLODE && prefab->destroy_on_explosion);
    return !ends ||
           prefab->listens & (message_bit(MESSAGE_BEFORE_COLLISION) | message_bit(MESSAGE_COLLISION) |
                              message_bit(MESSAGE_EXPLODE) | message_bit(MESSAGE_DESTROY));
}

static void measure(struct world *world, struct projectile *p, const struct next_event *event,
                    const struct body *body, struct impact *impact) {
    struct arc arc = flight_arc(world, p, event->time);
    *impact = (struct impact){.event = event,
                              .time = event->time,
                              .touching = arc.position,
                              .velocity = p->cold ? flight_velocity(world, p, event->time) : arc.velocity,
                              .acceleration = arc.acceleration,
                              .normal = event->contact.normal,
                              .surface_velocity = event->surface_velocity,
                              .on_target = body && body->is_target,
                              .encounter = &world->frame.encounters[0]};
    if (body && body->moves && !event->foreign && !event->is_ray) {
        struct motion motion =
            body_part_motion(body, body->is_posed ? event->contact.given_part : 0, event->time);
        impact->surface_velocity = motion_velocity_at(&motion, event->contact.point);
        impact->surface_acceleration =
            vec_length(motion.spin) * (vec_distance(impact->surface_velocity, motion.arc.velocity) +
                                       2 * vec_distance(impact->velocity, impact->surface_velocity));
    }
    impact->approach = -vec_dot(vec_sub(impact->velocity, impact->surface_velocity), impact->normal);
    count_quick_contact(world, p, impact);
    if (event->kind == EVENT_ARRIVAL) {
        impact->clear = arc.position;
    } else if (outlasts_contact(world, p)) {
        impact->clear = place_after_contact(world, p, event, &arc, impact->surface_velocity);
        /* With no room to get out, it would only hit the same body again and again. */
        if (event->contact.started_inside && vec_distance(impact->clear, impact->touching) <
                                                 -event->contact.gap - inside_depth(impact->touching))
            p->quick_contacts = CONTACTS_BEFORE_STUCK;
    } else {
        impact->clear = vec_add_scaled(arc.position, impact->normal,
                                       contact_clearance(arc.position) - event->contact.gap);
    }
}

static bool is_silent(const struct world *world, const struct projectile *p, const struct impact *impact) {
    const struct prefab *prefab = prefab_of(world, p);
    if (impact->event->kind != EVENT_CONTACT || impact->event->contact.started_inside) return false;
    if (!p->bounced) return prefab->response == RESPONSE_BOUNCE && impact->approach < SLOWEST_REBOUND;
    /* A dead ball that rolls into an enemy, or is trodden on, must still hear of it. */
    double loud = impact->on_target && p->supported ? SLOWEST_REBOUND : LOUD_IMPACT;
    return impact->approach * prefab->bounciness < SLOWEST_REBOUND && impact->approach < loud;
}

static void search_corner(struct world *world, const struct projectile *p, const struct impact *impact,
                          struct surfaces *surfaces) {
    struct probe probe = flight_probe(world, p, impact->time);
    struct filter filter = filter_of(world, p);
    probe.arc.position = impact->clear;
    search_surfaces(world, &probe, &filter, impact->time, 20 * contact_clearance(impact->clear), surfaces);
}

static vector slide_out_of_corner(struct world *world, const struct projectile *p,
                                  const struct impact *impact, vector velocity) {
    struct surfaces surfaces;
    double floors[MAX_SURFACES];
    double pushes[MAX_SURFACES];
    search_corner(world, p, impact, &surfaces);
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
        impact->event->contact.started_inside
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
    if (impact->event->contact.started_inside) return 0;
    vector lift = vec_sub(impact->clear, impact->touching);
    if (vec_dot(impact->acceleration, lift) >= 0 || !vec_is_zero(impact->surface_velocity)) return 0;
    double seconds = vec_dot(lift, velocity) / vec_dot(velocity, velocity);
    return seconds > INSTANT ? lesser(seconds, LONGEST_HEAD_START) : 0;
}

/* The moving body that alone holds a wedged projectile, or NULL if it is still or others touch it too. */
static struct body *wedging_body(struct world *world, const struct projectile *p,
                                 const struct impact *impact) {
    struct body *body = bodies_find(world, impact->event->body);
    if (!body || !body_as_seen(world, body)->moves || body->is_proxy || body->is_disabled) return NULL;
    struct surfaces surfaces;
    search_corner(world, p, impact, &surfaces);
    for (size_t i = 0; i < surfaces.count; i++)
        if (surfaces.items[i].serial != body->serial) return NULL;
    return body;
}

/* A stopped projectile hits nothing, so a moving body would pass through it. It rides on that body instead.
 */
static void get_stuck(struct world *world, struct projectile *p, const struct impact *impact,
                      vector position) {
    struct body *carrier = wedging_body(world, p, impact);
    flight_stop(world, p, impact->time, position);
    if (carrier && p->cold) riding_mount(world, p, carrier, impact->time, position);
}

static void bounce(struct world *world, struct projectile *p, const struct impact *impact) {
    const struct prefab *prefab = prefab_of(world, p);
    const struct encounter *encounter = impact->encounter;
    vector position = encounter->position_set ? flight_position(world, p, impact->time) : impact->clear;
    if (p->quick_contacts >= CONTACTS_BEFORE_STUCK) {
        get_stuck(world, p, impact, position);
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
    const struct next_event *event = impact->event;
    const struct encounter *encounter = impact->encounter;
    bool is_hit = impact->on_target && !impact->is_skipped;
    struct projectile_cold *cold = projectiles_need_cold(world->env.allocator, &world->state.projectiles, p);
    if (!remember_failure(world,
                          cold && (!event->body || marks_add(world->env.allocator, &world->state.projectiles,
                                                             &cold->passing, event->body, !is_hit)))) {
        projectile_destroy(world, projectile_id(p));
        return;
    }
    double expiry = is_hit ? rehit_time(world, p) : 0;
    if (is_hit) projectiles_mark(&world->state.projectiles, cold->passing)->expiry = expiry;
    if (event->foreign && expiry == 0) {
        cold->passes_host_surface = true;
        cold->passing_user_id = event->user_id;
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
        !(p->falling && impact->event->body && !bodies_seen(world, impact->event->body)))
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
    event->has_triangle = hit->has_triangle;
    event->triangle = hit->triangle;
    event->body_is_target = hit->is_target;
    event->started_inside = hit->started_inside;
}

/* One projectile's part in a collision that scripts hear of. */
struct strike {
    struct projectile *p;
    salvo_id id;
    struct impact impact;
    salvo_hit hit;
    salvo_id aim; /* The target that it has arrived at, if any. */
    enum response response;
};

/* Puts the projectile at the contact. */
static void begin_strike(struct world *world, struct strike *strike, const struct body *body) {
    const struct impact *impact = &strike->impact;
    const struct next_event *event = impact->event;
    const struct clock *clock = &world->state.clock;
    struct projectile *p = strike->p;
    const struct body *aim = event->kind == EVENT_ARRIVAL ? link_body(world, p, LINK_AIM) : NULL;
    strike->id = projectile_id(p);
    strike->aim = aim ? aim->id : 0;
    strike->hit = hit_from_contact(world, body, &event->contact);
    strike->hit.fraction = clock->dt > 0 ? lesser(1, (clock->shown - clock->step_start) / clock->dt) : 0;
    if (event->foreign && event->user_id) strike->hit.user_id = event->user_id;

    flight_store(world, p, impact->time, strike->hit.started_inside ? impact->touching : impact->clear,
                 &(struct flight_segment){impact->velocity, impact->acceleration, INFINITY, vec_zero()});
    strike->response = p->state == SALVO_RIGIDBODY ? RESPONSE_RIGIDBODY : prefab_of(world, p)->response;
    *impact->encounter = (struct encounter){p, impact->normal, false, false};
}

static inline void ask_scripts(struct world *world, struct strike *strike, enum message message) {
    if (strike->impact.is_skipped || !prefab_listens(prefab_of(world, strike->p), message)) return;
    struct collision collision = {strike->hit, world->state.clock.shown, strike->response, false};
    send_message(world, strike->p, message, (union message_argument){.collision = &collision});
    strike->impact.is_skipped = collision.is_skipped;
    strike->response = collision.is_skipped ? RESPONSE_NOTHING : collision.response;
}

/* Tells the host, unless a script skips the hit. False if that ends a prediction. */
static bool confirm(struct world *world, struct strike *strike) {
    ask_scripts(world, strike, MESSAGE_BEFORE_COLLISION);
    if (strike->impact.is_skipped) return true;
    report(world, strike->p, &strike->hit);
    if (observer_see(world, strike->p, &strike->hit)) return true;
    *strike->impact.encounter = (struct encounter){0};
    life_discard(world, strike->p);
    return false;
}

/* An arrival that hit no body happens once, unless a script has chosen another aim. */
static void drop_reached_aim(struct world *world, const struct strike *strike) {
    if (strike->impact.event->kind != EVENT_ARRIVAL || strike->hit.body ||
        strike->response <= RESPONSE_DESTROY)
        return;
    const struct projectile_cold *cold = cold_of(world, strike->p);
    const struct body *aim = link_body(world, strike->p, LINK_AIM);
    if (aim ? aim->id == strike->aim : cold->has_aim_point && vec_equal(cold->aim_point, strike->hit.point))
        (void)aim_change(world, strike->p, 0, NULL);
}

static void end_strike(struct world *world, const struct strike *strike) {
    const struct impact *impact = &strike->impact;
    struct projectile *p = strike->p;
    bool survived =
        strike->response == RESPONSE_EXPLODE && projectiles_find(&world->state.projectiles, strike->id);
    if (survived && flight_is_free(p) && !impact->encounter->velocity_set)
        flight_stop(world, p, impact->time, flight_position(world, p, impact->time));
    *impact->encounter = (struct encounter){0};
}

/* Every script is asked before anything bounces, explodes or dies, so neither of two that meet has the edge.
 */
static inline void resolve(struct world *world, struct strike *strikes, size_t count) {
    defer_begin(world);
    for (size_t i = 0; i < count; i++) {
        if (confirm(world, &strikes[i])) continue;
        defer_end(world);
        return;
    }
    for (size_t i = 0; i < count; i++)
        ask_scripts(world, &strikes[i],
                    strikes[i].p->state == SALVO_RIGIDBODY ? MESSAGE_COLLISION_ENTER : MESSAGE_COLLISION);
    for (size_t i = 0; i < count; i++) {
        respond(world, strikes[i].p, &strikes[i].impact, strikes[i].response);
        drop_reached_aim(world, &strikes[i]);
        strikes[i].impact.encounter->velocity_set = false;
    }
    defer_end(world);
    for (size_t i = 0; i < count; i++)
        end_strike(world, &strikes[i]);
}

/* A contact too soft to report is a bounce, unless a script skips it. */
static inline void touch(struct world *world, struct strike *strike, const struct body *body) {
    if (!prefab_listens(prefab_of(world, strike->p), MESSAGE_BEFORE_COLLISION)) {
        bounce(world, strike->p, &strike->impact);
        return;
    }
    begin_strike(world, strike, body);
    defer_begin(world);
    ask_scripts(world, strike, MESSAGE_BEFORE_COLLISION);
    respond(world, strike->p, &strike->impact,
            strike->impact.is_skipped ? RESPONSE_NOTHING : RESPONSE_BOUNCE);
    defer_end(world);
    *strike->impact.encounter = (struct encounter){0};
}

/* The projectile whose hitbox `p` has touched, if that one can hit `p` too. */
static struct projectile *opponent_of(const struct world *world, const struct projectile *p,
                                      const struct next_event *event, const struct body *body) {
    if (!body || !body->is_proxy || event->kind != EVENT_CONTACT || event->foreign ||
        world->frame.past.is_active)
        return NULL;
    struct projectile *other = projectiles_find(&world->state.projectiles, body->id);
    const struct body *hitbox = bodies_find(world, projectile_id(p));
    if (!hitbox || !flight_is_free(other)) return NULL;
    /* A hitbox keeps its course until the step ends, so one that has turned may be far from it. */
    vector place = flight_position(world, other, flight_now(world, other));
    if (vec_distance(place, body_center(body, event->time)) > body->reach) return NULL;
    struct filter filter = filter_of(world, other);
    return filter_allows(world, &filter, hitbox) ? other : NULL;
}

/* The opponent's side of a contact. Unless it is inside the first one's hitbox and must be pushed out, it
 * takes the first one's contact, turned round, and stays where it is: their radii may differ. */
static void measure_opponent(struct world *world, const struct strike *first, struct strike *second,
                             struct next_event *event) {
    const struct body *hitbox = bodies_find(world, projectile_id(first->p));
    *event = (struct next_event){.kind = EVENT_CONTACT, .body = hitbox->id};
    event->from = event->time = flight_now(world, second->p);
    struct probe probe = flight_probe(world, second->p, event->from);
    struct motion motion = body_motion(hitbox, event->from);
    bool is_inside = sweep_first_contact(&probe, hitbox->shape, &motion, INSTANT, INSTANT, &event->contact) &&
                     event->contact.started_inside;
    if (!is_inside) event->contact = (struct contact){.point = first->impact.event->contact.point};
    /* Two with one centre would otherwise be pushed the same way, and never part. */
    event->contact.normal = vec_negate(first->impact.normal);
    measure(world, second->p, event, hitbox, &second->impact);
    if (!is_inside) second->impact.clear = second->impact.touching;
    second->impact.encounter = &world->frame.encounters[1];
}

void collide(struct world *world, struct projectile *p, struct next_event *event) {
    ASSERT(p->alive && flight_is_free(p) && world->frame.in_event);
    const struct body *body = bodies_seen(world, event->body);
    /* A rewound shot may arrive at an aim that was not there yet. */
    if (!body && event->kind == EVENT_ARRIVAL && world->frame.past.is_active) event->body = 0;
    if (event->body && !body) {
        flight_reschedule(world, p, greater(event->from, event->time - INSTANT));
        return;
    }
    if (event->contact.started_inside && !event->foreign && prefab_of(world, p)->shape)
        face_own_side(world, p, event);
    struct strike strikes[2];
    struct strike *first = &strikes[0], *second = &strikes[1];
    first->p = p;
    measure(world, p, event, body, &first->impact);
    if (is_silent(world, p, &first->impact)) {
        touch(world, first, body);
        return;
    }
    second->p = opponent_of(world, p, event, body);
    if (!second->p) {
        begin_strike(world, first, body);
        resolve(world, strikes, 1);
        return;
    }
    /* A ghost has no hitbox, so this is no prediction and both go on. */
    struct next_event answer;
    measure_opponent(world, first, second, &answer);
    begin_strike(world, first, body);
    begin_strike(world, second, bodies_find(world, answer.body));
    resolve(world, strikes, 2);
}
