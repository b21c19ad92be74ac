#include "sim/space/body_walk.h"

struct walk {
    const struct body_store *bodies;
    const struct body_set *set;
    enum set_name name;
    body_visit *visit;
    void *context;
    double limit;
    double slack; /* Added to a limit that is a distance. */
};

static double visit_member(void *context, uint32_t item) {
    struct walk *walk = context;
    const struct body *body = bodies_at(walk->bodies, walk->set->members.items[item]);
    if (body->membership[walk->name] == IN_TREE) walk->limit = walk->visit(walk->context, body);
    return walk->limit < 0 ? -1 : walk->limit + walk->slack;
}

static void visit_slot(struct walk *walk, uint32_t slot, enum membership membership) {
    const struct body *body = bodies_at(walk->bodies, slot);
    if (body->membership[walk->name] == membership) walk->limit = walk->visit(walk->context, body);
}

/* Passes over the planes that the arc stays well in front of. */
static void visit_unbounded(struct walk *walk, const struct arc *arc, double duration, double radius) {
    double margin = radius + 1e-3 + 1e-9 * vec_largest_magnitude(arc->position);
    for (size_t i = 0; i < walk->set->unbounded.count && walk->limit >= 0; i++) {
        const struct unbounded_body *body = &walk->set->unbounded.items[i];
        if (height_bound(vec_dot(arc->position, body->normal) - body->offset,
                         vec_dot(arc->velocity, body->normal), vec_dot(arc->acceleration, body->normal),
                         duration) <= margin)
            visit_slot(walk, body->slot, IN_TREE);
    }
}

/* Returns whether the tree and the planes are still to be walked. */
static bool visit_aside(struct walk *walk) {
    const struct body_set *set = walk->set;
    if (set->aside_count <= MAX_ASIDE) {
        for (size_t i = 0; i < set->aside_count && walk->limit >= 0; i++)
            visit_slot(walk, set->aside[i], PENDING);
        return walk->limit >= 0;
    }
    for (uint32_t slot = 1; slot < walk->bodies->pool.count && walk->limit >= 0; slot++) {
        const struct body *body = bodies_at(walk->bodies, slot);
        if (body->membership[walk->name] != NOT_IN_SET) walk->limit = walk->visit(walk->context, body);
    }
    return false;
}

double set_drift(const struct body_set *set, double seconds) {
    return seconds > 0 ? (set->top_speed + set->top_acceleration * seconds / 2) * seconds : 0;
}

/* How far a body may have got from its box. */
static double slack_of(const struct body_set *set, double until) {
    return set_drift(set, until - set->until - 2 * INSTANT);
}

void set_walk_along(const struct world *world, enum set_name name, const struct arc *arc, double duration,
                    double radius, double until, body_visit *visit, void *context) {
    const struct body_set *set = &world->cache.index.sets[name];
    struct walk walk = {&world->state.bodies, set, name, visit, context, duration, 0};
    if (!visit_aside(&walk)) return;
    if (set->members.count > 0)
        world->env.catalog->walker->along(&set->tree, arc, lesser(duration, walk.limit),
                                          radius + slack_of(set, until), visit_member, &walk);
    visit_unbounded(&walk, arc, lesser(duration, walk.limit), radius);
}

void set_walk_tree_along(const struct world *world, const struct arc *arc, double duration, double radius,
                         body_visit *visit, void *context) {
    const struct body_set *set = &world->cache.index.sets[SET_STATIC];
    struct walk walk = {&world->state.bodies, set, SET_STATIC, visit, context, duration, 0};
    world->env.catalog->walker->along(&set->tree, arc, duration, radius, visit_member, &walk);
}

void set_walk_planes_along(const struct world *world, const struct arc *arc, double duration, double radius,
                           body_visit *visit, void *context) {
    struct walk walk = {
        &world->state.bodies, &world->cache.index.sets[SET_STATIC], SET_STATIC, visit, context, duration, 0};
    visit_unbounded(&walk, arc, duration, radius);
}

void set_walk_near(const struct world *world, enum set_name name, vector point, double distance, double until,
                   body_visit *visit, void *context) {
    const struct body_set *set = &world->cache.index.sets[name];
    struct walk walk = {&world->state.bodies, set, name, visit, context, distance, slack_of(set, until)};
    if (!visit_aside(&walk)) return;
    visit_unbounded(&walk, &(struct arc){.position = point}, 0, walk.limit);
    if (walk.limit >= 0 && set->members.count > 0)
        world->env.catalog->walker->near(&set->tree, point, walk.limit + walk.slack, visit_member, &walk);
}
