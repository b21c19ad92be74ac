#include "sim/query/placement.h"

#include "sim/query/body_geometry.h"
#include "sim/query/first_contact.h"
#include "sim/query/surfaces.h"
#include "sim/space/body_index.h"
#include "sim/space/grid_walk.h"
#include "sim/store/flight.h"
#include "sim/store/past.h"

/* How far back along its path a projectile is certainly on the near side of every surface. */
#define BACK_OFF 1e-5
/* No push takes a projectile nearer than this to a surface, or a crush would end with its side of it unknown.
 */
#define NEAREST_APPROACH 1e-7

static vector push_clear(const struct surfaces *surfaces, double clearance) {
    double floors[MAX_SURFACES];
    double pushes[MAX_SURFACES];
    for (size_t i = 0; i < surfaces->count; i++)
        floors[i] = clearance - surfaces->items[i].gap;
    return surfaces_push(surfaces, vec_zero(), floors, pushes);
}

/* The body in the way of a push, or NULL. The contact's time is a share of the push. */
static const struct body *find_obstacle(struct world *world, struct probe probe, const struct filter *filter,
                                        double time, vector push, struct contact *contact) {
    probe.arc = (struct arc){probe.arc.position, push, vec_zero()};
    struct first_contact search = {
        .world = world, .probe = &probe, .filter = filter, .time = time, .duration = 1.25, .frozen = true};
    search_first_contact(&search, SET_STATIC);
    search_movers(world, &search);
    *contact = search.contact;
    return search.body;
}

/* As much of the push as meets nothing. */
static vector checked_push(struct world *world, struct probe probe, const struct filter *filter, double time,
                           vector push) {
    struct contact contact;
    if (!find_obstacle(world, probe, filter, time, push, &contact)) return push;
    bool has_room = -vec_dot(push, contact.normal) * contact.time / 2 >= NEAREST_APPROACH;
    return has_room ? vec_scale(push, contact.time / 2) : vec_zero();
}

/* A shape that has turned may stick through a triangle, and the shortest way out of that can lead to its far
 * side. If the push takes the shape's origin through a surface, this gives one away from that surface. */
static vector push_on_own_side(struct world *world, struct probe probe, const struct filter *filter,
                               double time, vector push) {
    struct probe origin = {probe.arc, 0, NULL, quat_identity(), probe.walker};
    struct contact crossing;
    const struct body *body =
        vec_is_zero(push) ? NULL : find_obstacle(world, origin, filter, time, push, &crossing);
    if (!body || crossing.started_inside) return push;

    double reach = probe.shape->reach;
    probe.arc = (struct arc){probe.arc.position, crossing.normal, vec_zero()};
    double depth = lesser(body_exit_time(&probe, &(struct body_span){body, time, reach, true}), reach);
    push = vec_scale(crossing.normal, depth + contact_clearance(probe.arc.position));
    return checked_push(world, origin, filter, time, push);
}

void face_own_side(struct world *world, const struct projectile *p, struct next_event *event) {
    struct contact *contact = &event->contact;
    struct probe probe = flight_probe(world, p, event->time);
    struct filter filter = filter_of(world, p);
    double clearance = contact_clearance(probe.arc.position);
    vector given = vec_scale(contact->normal, clearance - contact->gap);
    sets_prepare_for_flights(world);
    vector push = push_on_own_side(world, probe, &filter, event->time, given);
    if (vec_equal(push, given)) return;
    contact->normal = vec_unit_or(push, vec_negate(contact->normal));
    contact->gap = clearance - vec_length(push);
}

static vector leave_corner(struct world *world, struct probe probe, const struct filter *filter, double time,
                           struct surfaces *surfaces) {
    double clearance = contact_clearance(probe.arc.position);
    for (int round = 0; round < 3; round++) {
        vector push = push_clear(surfaces, clearance);
        double length = vec_length(push);
        if (length < clearance / 16) break;
        push = vec_scale(push, lesser(1, 8 * clearance / length));
        probe.arc.position = vec_add(probe.arc.position, checked_push(world, probe, filter, time, push));
        search_surfaces(world, &probe, filter, time, 2 * clearance, surfaces);
    }
    return probe.arc.position;
}

/* The way out of one body may lead through another, such as the wall behind it. This stops short of that. */
static vector push_out_of(struct world *world, const struct projectile *p, const struct next_event *event,
                          vector position, vector push) {
    struct probe origin = {{.position = position}, 0, NULL, quat_identity(), world->env.catalog->walker};
    struct filter filter = filter_of(world, p);
    struct contact crossing;
    filter.mask &= ~((uint64_t)1 << LAYER_PROJECTILES);
    filter.ignored[0] = event->body;
    sets_prepare_for_flights(world);
    if (find_obstacle(world, origin, &filter, event->time, push, &crossing) && !crossing.started_inside)
        push =
            vec_scale(push, clamp(crossing.time - 2 * contact_clearance(position) / vec_length(push), 0, 1));
    return vec_add(position, push);
}

