#include "sim/rules/watch.h"

#include "sim/motion/flight_change.h"
#include "sim/query/tracker.h"
#include "sim/store/marks.h"
#include "sim/store/past.h"

/* An enemy that was sensed must get this far outside the radius before it can be sensed again. */
#define REARMING_GAP 1e-4

static const struct body *target_seen(const struct world *world, salvo_id id) {
    const struct body *body = bodies_seen(world, id);
    return body && !body->is_dead ? body : NULL;
}

static struct timer *first_watch(const struct world *world, const struct projectile *p) {
    return timer_at(world, cold_of(world, p)->first_watch);
}

static bool search_is_due(const struct timer *watch, double time) {
    return watch->period == 0 || timer_due(watch) <= time + INSTANT;
}

/* The furthest that an arc gets from its start within this long, in any direction. */
static double arc_reach(const struct arc *arc, double seconds) {
    return (vec_length(arc->velocity) + vec_length(arc->acceleration) * seconds / 2) * seconds;
}

/* Where enemies are looked for, and over what time. */
struct lookout {
    vector center;
    double radius, from, until;
};

static bool may_come_within(const struct lookout *lookout, const struct body *body) {
    struct arc path = body_center_arc(body, lookout->from, 0);
    double seconds = lookout->until - lookout->from;
    double swing = vec_length(body->motion.spin) * vec_length(body->center) * seconds;
    return vec_distance(path.position, lookout->center) <=
           lookout->radius + arc_reach(&path, seconds) + swing;
}

/* A search offers others too. Keeping those would let the state of a tree decide a result. */
static void remember_candidates(struct world *world, struct timer *watch, const struct lookout *lookout) {
    const id_list *found = &world->frame.sensed;
    double waited = lookout->from + INSTANT - watch->first_due;
    watch->count = (uint64_t)greater(0, floor(waited / watch->period)) + 1;
    marks_clear(&world->state.projectiles, &watch->candidates);
    for (size_t i = 0; i < found->count; i++) {
        const struct body *body = target_seen(world, found->items[i]);
        if (body && watch->mask >> body->layer & 1 && may_come_within(lookout, body))
            remember_failure(world, marks_add(world->env.allocator, &world->state.projectiles,
                                              &watch->candidates, body->id, false));
    }
}

void watch_gather(struct world *world, const struct projectile *p, double from) {
    double radius = -1;
    double period = 0;
    uint64_t mask = 0;
    world->frame.sensed.count = 0;
    for (const struct timer *watch = first_watch(world, p); watch; watch = timer_at(world, watch->next)) {
        if (!search_is_due(watch, from)) continue;
        radius = greater(radius, watch->radius);
        period = greater(period, watch->period);
        mask |= watch->mask;
    }
    if (radius < 0 || observer_ignores_bodies(world)) return;

    double half = greater(0, world->state.clock.step_end - from) / 2 + 2 * INSTANT;
    double span = half + period;
    struct arc middle = flight_arc(world, p, from + half);
    struct lookout lookout = {middle.position, radius + arc_reach(&middle, span), from, from + half + span};
    /* Candidates are kept between searches, and a friend among them may change sides. */
    /* may_come_within allows a body its travel from `from` on, and the tree only that after this step. */
    double drift = period > 0 ? tracker_drift(world, 2 * half) : 0;
    tracker_gather(world, lookout.center, lookout.radius + drift, lookout.until, mask,
                   period > 0 ? 0 : p->team, &world->frame.sensed);
    for (struct timer *watch = first_watch(world, p); watch; watch = timer_at(world, watch->next))
        if (watch->period > 0 && search_is_due(watch, from)) remember_candidates(world, watch, &lookout);
}

/* When the path first comes within the radius of the origin: each step goes to the sphere's tangent plane,
 * which it must cross first. */
static double entry_time(const struct arc *path, double radius, double duration) {
    double time = 0;
    for (int round = 0; round < 64 && time <= duration; round++) {
        vector offset = arc_position(path, time);
        double distance = vec_length(offset);
        double gap = distance - radius;
        if (gap <= 1e-9) return time;
        double nearing = -vec_dot(arc_velocity(path, time), offset) / distance;
        double discriminant = nearing * nearing - 2 * gap * vec_dot(path->acceleration, offset) / distance;
        if (discriminant < 0 || nearing + sqrt(discriminant) <= 0) break;
        time += 2 * gap / (nearing + sqrt(discriminant));
    }
    return INFINITY;
}

static bool is_nearing(const struct arc *path, double time) {
    vector velocity = arc_velocity(path, time);
    return vec_dot(arc_position(path, time), vec_is_zero(velocity) ? path->acceleration : velocity) < 0;
}

double first_closest_approach(const struct arc *path, double from, double until) {
    enum {
        PARTS = 8
    };
    if (!is_nearing(path, from)) return from;
    double low = from;
    for (int part = 1; part <= PARTS; part++) {
        double high = from + (until - from) * part / PARTS;
        if (is_nearing(path, high)) {
            low = high;
            continue;
        }
        for (int round = 0; round < 48 && high - low > 1e-11; round++) {
            double middle = (low + high) / 2;
            *(is_nearing(path, middle) ? &low : &high) = middle;
        }
        return high;
    }
    return INFINITY;
}

struct sensing {
    struct world *world;
    struct arc arc;
    struct allegiance allegiance;
    double from, duration;
    bool frozen; /* Enemies stand where they are at `from`. */
    /* The first so far. Ties go to the older watch, the nearer enemy and the older enemy. */
    double time, distance;
    const struct timer *watch;
    const struct body *enemy;
};

