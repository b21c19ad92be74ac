/* Steering at the start of a step, for flights that may then be left asleep: see space/open_air.h. */
#ifndef SALVO_SIM_MOTION_OPEN_AIR_TURN_H
#define SALVO_SIM_MOTION_OPEN_AIR_TURN_H

#include "sim/motion/bare_line.h"
#include "sim/motion/steering.h"
#include "sim/space/open_air.h"

static inline bool hands_over_by(const struct world *world, const struct prefab *prefab,
                                 const struct projectile *p, double time) {
    bool has_more = prefab->steering_count > 1 || p->last_timed_steering == NO_STEERING;
    return has_more && steering_next_activation(world, p) <= time;
}

/* Gives a bare line its new velocity at the start of a step. `speed` is at least that velocity's length. */
static inline void open_air_turn(const struct world *world, const struct open_air *air,
                                 struct flight_block *block, struct projectile *p, vector position,
                                 vector velocity, double speed) {
    const struct prefab *prefab = prefab_of(world, p);
    double time = world->state.clock.step_start, until = time + air->span;
    bool is_spared = air->span > 0 && p->birth + prefab->max_life_time > until &&
                     !hands_over_by(world, prefab, p, until) &&
                     open_air_holds(air, position, speed * air->span, block->radius[p->slot % LANES]);
    line_turn(block, p, time, position, velocity, is_spared ? (float)air->span : -INFINITY);
}

/* For any other that has just been steered, before the broad phase: puts off its waking if nothing can happen
 * to it. */
void open_air_spare(const struct world *world, const struct open_air *air, const struct projectile *p);

#endif
