#include "sim/query/zone_crossings.h"

#include "sim/query/body_geometry.h"
#include "sim/space/body_walk.h"
#include "sim/store/flight.h"
#include "sim/store/marks.h"
#include "sim/store/past.h"

/* More than the error of a sweep against a turning shape, which could otherwise enter and be outside. */
#define TURNING_MARGIN 1e-4

struct crosser {
    salvo_id id;
    unsigned layer;
    name_id team;
    struct probe probe;
    double from, duration;
    double rim_margin;
    bool frozen;              /* Zones stand where they are, for a ray. */
    const struct body *posed; /* A target whose parts move, so that the zone is the probe instead. */
};

/* `body` may be a copy from the past, of a zone that is still there. */
static const struct zone *record_of(const struct world *world, const struct body *body) {
    return zones_at(&world->state.zones, bodies_at(&world->state.bodies, id_slot(body->id)));
}

static bool notices(const struct world *world, const struct body *body, const struct crosser *crosser) {
    const struct zone *zone = record_of(world, body);
    bool is_friend = body->team && body->team == crosser->team;
    return zone->mask >> crosser->layer & 1 && zone->carrier != crosser->id &&
           (zone->affects == SALVO_AFFECTS_ALL || is_friend == (zone->affects == SALVO_AFFECTS_FRIENDS));
}

static struct body_span span_of(const struct body *zone, const struct crosser *crosser) {
    return (struct body_span){crosser->posed ? crosser->posed : zone, crosser->from, crosser->duration,
                              crosser->frozen};
}

static double entry_time(const struct world *world, const struct body *zone, const struct crosser *crosser) {
    struct body_span span = span_of(zone, crosser);
    struct contact contact;
    return notices(world, zone, crosser) &&
                   body_first_contact(&crosser->probe, &span, span.duration, &contact)
               ? crosser->from + contact.time
               : INFINITY;
}

/* Most of those in a zone are deep inside a round one, and need no sweep. */
static bool stays_in_ball(const struct crosser *crosser, const struct motion *motion, double radius) {
    struct arc path = arc_relative(&crosser->probe.arc, &motion->arc);
    double seconds = crosser->duration;
    vector end = arc_position(&path, seconds);
    double room = radius - vec_taxicab_length(path.acceleration) * seconds * seconds / 8;
    return room > 0 && greater(vec_dot(path.position, path.position), vec_dot(end, end)) < room * room;
}

static double exit_time(const struct world *world, const struct body *zone, const struct crosser *crosser) {
    if (!zone || !notices(world, zone, crosser)) return crosser->from;
    struct motion motion = body_motion(zone, crosser->from);
    if (zone->is_round && !crosser->probe.shape && !crosser->frozen &&
        stays_in_ball(crosser, &motion, zone->reach))
        return INFINITY;
    struct probe probe = crosser->probe;
    struct body_span span = span_of(zone, crosser);
    if (crosser->posed || !vec_is_zero(motion.spin)) probe.radius += TURNING_MARGIN;
    if (crosser->rim_margin > 0 && zone_acts(record_of(world, zone))) probe.radius += crosser->rim_margin;
    return crosser->from + body_exit_time(&probe, &span);
}

/* Its own shape is left out: that turns with each change of course, and would flicker on the boundary. */
static struct crosser projectile_crosser(const struct world *world, const struct projectile *p, double from,
                                         double duration) {
    struct probe probe = {flight_arc(world, p, from), flight_radius(world, p), NULL, quat_identity(),
                          world->env.catalog->walker};
    if (prefab_of(world, p)->shape) probe.radius = 0;
    return (struct crosser){projectile_id(p),
                            LAYER_PROJECTILES,
                            p->team,
                            probe,
                            from,
                            duration,
                            p->cold ? cold_of(world, p)->rim_margin : 0,
                            false,
                            NULL};
}

struct crossing_search {
    const struct world *world;
    struct crosser crosser;
    uint32_t inside;
    /* The first so far. Ties go to the older zone. */
    double time;
    uint64_t serial;
    salvo_id zone;
};

static void consider(struct crossing_search *search, salvo_id zone, uint64_t serial, double time) {
    if (time > search->time || (time == search->time && serial >= search->serial)) return;
    search->time = time;
    search->serial = serial;
    search->zone = zone;
}

static double consider_entry(void *context, const struct body *zone) {
    struct crossing_search *search = context;
    if (!marks_contain(&search->world->state.projectiles, search->inside, zone->id))
        consider(search, zone->id, zone->serial, entry_time(search->world, zone, &search->crosser));
    return search->crosser.duration;
}

static const struct body *zone_as_seen(const struct world *world, salvo_id zone) {
    return zones_find(world, zone) ? bodies_seen(world, zone) : NULL;
}

