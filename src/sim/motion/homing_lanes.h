/* The functions of homing.c over lanes, operation for operation. It is compiled once for each instruction
 * set. */
#ifndef SALVO_SIM_MOTION_HOMING_LANES_H
#define SALVO_SIM_MOTION_HOMING_LANES_H

#include "sim/motion/homing_batch.h"
#include "sim/motion/line_lanes.h"

typedef struct lanes_vector vectors;

LANES_INLINE vectors vectors_load(double values[3][HOMING_LANES], size_t lane) {
    return (vectors){
        {lanes_load(values[0] + lane), lanes_load(values[1] + lane), lanes_load(values[2] + lane)}};
}

LANES_INLINE vectors vectors_scale(vectors v, lanes factor) {
    return (vectors){{v.axes[0] * factor, v.axes[1] * factor, v.axes[2] * factor}};
}

LANES_INLINE vectors vectors_divide(vectors v, lanes divisor) {
    return (vectors){{v.axes[0] / divisor, v.axes[1] / divisor, v.axes[2] / divisor}};
}

LANES_INLINE vectors vectors_add(vectors a, vectors b) {
    return (vectors){{a.axes[0] + b.axes[0], a.axes[1] + b.axes[1], a.axes[2] + b.axes[2]}};
}

LANES_INLINE vectors vectors_sub(vectors a, vectors b) {
    return (vectors){{a.axes[0] - b.axes[0], a.axes[1] - b.axes[1], a.axes[2] - b.axes[2]}};
}

LANES_INLINE vectors vectors_cross(vectors a, vectors b) {
    return (vectors){{a.axes[1] * b.axes[2] - a.axes[2] * b.axes[1],
                      a.axes[2] * b.axes[0] - a.axes[0] * b.axes[2],
                      a.axes[0] * b.axes[1] - a.axes[1] * b.axes[0]}};
}

LANES_INLINE vectors vectors_select(lane_bits mask, vectors set, vectors clear) {
    FOR_EACH_AXIS {
        set.axes[axis] = lanes_select(mask, set.axes[axis], clear.axes[axis]);
    }
    return set;
}

LANES_INLINE lanes lanes_lesser(lanes a, lanes b) {
    return lanes_select(WHERE(a < b), a, b);
}

LANES_INLINE lanes lanes_root_or_zero(lanes square) {
    return lanes_sqrt(lanes_greater(lanes_all(0), square));
}

struct missiles {
    vectors heading, to_aim, aim_velocity;
    lanes speed, half_chord;
};

/* Where they will meet, as meeting_time has it. */
LANES_INLINE vectors lead(const struct missiles *missiles) {
    vectors offset = missiles->to_aim, velocity = missiles->aim_velocity;
    lanes distance_squared = lanes_dot(offset, offset), drift = lanes_dot(offset, velocity);
    lanes discriminant = drift * drift + distance_squared * (missiles->speed * missiles->speed -
                                                             lanes_dot(velocity, velocity));
    lanes closing = lanes_sqrt(discriminant) - drift;
    lanes time = lanes_select(WHERE(closing > 0), distance_squared / closing, lanes_all(INFINITY));
    time = lanes_select(WHERE(distance_squared == 0), lanes_all(0), time);
    return vectors_select(WHERE(time < INFINITY), vectors_add(offset, vectors_scale(velocity, time)), offset);
}

LANES_INLINE vectors navigate(const struct missiles *missiles, lanes most_seconds) {
    vectors relative =
        vectors_add(missiles->aim_velocity, vectors_scale(missiles->heading, -missiles->speed));
    lanes range_squared = lanes_dot(missiles->to_aim, missiles->to_aim);
    lanes closing = -lanes_dot(missiles->to_aim, relative);
    lane_bits ahead = WHERE(lanes_dot(missiles->to_aim, missiles->heading) > 0.2 * lanes_sqrt(range_squared));
    lanes seconds = lanes_lesser(most_seconds, range_squared / closing);
    vectors turn = vectors_scale(vectors_cross(missiles->to_aim, relative), seconds / range_squared);
    return vectors_select(~ahead | WHERE(closing <= 0), missiles->to_aim,
                          vectors_add(missiles->heading, vectors_cross(turn, missiles->heading)));
}

LANES_INLINE lane_bits must_fly_out(const struct missiles *missiles, lanes travel, vectors goal, lanes size,
                                    lane_bits were_out) {
    lanes radius = travel / (2 * missiles->half_chord), range_squared = lanes_dot(goal, goal);
    /* No part of the circle is that far away, and most goals are. */
    lanes beyond = 2.01 * (radius + travel);
    if (lanes_every(WHERE(range_squared > beyond * beyond) | WHERE(missiles->half_chord <= 0)))
        return (lane_bits){0};
    lanes ahead = lanes_dot(goal, missiles->heading);
    lanes aside = lanes_root_or_zero(range_squared - ahead * ahead);
    lanes centre_aside = lanes_root_or_zero(radius * radius - travel * travel / 4);
    lanes along = ahead + travel / 2, across = aside - centre_aside;
    lanes from_centre = lanes_sqrt(along * along + across * across);
    return (were_out & WHERE(from_centre < radius + travel)) |
           (~were_out & WHERE(from_centre < radius) &
            (WHERE(ahead <= 0) | WHERE(from_centre < centre_aside - size)));
}