/* A sphere or a capsule has no corner, and one that is not tiny has one normal all over a BACK_OFF. */
static bool is_smooth(const struct body *body) {
    const salvo_shape *shape = body ? body->shape : NULL;
    return shape && (shape->kind == SHAPE_SPHERE || shape->kind == SHAPE_CAPSULE) &&
           shape->radius > 1000 * BACK_OFF;
}

vector place_after_contact(struct world *world, const struct projectile *p, const struct next_event *event,
                           const struct arc *touching, vector surface_velocity) {
    const struct contact *contact = &event->contact;
    double clearance = contact_clearance(touching->position);
    vector pushed = vec_add_scaled(touching->position, contact->normal, clearance - contact->gap);
    if (contact->started_inside && !event->foreign)
        return push_out_of(world, p, event, touching->position,
                           vec_scale(contact->normal, clearance - contact->gap));
    /* A push that is small beside the radius can only dent a neighbour, which the next contact mends. */
    bool is_plain_touch = contact->gap > -BACK_OFF && p->quick_contacts == 0;
    if ((is_plain_touch && !prefab_of(world, p)->shape && flight_radius(world, p) >= 4 * clearance) ||
        event->foreign)
        return pushed;

    struct probe probe = flight_probe(world, p, event->time);
    if (probe.shape) probe.rotation = flight_rotation(world, p, event->from);
    struct filter filter = filter_of(world, p);
    const struct body *body = bodies_seen(world, event->body);
    if (is_plain_touch && !probe.shape && is_smooth(body) &&
        ((event->is_alone && 3 * clearance < BOX_MARGIN) ||
         is_only_body_near(world, body, &probe, &filter, event->time, 3 * clearance)))
        return pushed;

    vector relative_velocity = vec_sub(touching->velocity, surface_velocity);
    double speed = vec_length(relative_velocity);
    double flown = event->time - flight_start(world, p);
    vector back = speed > 0 ? vec_scale(relative_velocity, -lesser(BACK_OFF / speed, flown)) : vec_zero();
    if (body && body->moves && !vec_is_zero(back)) {
        /* As a moving body sees it, the way back is not the way that it came, and another body may be there.
         */
        struct contact contact_behind;
        sets_prepare_for_flights(world);
        const struct body *behind = find_obstacle(world, probe, &filter, event->time, back, &contact_behind);
        if (behind && behind != body && !contact_behind.started_inside) {
            back = checked_push(world, probe, &filter, event->time, back);
            if (vec_is_zero(back)) return probe.arc.position;
        }
    }
    probe.arc.position = vec_add(probe.arc.position, back);
    struct surfaces surfaces;
    search_surfaces(world, &probe, &filter, event->time, 2 * clearance, &surfaces);
    bool is_open = surfaces.count == 0 ||
                   (surfaces.count == 1 && vec_dot(surfaces.items[0].normal, contact->normal) > 0.9999);
    /* The search leaves out a neighbour whose nearest edge this face covers, but that may still lean over it.
     */
    struct contact obstacle;
    is_open = is_open && !find_obstacle(world, probe, &filter, event->time,
                                        vec_sub(pushed, probe.arc.position), &obstacle);
    return is_open ? pushed : leave_corner(world, probe, &filter, event->time, &surfaces);
}

vector place_after_turn(struct world *world, const struct projectile *p, double time) {
    struct probe probe = flight_probe(world, p, time);
    struct filter filter = filter_of(world, p);
    struct surfaces surfaces;
    double clearance = contact_clearance(probe.arc.position);
    search_surfaces(world, &probe, &filter, time, clearance / 2, &surfaces);
    vector push = push_clear(&surfaces, clearance);
    double length = vec_length(push);
    push = vec_scale(push, length > 0 ? lesser(1, probe.shape->reach / length) : 0);
    return vec_add(probe.arc.position, push_on_own_side(world, probe, &filter, time, push));
}

void end_wait_if_threatened(struct world *world, struct projectile *p) {
    double now = greater(world->state.clock.now, world->state.clock.step_start),
           start = flight_start(world, p);
    if (!flight_is_free(p) || has_no_movers(world)) return;
    struct probe probe = flight_probe(world, p, start);
    probe.arc = (struct arc){.position = probe.arc.position};
    struct filter filter = filter_of(world, p);
    struct first_contact search = {.world = world,
                                   .probe = &probe,
                                   .filter = &filter,
                                   .time = now,
                                   .duration = greater(0, lesser(start, world->state.clock.step_end) - now) +
                                               INSTANT};
    search_movers(world, &search);
    if (!search.body || !search.body->moves) return;
    projectiles_block(&world->state.projectiles, p->slot)->start[p->slot % LANES] = now;
    forget_look_ahead(p);
}
