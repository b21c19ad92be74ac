#include "sim/motion/open_air_turn.h"

void open_air_spare(const struct world *world, const struct open_air *air, const struct projectile *p) {
    const struct projectile_cold *cold = cold_of(world, p);
    if (air->span == 0 || !p->alive || p->queued || p->supported || p->state != SALVO_FLYING ||
        (cold && (cold->first_watch || cold->passing || cold->zones)))
        return;
    struct flight_block *block = projectiles_block(&world->state.projectiles, p->slot);
    unsigned lane = p->slot % LANES;
    double start = block->start[lane], until = start + air->span;
    if (start != world->state.clock.step_start ||
        time_at_age(world, p, flight_life_time(world, p)) <= until || flight_segment_end(world, p) <= until ||
        steering_next_activation(world, p) <= until)
        return;
    struct arc segment = flight_segment_arc(world, p);
    double speed =
        vec_taxicab_length(segment.velocity) + vec_taxicab_length(segment.acceleration) * air->span;
    if (open_air_holds(air, segment.position, speed * air->span, block->radius[lane]))
        block->wake[lane] = (float)air->span;
}
