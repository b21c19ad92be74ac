#include "sim/space/body_walk.h"

#include "sim/space/past_walk.h"
#include "sim/store/past.h"

struct walk {
    const struct body_store *bodies;
    const struct body_set *set;
    enum set_name name;
    const struct visitor *visitor;
    double limit;
    double past_time;        /* Of an active view of the past, or else -1. */
    double slack;            /* Added to a limit that is a distance. */
    const uint32_t *members; /* Of the tree that is being walked. */
    bool wants_zones;
};

static void visit_slot(struct walk *walk, uint32_t slot, enum membership membership) {
    const struct body *body = bodies_at(walk->bodies, slot);
    if (body->membership[walk->name] == membership && (body->zone != 0) == walk->wants_zones &&
        (walk->past_time < 0 || past_shows_present(body, walk->past_time)))
        walk->limit = walk->visitor->visit(walk->visitor->context, body);
}

static double visit_member(void *context, uint32_t item) {
    struct walk *walk = context;
    visit_slot(walk, walk->members[item], IN_TREE);
    return walk->limit < 0 ? -1 : walk->limit + walk->slack;
}

/* Returns whether the tree is worth walking. */
static bool enter_tree(struct walk *walk, const struct body_tree *tree) {
    walk->members = walk->set->members.items + tree->first;
    return walk->limit >= 0 && tree->layers & walk->visitor->layers &&
           (!tree->team || tree->team != walk->visitor->except_team);
}

static inline void visit_trees_along(const struct world *world, struct walk *walk, const struct arc *arc,
                                     double duration, double radius) {
    for (const struct body_tree *tree = walk->set->trees; tree < walk->set->trees + walk->set->tree_count;
         tree++)
        if (enter_tree(walk, tree))
            world->env.catalog->walker->along(&tree->tree, arc, lesser(duration, walk->limit), radius,
                                              visit_member, walk);
}

/* Passes over the planes that the arc stays well in front of. */
static void visit_unbounded(struct walk *walk, const struct arc *arc, double duration, double radius) {
    if (walk->set->unbounded.count == 0) return;
    double margin = radius + 1e-3 + 1e-9 * vec_largest_magnitude(arc->position);
    double range =
        margin +
        (vec_length(arc->velocity) + vec_taxicab_length(arc->acceleration) * duration / 2) * duration;
    for (size_t i = 0; i < walk->set->unbounded.count && walk->limit >= 0; i++) {
        const struct unbounded_body *body = &walk->set->unbounded.items[i];
        double height = vec_dot(arc->position, body->normal) - body->offset;
        if (!(height > range) && height_bound(height, vec_dot(arc->velocity, body->normal),
                                              vec_dot(arc->acceleration, body->normal), duration) <= margin)
            visit_slot(walk, body->slot, IN_TREE);
    }
}

static void visit_pending(struct walk *walk) {
    for (size_t i = 0; i < walk->set->pending.count && walk->limit >= 0; i++)
        visit_slot(walk, walk->set->pending.items[i], PENDING);
}

double set_drift(const struct body_set *set, double seconds) {
    return seconds > 0 ? (set->top_speed + set->top_acceleration * seconds / 2) * seconds : 0;
}

double set_slack(const struct body_set *set, double until) {
    return set_drift(set, until - set->until - 2 * INSTANT);
}

static struct walk start_walk(const struct world *world, enum set_name name, const struct visitor *visitor,
                              double limit) {
    ASSERT(!set_trees_lag(&world->cache.index.sets[name]));
    return (struct walk){&world->state.bodies,
                         &world->cache.index.sets[name],
                         name,
                         visitor,
                         .limit = limit,
                         .past_time = world->frame.past.is_active ? past_view_time(world) : -1};
}

void set_walk_along(const struct world *world, enum set_name name, const struct arc *arc, double duration,
                    double radius, double until, const struct visitor *visitor) {
    struct walk walk = start_walk(world, name, visitor, duration);
    visit_pending(&walk);
    visit_trees_along(world, &walk, arc, duration, radius + set_slack(walk.set, until));
    visit_unbounded(&walk, arc, lesser(duration, walk.limit), radius);
    if (walk.past_time >= 0)
        past_walk(world, name, (struct walk_path){arc, lesser(duration, walk.limit), radius, until, false},
                  visitor);
}

