#include "sim/step/open_air.h"

#include "sim/step/step.h"

struct open_air open_air_measure(const struct world *world) {
    const struct body_set *set = &world->bodies.sets[SET_SETTLED];
    struct open_air air = {.span = world->timeline.dt * 1.01 + 16 * INSTANT,
                           .half_size = {-INFINITY, -INFINITY, -INFINITY}};
    /* A body that settles later stays loose for only as long as a look ahead can last. */
    if (world->settings.sweep || set->aside_count > 0 || set->unbounded.count > MAX_OPEN_AIR_PLANES ||
        air.span > look_ahead_limit(world))
        return (struct open_air){0};

    vector low = vec_from_floats(set->bounds.low), high = vec_from_floats(set->bounds.high);
    if (set->members.count > 0 && low.x <= high.x) {
        air.center = vec_scale(vec_add(low, high), 0.5);
        air.half_size = vec_scale(vec_sub(high, low), 0.5);
    }
    for (size_t i = 0; i < set->unbounded.count; i++) {
        const struct unbounded_body *plane = &set->unbounded.items[i];
        if (bodies_at(&world->bodies, plane->slot)->filing[SET_SETTLED] == FILED_NOWHERE) continue;
        if (vec_is_zero(plane->normal)) return (struct open_air){0};
        air.planes[air.plane_count].normal = plane->normal;
        air.planes[air.plane_count++].offset = plane->offset;
    }
    return air;
}

void open_air_spare(const struct world *world, const struct open_air *air, const struct projectile *p) {
    const struct extra *extra = extra_of(world, p);
    if (air->span == 0 || !p->alive || p->queued || p->supported || p->state != SALVO_FLYING ||
        (extra && (extra->first_watch || extra->passing)))
        return;
    struct flight_block *block = fleet_block(&world->fleet, p->slot);
    unsigned lane = p->slot % LANES;
    double start = block->start[lane], until = start + air->span;
    if (start != world->timeline.step_start || p->birth + flight_life_time(world, p) <= until ||
        flight_piece_end(world, p) <= until || steering_next_activation(world, p) <= until)
        return;
    struct arc piece = flight_piece(world, p);
    double speed = vec_taxicab_length(piece.velocity) + vec_taxicab_length(piece.acceleration) * air->span;
    if (open_air_holds(air, piece.position, speed * air->span, block->radius[lane]))
        block->wake[lane] = (float)air->span;
}