/* `is_sound` is cleared where the aim is dead astern, which has no one way round. */
LANES_INLINE vectors turn_towards(const struct missiles *missiles, vectors wanted, lane_bits *is_sound) {
    vectors side =
        vectors_add(wanted, vectors_scale(missiles->heading, -lanes_dot(wanted, missiles->heading)));
    lanes side_squared = lanes_dot(side, side), squared = missiles->half_chord * missiles->half_chord;
    *is_sound = WHERE(side_squared >= 1e-20);
    return vectors_add(vectors_scale(missiles->heading, 1 - 2 * squared),
                       vectors_scale(vectors_divide(side, lanes_sqrt(side_squared)),
                                     2 * missiles->half_chord * lanes_root_or_zero(1 - squared)));
}

struct guided {
    vectors heading;
    lane_bits flying_out, declined;
};

LANES_INLINE struct guided guide(struct homing_batch *batch, size_t lane, const struct missiles *missiles,
                                 lane_bits members) {
    const uint64_t these = (1 << LANE_COUNT) - 1;
    vectors goal = missiles->to_aim;
    if (batch->leading >> lane & these)
        goal = vectors_select(lanes_from_flags(batch->leading >> lane), lead(missiles), goal);
    vectors wanted = goal;
    if (batch->navigating >> lane & these)
        wanted = vectors_select(lanes_from_flags(batch->navigating >> lane),
                                navigate(missiles, lanes_load(batch->navigation_seconds + lane)), wanted);
    lanes length = lanes_sqrt(lanes_dot(wanted, wanted));
    wanted = vectors_select(WHERE(length > 1e-150), vectors_divide(wanted, length), missiles->heading);

    vectors gap = vectors_sub(wanted, missiles->heading);
    lane_bits is_guided = members & WHERE(missiles->half_chord > 0);
    lane_bits is_limited = is_guided & ~(WHERE(missiles->half_chord >= 1) |
                                         WHERE(lanes_sqrt(lanes_dot(gap, gap)) <= 2 * missiles->half_chord));
    lane_bits were_out = lanes_from_flags(batch->flying_out >> lane);
    struct guided guided = {vectors_select(is_guided, wanted, missiles->heading), were_out & ~is_guided, {0}};
    if (!lanes_flags(is_limited)) return guided;

    lanes top_speed = lanes_greater(missiles->speed, lanes_load(batch->speed + lane));
    lanes travel = lanes_select(were_out, top_speed, missiles->speed) * batch->dt;
    lane_bits is_sound,
        are_out = must_fly_out(missiles, travel, goal, lanes_load(batch->size + lane), were_out);
    vectors turned = vectors_select(are_out, missiles->heading, turn_towards(missiles, wanted, &is_sound));
    guided.heading = vectors_select(is_limited, turned, guided.heading);
    guided.flying_out |= is_limited & are_out;
    guided.declined = is_limited & ~are_out & ~is_sound;
    return guided;
}

LANES_INLINE void steer_lanes(struct homing_batch *batch, size_t lane) {
    lane_bits members = lanes_from_flags(batch->members >> lane);
    struct lanes_line line = lanes_line_at(batch->page, batch->first_slot + lane, batch->time);
    lanes speed = lanes_sqrt(lanes_dot(line.velocity, line.velocity));
    lanes change = lanes_load(batch->speed_change + lane);
    struct missiles missiles = {
        .heading = vectors_scale(line.velocity, 1 / speed),
        .to_aim = vectors_sub(vectors_load(batch->aim, lane), line.position),
        .aim_velocity = vectors_load(batch->aim_velocity, lane),
        .speed = lanes_lesser(lanes_greater(lanes_load(batch->speed + lane), speed - change), speed + change),
        .half_chord = lanes_load(batch->half_chord + lane)};
    struct guided guided = guide(batch, lane, &missiles, members);

    struct lanes_turning turn = {.may_sleep = lanes_from_flags(batch->may_sleep >> lane),
                                 .position = line.position,
                                 .velocity = vectors_scale(guided.heading, missiles.speed)};
    turn.speed = lanes_taxicab_length(turn.velocity);
    lane_bits is_left_alone = WHERE(lanes_abs(missiles.speed - speed) <= 1e-6 * speed);
    FOR_EACH_AXIS {
        is_left_alone &= WHERE(guided.heading.axes[axis] == missiles.heading.axes[axis]);
    }
    lane_bits taken = members & ~line.is_pulled & ~guided.declined & WHERE(speed > 0) &
                      WHERE(turn.speed >= SLOWEST_BARE_SPEED);
    turn.turned = taken & ~is_left_alone;
    batch->declined |= lanes_flags(members & ~taken) << lane;
    batch->turned |= lanes_flags(turn.turned) << lane;
    batch->flying_out ^=
        lanes_flags(taken & (guided.flying_out ^ lanes_from_flags(batch->flying_out >> lane))) << lane;
    lanes_line_turn(batch->page, batch->first_slot + lane, batch->time, batch->air, &turn);
}

LANES_INLINE void steer_batch(struct homing_batch *batch) {
    for (size_t lane = 0; lane < HOMING_LANES; lane += LANE_COUNT)
        if (batch->members >> lane & ((1 << LANE_COUNT) - 1)) steer_lanes(batch, lane);
}

#endif
