/* Steering at the start of a step, for flights that may then be left asleep: see space/open_air.h. */
#ifndef SALVO_SIM_MOTION_OPEN_AIR_TURN_H
#define SALVO_SIM_MOTION_OPEN_AIR_TURN_H

#include "sim/motion/bare_line.h"
#include "sim/motion/steering.h"
#include "sim/space/open_air.h"

static inline bool may_hand_over(const struct prefab *prefab, const struct projectile *p) {
    return prefab->steering_count > 1 || p->last_timed_steering == NO_STEERING;
}

static inline bool hands_over_by(const struct world *world, const struct prefab *prefab,
                                 const struct projectile *p, double time) {
    return may_hand_over(prefab, p) && steering_next_activation(world, p) <= time;
}

static inline bool has_no_bits(vector value) {
    uint64_t bits[3];
    memcpy(bits, &value, sizeof bits);
    return !(bits[0] | bits[1] | bits[2]);
}

/* Whether line_turn does all that flight_restart would, if the block has no acceleration. An aim, a timer or
 * a fuse gives a projectile a cold record, but does not bend its path. */
static inline bool record_is_line(const struct world *world, const struct projectile *p) {
    if (p->next_event || p->posed || p->supported || p->state != SALVO_FLYING) return false;
    const struct projectile_cold *cold = cold_of(world, p);
    return !cold ||
           (!cold->zones && !cold->carries_zone && !cold->arriving && cold->segment_duration == INFINITY &&
            has_no_bits(cold->velocity_excess) && has_no_bits(cold->standing_acceleration) &&
            cold->own_time.scale == 1 && cold->own_time.lost == 0 && !prefab_of(world, p)->layers);
}

/* For such a line: whether anything but a surface or its prefab's maxLifeTime may need it before `time`. */
static inline bool must_stay_awake(const struct world *world, const struct prefab *prefab,
                                   const struct projectile *p, double time) {
    const struct projectile_cold *cold = cold_of(world, p);
    return hands_over_by(world, prefab, p, time) ||
           (cold && (cold->first_watch || cold->passing ||
                     (cold->has_life_time && p->birth + cold->life_time <= time)));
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