static void search_crossings(struct crossing_search *search, bool may_enter) {
    const struct world *world = search->world;
    const struct crosser *crosser = &search->crosser;
    size_t count = 0;
    for (const struct mark *mark = projectiles_mark(&world->state.projectiles, search->inside); mark;
         mark = projectiles_mark(&world->state.projectiles, mark->next)) {
        const struct body *zone = zone_as_seen(world, mark->body);
        consider(search, mark->body, zone ? zone->serial : 0, exit_time(world, zone, crosser));
        count += zone != NULL;
    }
    if (!may_enter || count == world->state.zones.all.count) return;
    if (!world->frame.past.is_active) {
        set_walk_zones_along(world, &crosser->probe.arc, crosser->duration, crosser->probe.radius,
                             crosser->from + (crosser->frozen ? 0 : crosser->duration),
                             &(struct visitor){consider_entry, search, UINT64_MAX, 0});
        return;
    }
    for (size_t i = 0; i < world->state.zones.all.count; i++) {
        const struct body *zone = zone_as_seen(world, world->state.zones.all.items[i].body);
        if (zone) consider_entry(search, zone);
    }
}

static void set_event(const struct crossing_search *search, struct next_event *event) {
    const struct body *zone = zones_find(search->world, search->zone);
    event->kind = EVENT_CROSSING;
    event->body = search->zone;
    event->zone_revision = zone ? zones_at(&search->world->state.zones, zone)->revision : 0;
}

void zones_find_event(const struct world *world, const struct projectile *p, double duration,
                      bool near_moving, struct next_event *event) {
    uint32_t inside = p->cold ? cold_of(world, p)->zones : 0;
    bool may_enter = near_moving && flight_is_free(p);
    if (!inside && !may_enter) return;
    struct crossing_search search = {world, projectile_crosser(world, p, event->from, duration), inside,
                                     .time = INFINITY};
    search_crossings(&search, may_enter);
    if (!search.zone || !event_gives_way(event, EVENT_CROSSING, search.time)) return;
    set_event(&search, event);
    event->time = search.time;
}

double zones_find_along(const struct world *world, const struct projectile *p, const struct arc *line,
                        double length, struct next_event *event) {
    if (world->state.zones.all.count == 0) return length;
    struct crossing_search search = {world, projectile_crosser(world, p, event->time, length),
                                     cold_of(world, p)->zones, .time = INFINITY};
    search.crosser.probe.arc = *line;
    search.crosser.frozen = true;
    search_crossings(&search, true);
    double distance = search.time - event->time;
    if (distance >= length) return length;
    set_event(&search, event);
    event->foreign = false;
    return distance;
}

double zone_outward_speed(const struct world *world, const struct body *zone, const struct projectile *p) {
    double now = flight_now(world, p);
    struct probe probe = projectile_crosser(world, p, now, 0).probe;
    struct contact rim;
    zone = body_as_seen(world, zone);
    if (body_nearby(&probe, zone, now, 1e-3, &rim, 1) == 0) return 0;
    struct motion motion = body_motion(zone, now);
    return vec_dot(vec_sub(probe.arc.velocity, motion_velocity_at(&motion, rim.point)), rim.normal);
}

static double rest_of_step(const struct world *world, double from) {
    return greater(0, world->state.clock.step_end + INSTANT - from);
}

double zone_entry_time(const struct world *world, const struct body *zone, const struct projectile *p) {
    double now = flight_now(world, p);
    struct crosser crosser = projectile_crosser(world, p, now, rest_of_step(world, now));
    return flight_is_free(p) ? entry_time(world, zone, &crosser) : INFINITY;
}

double zone_crossing_time(const struct world *world, const struct body *zone, const struct body *target) {
    double now = world->state.clock.now, duration = rest_of_step(world, now);
    struct crosser crosser = {target->id, target->layer, target->team, .from = now, .duration = duration};
    crosser.probe = (struct probe){body_center_arc(target, now, duration), 0, NULL, quat_identity(),
                                   world->env.catalog->walker};
    crosser.posed = target->is_posed && shape_can_fly(zone->shape) ? target : NULL;
    const struct body *swept = crosser.posed ? zone : target;
    if (swept->shape && shape_can_fly(swept->shape)) {
        crosser.probe.arc = body_motion(swept, now).arc;
        crosser.probe.shape = swept->shape;
        /* One orientation for the whole step, so that an entry and the exit after it agree. */
        crosser.probe.rotation = body_pose(swept, world->state.clock.step_start).rotation;
    }
    bool is_inside =
        marks_contain(&world->state.projectiles, zones_at(&world->state.zones, zone)->targets, target->id);
    if (!body_is_sought(target)) return is_inside ? now : INFINITY;
    return is_inside ? exit_time(world, zone, &crosser) : entry_time(world, zone, &crosser);
}

double zone_sweep_radius(const struct world *world, const struct body *zone) {
    struct arc arc = body_motion(zone, world->state.clock.now).arc;
    double seconds = rest_of_step(world, world->state.clock.now);
    return zone->reach + (vec_length(arc.velocity) + vec_length(arc.acceleration) * seconds / 2) * seconds +
           1e-3;
}
