#include "sim/space/grid_walk.h"

#include "sim/space/body_index.h"
#include "sim/space/mover_grid.h"

enum {
    /* A cell's list is in no order. In a pile, the tree's nearest-first walk sweeps far fewer. */
    MOST_NEIGHBOURS = 8
};

struct neighbours {
    size_t count;
    uint32_t slots[MOST_NEIGHBOURS];
};

static bool grid_holds_all(const struct world *world, double until) {
    const struct body_set *set = &world->cache.index.sets[SET_MOVING];
    return set->is_in_grid && set->pending.count == 0 && set_slack(set, until) == 0 &&
           !world->frame.past.is_active;
}

static inline bool boxes_overlap(const struct box *a, const struct box *b) {
    int apart = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        apart |= (a->low[axis] > b->high[axis]) | (b->low[axis] > a->high[axis]);
    return !apart;
}

static uint32_t first_occupant(const struct tier *tier, vector point) {
    uint32_t cell = tier_cell(tier, (float)point.x, 0) + tier_cell(tier, (float)point.y, 1) * tier->stride_y +
                    tier_cell(tier, (float)point.z, 2) * tier->stride_z;
    return tier->heads[cell & tier->head_mask];
}

/* Lists the bodies whose boxes overlap this one. False if it is too large for the grid, or they are too many.
 */
static bool find_neighbours(const struct mover_grid *grid, vector middle, vector extent,
                            struct neighbours *found) {
    struct box box = box_around(vec_sub(middle, extent), vec_add(middle, extent), 0);
    found->count = 0;
    if (!boxes_overlap(&box, &grid->bounds)) return true;
    const struct tier *tier = grid->tiers;
    while (vec_largest_magnitude(extent) > tier->reach)
        if (++tier == grid->tiers + grid->tier_count) return false;

    for (uint32_t index = first_occupant(tier, middle); index; index = grid->occupants.items[index].next) {
        uint32_t number = grid->occupants.items[index].box;
        if (!boxes_overlap(&box, &grid->boxes.items[number])) continue;
        /* Two cells of one body may share a list, and are then next to each other in it. */
        if (found->count > 0 && found->slots[found->count - 1] == grid->slots.items[number]) continue;
        if (found->count == MOST_NEIGHBOURS) return false;
        found->slots[found->count++] = grid->slots.items[number];
    }
    return true;
}

static bool visit_neighbours(const struct world *world, vector middle, vector extent,
                             const struct visitor *visitor) {
    struct neighbours neighbours;
    if (!find_neighbours(&world->cache.movers, middle, extent, &neighbours)) return false;
    for (size_t i = 0; i < neighbours.count; i++) {
        const struct body *body = bodies_at(&world->state.bodies, neighbours.slots[i]);
        if (body->membership[SET_MOVING] == IN_TREE && !body->zone) visitor->visit(visitor->context, body);
    }
    return true;
}

void grid_walk_along(struct world *world, const struct arc *arc, double duration, double radius, double until,
                     const struct visitor *visitor) {
    if (has_no_movers(world)) return;
    if (grid_holds_all(world, until)) {
        double half = duration / 2;
        struct arc middle = arc_from(arc, half);
        vector speeds = vec_add_scaled(vec_abs(middle.velocity), vec_abs(arc->acceleration), half / 2);
        if (visit_neighbours(world, middle.position, vec_add_scaled(vec_all(radius), speeds, half), visitor))
            return;
    }
    sets_renew_trees(world, SET_MOVING);
    set_walk_along(world, SET_MOVING, arc, duration, radius, until, visitor);
}

void grid_walk_near(struct world *world, vector point, double distance, double until,
                    const struct visitor *visitor) {
    if (has_no_movers(world)) return;
    if (grid_holds_all(world, until) && visit_neighbours(world, point, vec_all(distance), visitor)) return;
    sets_renew_trees(world, SET_MOVING);
    set_walk_near(world, SET_MOVING, point, distance, until, visitor);
}
