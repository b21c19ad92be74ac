#include "sim/query/tracker.h"

#include "geometry/math/elementary.h"
#include "sim/query/body_geometry.h"
#include "sim/space/body_index.h"
#include "sim/space/body_walk.h"
#include "sim/space/projectile_index.h"
#include "sim/store/check.h"
#include "sim/store/deferred.h"
#include "sim/store/flight.h"
#include "sim/store/past.h"

bool is_enemy(const struct allegiance *allegiance, const struct body *target) {
    return target->id != allegiance->self && target->id != allegiance->owner &&
           (!target->team || target->team != allegiance->team);
}

salvo_status world_allegiance(const struct world *world, salvo_id object, struct allegiance *allegiance) {
    const struct projectile *p = projectiles_find(&world->state.projectiles, object);
    const struct body *body = bodies_find_readable(world, object);
    if (!p && !body) return error_set(error_of(world), SALVO_ERROR_STALE_ID, "enemiesOf is gone");
    *allegiance = (struct allegiance){object, p ? p->owner : 0, p ? p->team : body->team};
    return SALVO_OK;
}

/* A tracker of the host's knows only the present. */
static bool is_replaced(const struct world *world) {
    return !world->frame.tracking && !world->frame.past.is_active &&
           (world->env.hooks.track || world->env.settings.track);
}

static void ask_host(struct world *world, vector center, double radius, id_list *found) {
    size_t wanted = 16;
    do {
        if (!remember_failure(world, array_reserve(world->env.allocator, found, wanted))) return;
        world->env.catalog->asking_host = true;
        wanted = world->env.settings.track(world->env.settings.context, center, radius, found->items,
                                           found->capacity);
        world->env.catalog->asking_host = false;
    } while (wanted > found->capacity);
    found->count = wanted;
}

/* Fills `found` with live targets, perhaps repeated. */
static void ask_replacement(struct world *world, vector center, double radius, id_list *found) {
    /* A script may search or predict in its tracker, and those use the lists that `found` may be. */
    id_list own = *found;
    *found = (id_list){0};
    own.count = 0;
    world->frame.tracking = true;
    if (world->env.hooks.track) {
        world->env.hooks.track(world->env.hooks.context, center, radius, &own);
    } else {
        ask_host(world, center, radius, &own);
    }
    world->frame.tracking = false;
    array_free(world->env.allocator, found);
    *found = own;
    found->count = 0;
    for (size_t i = 0; i < own.count; i++) {
        const struct body *body = bodies_find(world, own.items[i]);
        if (body && body_is_sought(body)) found->items[found->count++] = body->id;
    }
}

struct gathering {
    struct world *world;
    id_list *found;
    double radius;
};

static double gather_target(void *context, const struct body *target) {
    struct gathering *gathering = context;
    remember_failure(gathering->world,
                     array_push(gathering->world->env.allocator, gathering->found, target->id));
    return gathering->radius;
}

double tracker_drift(struct world *world, double seconds) {
    sets_prepare(world, SET_TARGETS);
    return set_drift(&world->cache.index.sets[SET_TARGETS], seconds);
}

void tracker_gather(struct world *world, vector center, double radius, double until, uint64_t mask,
                    name_id own_team, id_list *found) {
    sets_prepare(world, SET_TARGETS);
    if (is_replaced(world)) {
        double drift = set_drift(&world->cache.index.sets[SET_TARGETS], until - world->state.clock.shown);
        ask_replacement(world, center, radius + drift, found);
        return;
    }
    found->count = 0;
    set_walk_near(
        world, SET_TARGETS, center, radius, until,
        &(struct visitor){gather_target, &(struct gathering){world, found, radius}, mask, own_team});
}

struct ranking {
    struct world *world;
    struct search search;
    double least_cosine, padding, ball_radius;
    double inner, outer; /* Only distances above the first and up to the second count. */
    bool failed;
};

static bool is_in_cone(const struct ranking *ranking, vector offset, double distance) {
    return vec_dot(offset, ranking->search.direction) >= (ranking->least_cosine - 1e-12) * distance;
}