void set_walk_zones_along(const struct world *world, const struct arc *arc, double duration, double radius,
                          double until, const struct visitor *visitor) {
    struct walk walk = start_walk(world, SET_MOVING, visitor, duration);
    walk.wants_zones = true;
    visit_pending(&walk);
    visit_trees_along(world, &walk, arc, duration, radius + set_slack(walk.set, until));
    visit_unbounded(&walk, arc, duration, radius);
}

void set_walk_trees_along(const struct world *world, const struct arc *arc, double duration, double radius,
                          const struct visitor *visitor) {
    struct walk walk = start_walk(world, SET_STATIC, visitor, duration);
    visit_trees_along(world, &walk, arc, duration, radius);
}

void set_walk_planes_along(const struct world *world, const struct arc *arc, double duration, double radius,
                           const struct visitor *visitor) {
    struct walk walk = start_walk(world, SET_STATIC, visitor, duration);
    visit_unbounded(&walk, arc, duration, radius);
}

void set_walk_near(const struct world *world, enum set_name name, vector point, double distance, double until,
                   const struct visitor *visitor) {
    struct walk walk = start_walk(world, name, visitor, distance);
    walk.slack = set_slack(walk.set, until);
    visit_pending(&walk);
    visit_unbounded(&walk, &(struct arc){.position = point}, 0, walk.limit);
    for (const struct body_tree *tree = walk.set->trees; tree < walk.set->trees + walk.set->tree_count;
         tree++)
        if (enter_tree(&walk, tree))
            world->env.catalog->walker->near(&tree->tree, point, walk.limit + walk.slack, visit_member,
                                             &walk);
    if (walk.past_time >= 0)
        past_walk(world, name,
                  (struct walk_path){&(struct arc){.position = point}, walk.limit, 0, until, true}, visitor);
}

struct ray_walk {
    const struct body_store *bodies;
    enum set_name name;
    const uint32_t *members;
    const struct many_visitor *visitor;
};

static void visit_members(void *context, const struct tree_find *finds, size_t count) {
    const struct ray_walk *walk = context;
    struct body_find solids[MOST_RAYS];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const struct body *body = bodies_at(walk->bodies, walk->members[finds[i].item]);
        solids[kept] = (struct body_find){finds[i].ray, body};
        kept += body->membership[walk->name] == IN_TREE && !body->zone;
    }
    walk->visitor->visit(walk->visitor->context, solids, kept);
}

static void visit_with_all(const struct ray_walk *walk, uint32_t slot, enum membership membership,
                           size_t count) {
    const struct body *body = bodies_at(walk->bodies, slot);
    if (body->membership[walk->name] != membership || body->zone) return;
    struct body_find finds[MOST_RAYS];
    for (uint32_t ray = 0; ray < count; ray++)
        finds[ray] = (struct body_find){ray, body};
    walk->visitor->visit(walk->visitor->context, finds, count);
}

void set_walk_rays(const struct world *world, enum set_name name, struct tree_ray *rays, size_t count,
                   const struct many_visitor *visitor) {
    const struct body_set *set = &world->cache.index.sets[name];
    ASSERT(!set_trees_lag(set));
    struct ray_walk walk = {&world->state.bodies, name, NULL, visitor};
    double slack = set_slack(set, world->state.clock.shown);
    for (size_t i = 0; i < count; i++)
        rays[i].radius = slack;
    for (size_t i = 0; i < set->pending.count; i++)
        visit_with_all(&walk, set->pending.items[i], PENDING, count);
    for (const struct body_tree *tree = set->trees; tree < set->trees + set->tree_count; tree++) {
        if (!(tree->layers & visitor->layers)) continue;
        walk.members = set->members.items + tree->first;
        if (tree->tree.item_count == 1)
            visit_with_all(&walk, walk.members[0], IN_TREE, count);
        else
            world->env.catalog->walker->rays(&tree->tree, rays, count, visit_members, &walk);
    }
    for (size_t i = 0; i < set->unbounded.count; i++)
        visit_with_all(&walk, set->unbounded.items[i].slot, IN_TREE, count);
}
