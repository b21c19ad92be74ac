#include "sim/space/projectile_index.h"

#include "sim/store/flight.h"
#include "sim/store/links.h"

enum {
    FEWEST_TO_INDEX = 64,
    SCANS_PER_BUILD = 8 /* Building the tree costs about this many looks at every projectile. */
};

void projectile_index_add_stray(struct world *world, const struct projectile *p) {
    struct projectile_index *index = &world->cache.projectile_index;
    if (p->slot == GHOST_SLOT) return;
    if (index->strays.count > world->state.projectiles.count ||
        !array_push(world->env.allocator, &index->strays, p->slot))
        projectile_index_drop(world);
}

static struct box box_for_step(const struct world *world, const struct projectile *p) {
    const struct clock *clock = &world->state.clock;
    double from = greater((world->frame.stepping ? clock->step_start : clock->now) - 2 * INSTANT,
                          flight_start(world, p));
    double duration = greater(0, clock->step_end + 2 * INSTANT - from);
    struct arc arc = flight_arc(world, p, from);
    vector end = arc_position(&arc, duration);
    return box_around(vec_min(arc.position, end), vec_max(arc.position, end),
                      vec_taxicab_length(arc.acceleration) * duration * duration / 8 + 1e-3);
}

static bool turns(const struct body *body) {
    return body->is_swinging || !vec_is_zero(body->motion.spin);
}

static void build(struct world *world, struct projectile_index *index) {
    const struct projectile_store *store = &world->state.projectiles;
    const salvo_allocator *allocator = world->env.allocator;
    projectile_index_drop(world);
    index->members.count = index->strays.count = 0;
    if (!array_reserve(allocator, &index->members, store->count) ||
        !array_reserve(allocator, &index->boxes, store->count))
        return;
    for (const struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p)) {
        /* One that rides on a turning body is on no parabola. */
        if (p->state == SALVO_ATTACHED && turns(link_body(world, p, LINK_SUPPORT))) {
            if (!array_push(allocator, &index->strays, p->slot)) return;
            continue;
        }
        index->boxes.items[index->members.count] = box_for_step(world, p);
        index->members.items[index->members.count++] = p->slot;
    }
    index->is_built = tree_build(allocator, &index->tree, index->boxes.items, index->members.count);
}

struct walk {
    const struct world *world;
    double distance;
    projectile_visit *visit;
    void *context;
};

static void visit_slot(const struct walk *walk, uint32_t slot) {
    const struct projectile *p = projectiles_at(&walk->world->state.projectiles, slot);
    if (p->alive) walk->visit(walk->context, p);
}

static double visit_member(void *context, uint32_t item) {
    const struct walk *walk = context;
    visit_slot(walk, walk->world->cache.projectile_index.members.items[item]);
    return walk->distance;
}

void projectile_index_walk(struct world *world, vector point, double distance, projectile_visit *visit,
                           void *context) {
    struct projectile_index *index = &world->cache.projectile_index;
    const struct projectile_store *store = &world->state.projectiles;
    if (store->count >= FEWEST_TO_INDEX && index->scanned >= SCANS_PER_BUILD * store->count &&
        !is_predicting(world) && !world->frame.other)
        build(world, index);
    if (!index->is_built) {
        index->scanned += store->count;
        for (const struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p))
            visit(context, p);
        return;
    }
    struct walk walk = {world, distance, visit, context};
    index->scanned += index->strays.count;
    for (size_t i = 0; i < index->strays.count; i++)
        visit_slot(&walk, index->strays.items[i]);
    if (index->members.count > 0)
        world->env.catalog->walker->near(&index->tree, point, distance, visit_member, &walk);
}
