#include "sim/space/open_air.h"

#include "sim/space/look_ahead.h"

struct open_air open_air_measure(const struct world *world) {
    const struct body_set *set = &world->cache.index.sets[SET_STATIC];
    struct open_air air = {.span = world->state.clock.dt * 1.01 + 16 * INSTANT,
                           .half_size = {-INFINITY, -INFINITY, -INFINITY}};
    /* A body that settles later stays moving for only as long as a look ahead can last. */
    if (world->env.settings.sweep || set->pending.count > 0 || set->unbounded.count > MAX_OPEN_AIR_PLANES ||
        air.span > look_ahead_limit(world))
        return (struct open_air){0};

    vector low = vec_from_floats(set->bounds.low), high = vec_from_floats(set->bounds.high);
    if (set->members.count > 0 && low.x <= high.x) {
        air.center = vec_scale(vec_add(low, high), 0.5);
        air.half_size = vec_scale(vec_sub(high, low), 0.5);
    }
    for (size_t i = 0; i < set->unbounded.count; i++) {
        const struct unbounded_body *plane = &set->unbounded.items[i];
        if (vec_is_zero(plane->normal)) return (struct open_air){0};
        air.planes[air.plane_count].normal = plane->normal;
        air.planes[air.plane_count++].offset = plane->offset;
    }
    struct bounds_side sides[MAX_BOUNDS_SIDES];
    for (size_t i = bounds_list_sides(&world->env.settings, sides); i-- > 0;) {
        air.planes[air.plane_count].normal = sides[i].inward;
        air.planes[air.plane_count++].offset = sides[i].offset;
    }
    return air;
}