/* With a limit of one, only the best so far is kept, and the search closes in on it. */
static void keep(struct ranking *ranking, struct ranked_id entry) {
    struct world *world = ranking->world;
    if (ranking->search.limit == 1 && world->cache.ranked.count == 1) {
        struct ranked_id *best = world->cache.ranked.items;
        if (entry.key < best->key || entry.serial < best->serial) *best = entry;
    } else {
        ranking->failed |= !array_push(world->env.allocator, &world->cache.ranked, entry);
    }
    if (ranking->search.limit == 1) ranking->search.radius = entry.key;
}

static double rank_target(void *context, const struct body *target) {
    struct ranking *ranking = context;
    const struct search *search = &ranking->search;
    ranking->world->env.work += WORK_PER_VISIT;
    if (search->mask >> target->layer & 1 && is_enemy(&search->enemies_of, target) &&
        !(search->only_seekable && target->is_unseekable)) {
        double now = ranking->world->state.clock.shown;
        vector offset = vec_sub(body_center(target, now), search->center);
        double distance = vec_length(offset);
        bool in_cone = is_in_cone(ranking, offset, distance);
        if (in_cone && search->to_surface && target->shape)
            distance = vec_distance(search->center, body_nearest_point(ranking->world->env.catalog->walker,
                                                                       target, now, search->center));
        if (in_cone && distance <= search->radius && distance > ranking->inner && distance <= ranking->outer)
            keep(ranking, (struct ranked_id){distance, target->serial, target->id});
    }
    return search->radius + ranking->padding;
}

static double rank_target_in_ball(void *context, const struct body *target) {
    rank_target(context, target);
    return ((const struct ranking *)context)->ball_radius;
}

static void walk_ball(struct ranking *ranking, vector center, double radius, body_visit *visit) {
    const struct search *search = &ranking->search;
    ranking->ball_radius = radius;
    set_walk_near(ranking->world, SET_TARGETS, center, radius, ranking->world->state.clock.shown,
                  &(struct visitor){visit, ranking, search->mask, search->enemies_of.team});
}

/* Walks a ball that holds the part of the cone between two distances from its apex. */
static void walk_slice(struct ranking *ranking, double near, double far) {
    double cosine = ranking->least_cosine;
    /* From this far along the axis, the slice's near rim and far rim are equally distant. */
    double ahead = cosine > 0 ? lesser((near + far) / (2 * cosine), far * cosine) : 0;
    double radius = sqrt(greater(
        0, ahead * ahead + greater(far * (far - 2 * ahead * cosine), near * (near - 2 * ahead * cosine))));
    walk_ball(ranking, vec_add_scaled(ranking->search.center, ranking->search.direction, ahead),
              radius + 1e-5 * far, rank_target_in_ball);
}

/* Works outwards in slices, so that the cost follows the distance to the answer and not the radius. */
static void walk_slices(struct ranking *ranking) {
    const struct search *search = &ranking->search;
    struct world *world = ranking->world;
    const struct body_set *set = &world->cache.index.sets[SET_TARGETS];
    vector low = vec_from_floats(set->bounds.low), high = vec_from_floats(set->bounds.high);
    double furthest = 0, range = 0;
    if (set->members.count > 0 && low.x <= high.x) {
        furthest = 1.001 * vec_length(vec_max(vec_abs(vec_sub(low, search->center)),
                                              vec_abs(vec_sub(high, search->center)))) +
                   set_drift(set, world->state.clock.shown - set->until);
        double spacing = vec_distance(low, high) / sqrt((double)set->members.count);
        range =
            greater(search->limit ? 4 * spacing : lesser(search->radius, furthest) / 2, furthest * 0x1p-12);
    }
    for (;; range *= 2) {
        bool is_last = range >= lesser(search->radius, furthest);
        ranking->outer = is_last ? INFINITY : range;
        walk_slice(ranking, greater(0, ranking->inner), lesser(range, search->radius));
        if (is_last || (search->limit && world->cache.ranked.count >= search->limit)) return;
        ranking->inner = range;
    }
}

