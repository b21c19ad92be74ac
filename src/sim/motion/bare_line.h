/* Most flights that a script steers are straight lines with nothing else to them. These give for such a line
 * the very bits that flight_change.c would, in a fraction of the time. */
#ifndef SALVO_SIM_MOTION_BARE_LINE_H
#define SALVO_SIM_MOTION_BARE_LINE_H

#include "sim/store/flight.h"

#include <string.h>

/* Below this, a velocity no longer gives a heading. */
#define SLOWEST_BARE_SPEED 1e-29

static inline uint32_t bits_of_float(const float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

static inline bool record_is_bare(const struct projectile *p) {
    return !(p->cold | p->next_event) && !p->posed && !p->supported && p->state == SALVO_FLYING;
}

static inline bool line_is_bare(const struct flight_block *block, const struct projectile *p) {
    unsigned lane = p->slot % LANES;
    uint32_t pull = bits_of_float(&block->acceleration[0][lane]) |
                    bits_of_float(&block->acceleration[1][lane]) |
                    bits_of_float(&block->acceleration[2][lane]);
    return !pull && record_is_bare(p);
}

/* Adding the acceleration's zero turns a negative zero positive. */
static inline vector line_velocity(const struct flight_block *block, const struct projectile *p) {
    return vec_add(lane_vector(block->velocity, p->slot % LANES), vec_zero());
}

/* `time` is not before the line's start. */
static inline vector line_position(const struct flight_block *block, const struct projectile *p,
                                   double time) {
    vector start = vec_add(lane_vector(block->position, p->slot % LANES), vec_from_floats(p->residual));
    return vec_add_scaled(start, line_velocity(block, p), time - block->start[p->slot % LANES]);
}

/* The record's part of a turn. */
static inline void line_note_turn(struct projectile *p, float x, float y, float z) {
    p->residual[0] = x;
    p->residual[1] = y;
    p->residual[2] = z;
    forget_look_ahead(p);
}

/* flight_restart, for one that is not queued, before the broad phase. */
static inline void line_turn(struct flight_block *block, struct projectile *p, double time, vector position,
                             vector velocity, float wake) {
    unsigned lane = p->slot % LANES;
    const double coordinates[] = {position.x, position.y, position.z};
    const double speeds[] = {velocity.x, velocity.y, velocity.z};
    float residual[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        /* GCC 12 drops a rounding to float and back when it vectorises one. */
        volatile float rounded = (float)coordinates[axis];
        block->position[axis][lane] = rounded;
        block->velocity[axis][lane] = (float)speeds[axis];
        residual[axis] = (float)(coordinates[axis] - rounded);
    }
    block->start[lane] = time;
    block->wake[lane] = wake;
    line_note_turn(p, residual[0], residual[1], residual[2]);
}

#endif