static bool comes_first(const struct sensing *sensing, double time, const struct timer *watch,
                        double distance, const struct body *enemy) {
    if (!sensing->enemy || time != sensing->time) return time < sensing->time;
    if (watch != sensing->watch) return watch->serial < sensing->watch->serial;
    return distance != sensing->distance ? distance < sensing->distance
                                         : enemy->serial < sensing->enemy->serial;
}

static void consider(struct sensing *sensing, const struct timer *watch, salvo_id candidate) {
    const struct body *enemy = target_seen(sensing->world, candidate);
    if (!enemy || enemy->is_unseekable || !(watch->mask >> enemy->layer & 1) ||
        !is_enemy(&sensing->allegiance, enemy) ||
        marks_contain(&sensing->world->state.projectiles, watch->sensed, candidate))
        return;
    struct arc theirs = sensing->frozen ? (struct arc){.position = body_center(enemy, sensing->from)}
                                        : body_center_arc(enemy, sensing->from, sensing->duration);
    struct arc path = {vec_sub(sensing->arc.position, theirs.position),
                       vec_sub(sensing->arc.velocity, theirs.velocity),
                       vec_sub(sensing->arc.acceleration, theirs.acceleration)};
    double time = entry_time(&path, watch->radius, sensing->duration);
    if (watch->closest && time < INFINITY) time = first_closest_approach(&path, time, sensing->duration);
    double distance = vec_length(path.position);
    if (!comes_first(sensing, time, watch, distance, enemy)) return;
    sensing->time = time;
    sensing->distance = distance;
    sensing->watch = watch;
    sensing->enemy = enemy;
}

static void forget_those_gone(const struct sensing *sensing, struct timer *watch) {
    struct projectile_store *store = &sensing->world->state.projectiles;
    for (uint32_t *place = &watch->sensed; *place;) {
        const struct body *enemy = target_seen(sensing->world, projectiles_mark(store, *place)->body);
        if (enemy && vec_distance(body_center(enemy, sensing->from), sensing->arc.position) <=
                         watch->radius + REARMING_GAP) {
            place = &projectiles_mark(store, *place)->next;
        } else {
            marks_unlink(store, place);
        }
    }
}

void watch_find_event(struct world *world, const struct projectile *p, double from, double duration,
                      struct next_event *event) {
    struct sensing sensing = {.world = world,
                              .arc = flight_arc(world, p, from),
                              .allegiance = {projectile_id(p), p->owner, p->team},
                              .from = from,
                              .duration = duration,
                              .time = INFINITY};
    const id_list *found = &world->frame.sensed;
    for (struct timer *watch = first_watch(world, p); watch; watch = timer_at(world, watch->next)) {
        forget_those_gone(&sensing, watch);
        for (size_t i = 0; watch->period == 0 && i < found->count; i++)
            consider(&sensing, watch, found->items[i]);
        for (const struct mark *mark = projectiles_mark(&world->state.projectiles, watch->candidates); mark;
             mark = projectiles_mark(&world->state.projectiles, mark->next))
            consider(&sensing, watch, mark->body);
    }
    if (!sensing.enemy || !event_gives_way(event, EVENT_SENSING, from + sensing.time)) return;
    event->kind = EVENT_SENSING;
    event->time = from + sensing.time;
    event->body = sensing.enemy->id;
    event->watch = timer_id(sensing.watch);
}

void watch_gather_around(struct world *world, const struct projectile *p, double time, double length) {
    double radius = 0;
    uint64_t mask = 0;
    for (const struct timer *watch = first_watch(world, p); watch; watch = timer_at(world, watch->next)) {
        radius = greater(radius, watch->radius);
        mask |= watch->mask;
    }
    world->frame.sensed.count = 0;
    if (!observer_ignores_bodies(world))
        tracker_gather(world, flight_position(world, p, time), radius + length, time, mask, p->team,
                       &world->frame.sensed);
}

double watch_find_along(struct world *world, const struct projectile *p, const struct arc *line,
                        double length, struct next_event *event) {
    struct sensing sensing = {.world = world,
                              .arc = *line,
                              .allegiance = {projectile_id(p), p->owner, p->team},
                              .from = event->time,
                              .duration = length,
                              .frozen = true,
                              .time = INFINITY};
    for (struct timer *watch = first_watch(world, p); watch; watch = timer_at(world, watch->next)) {
        forget_those_gone(&sensing, watch);
        for (size_t i = 0; i < world->frame.sensed.count; i++)
            consider(&sensing, watch, world->frame.sensed.items[i]);
    }
    if (!sensing.enemy || sensing.time >= length) return length;
    event->kind = EVENT_SENSING;
    event->body = sensing.enemy->id;
    event->watch = timer_id(sensing.watch);
    return sensing.time;
}

void watch_fire(struct world *world, struct projectile *p, const struct next_event *event) {
    flight_reschedule(world, p, event->time);
    struct timer *watch = timer_find(world, event->watch);
    const struct body *enemy = target_seen(world, event->body);
    if (!watch || !enemy || enemy->is_unseekable ||
        !is_enemy(&(struct allegiance){projectile_id(p), p->owner, p->team}, enemy))
        return;
    if (!remember_failure(world, marks_add(world->env.allocator, &world->state.projectiles, &watch->sensed,
                                           event->body, false))) {
        timers_end_all(world, &cold_of(world, p)->first_watch);
    } else if (world->env.hooks.timer_fired) {
        world->env.hooks.timer_fired(world->env.hooks.context, event->watch, projectile_id(p), event->body);
    }
}