static void walk_targets(struct ranking *ranking) {
    const struct search *search = &ranking->search;
    if (search->to_surface || ranking->world->frame.past.is_active ||
        (ranking->least_cosine <= 0 && search->limit <= 1))
        walk_ball(ranking, search->center, search->radius + ranking->padding, rank_target);
    else
        walk_slices(ranking);
}

/* Repeats are next to each other once sorted. */
static salvo_status list_ranked(struct world *world, size_t limit, id_list *found) {
    world->env.work += WORK_PER_QUERY + 2 * WORK_PER_VISIT * world->cache.ranked.count;
    sort_ranked(world);
    found->count = 0;
    if (!array_reserve(world->env.allocator, found, world->cache.ranked.count))
        return error_out_of_memory(error_of(world));
    for (size_t i = 0; i < world->cache.ranked.count && (limit == 0 || found->count < limit); i++)
        if (i == 0 || world->cache.ranked.items[i].id != world->cache.ranked.items[i - 1].id)
            found->items[found->count++] = world->cache.ranked.items[i].id;
    return SALVO_OK;
}

static salvo_status check_search(struct error *error, struct search *search) {
    TRY(check_coordinates(error, "center", search->center));
    TRY(check_range(error, "radius", search->radius, 0, INFINITY));
    TRY(check_range(error, "maxAngle", search->max_angle, 0, INFINITY));
    if (search->max_angle < 180)
        return check_direction(error, "direction", search->direction, &search->direction);
    search->direction = vec_zero();
    return SALVO_OK;
}

static salvo_status find_targets(struct world *world, const struct search *search, id_list *found) {
    struct ranking ranking = {.world = world, .search = *search, .inner = -1, .outer = INFINITY};
    TRY(check_search(error_of(world), &ranking.search));
    ranking.least_cosine =
        search->max_angle < 180 ? elementary_cos(search->max_angle * RADIANS_PER_DEGREE) : -1;
    sets_prepare(world, SET_TARGETS);
    ranking.padding = search->to_surface ? world->cache.index.sets[SET_TARGETS].top_reach : 0;
    double reach = search->radius + ranking.padding;

    if (is_replaced(world)) {
        defer_begin(world);
        ask_replacement(world, search->center, reach, found);
        defer_end(world);
        world->cache.ranked.count = 0;
        for (size_t i = 0; i < found->count; i++) {
            const struct body *target = bodies_find(world, found->items[i]);
            if (target) rank_target(&ranking, target);
        }
    } else {
        world->cache.ranked.count = 0;
        walk_targets(&ranking);
    }
    return ranking.failed ? error_out_of_memory(error_of(world)) : list_ranked(world, search->limit, found);
}

salvo_status world_find_targets(struct world *world, const struct search *search, id_list *found) {
    struct glance glance;
    TRY(glance_begin(world, search->at, search->clamped, &glance));
    salvo_status status = find_targets(world, search, found);
    glance_end(world, &glance);
    return status;
}

static void rank_projectile(void *context, const struct projectile *p) {
    struct ranking *ranking = context;
    struct world *world = ranking->world;
    double radius = ranking->search.radius;
    vector offset = vec_sub(flight_position(world, p, flight_now(world, p)), ranking->search.center);
    world->env.work += WORK_PER_VISIT;
    if (vec_largest_magnitude(offset) <= radius && vec_length(offset) <= radius)
        keep(ranking, (struct ranked_id){vec_length(offset), p->serial, projectile_id(p)});
}

salvo_status world_find_projectiles(struct world *world, vector center, double radius, id_list *found) {
    TRY(check_coordinates(error_of(world), "center", center));
    TRY(check_range(error_of(world), "radius", radius, 0, INFINITY));
    struct ranking ranking = {.world = world, .search = {.center = center, .radius = radius}};
    world->cache.ranked.count = 0;
    projectile_index_walk(world, center, radius, rank_projectile, &ranking);
    return ranking.failed ? error_out_of_memory(error_of(world)) : list_ranked(world, 0, found);
}
