/* bare_line.h and open_air.h over lanes, with the same bits. `slot` is the first lane's, in its page.
 */
#ifndef SALVO_SIM_MOTION_LINE_LANES_H
#define SALVO_SIM_MOTION_LINE_LANES_H

#include "sim/motion/bare_line.h"
#include "sim/motion/kernel_lanes.h"
#include "sim/space/open_air.h"

#define FOR_EACH_AXIS _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++)

struct lanes_vector {
    lanes axes[3];
};

struct lanes_line {
    struct lanes_vector position, velocity;
    lane_bits is_pulled; /* Then it is no line, and the rest means nothing. */
};

LANES_INLINE lanes lanes_dot(struct lanes_vector a, struct lanes_vector b) {
    return a.axes[0] * b.axes[0] + a.axes[1] * b.axes[1] + a.axes[2] * b.axes[2];
}

LANES_INLINE lanes lanes_taxicab_length(struct lanes_vector v) {
    return lanes_abs(v.axes[0]) + lanes_abs(v.axes[1]) + lanes_abs(v.axes[2]);
}

/* One member of the records from `first` on. */
#if LANE_COUNT == 4
#define OF_RECORDS(first, member)                                                                            \
    { (first)[0].member, (first)[1].member, (first)[2].member, (first)[3].member }
#else
#define OF_RECORDS(first, member)                                                                            \
    { (first)[0].member, (first)[1].member }
#endif

LANES_INLINE struct lanes_line lanes_line_at(const struct page *page, size_t slot, double time) {
    const struct flight_block *block = &page->blocks[slot / LANES];
    size_t place = slot % LANES;
    lanes elapsed = time - lanes_load(block->start + place);
    lane_bits pull = {0};
    struct lanes_line line;
    FOR_EACH_AXIS {
        narrow_lanes residual = OF_RECORDS(&page->projectiles[slot], residual[axis]);
        line.velocity.axes[axis] = lanes_widen(block->velocity[axis] + place) + 0;
        line.position.axes[axis] = lanes_widen(block->position[axis] + place) +
                                   lanes_widen((const float *)&residual) + line.velocity.axes[axis] * elapsed;
        pull |= (lane_bits)lanes_widen(block->acceleration[axis] + place);
    }
    line.is_pulled = WHERE(pull != 0);
    return line;
}

LANES_INLINE lane_bits lanes_in_open_air(const struct open_air *air, struct lanes_vector point, lanes reach) {
    const lanes *position = point.axes;
    lanes room = lanes_greater(lanes_abs(position[0] - air->center.x) - air->half_size.x,
                               lanes_greater(lanes_abs(position[1] - air->center.y) - air->half_size.y,
                                             lanes_abs(position[2] - air->center.z) - air->half_size.z));
    lanes needed = OPEN_AIR_NEEDED(reach, lanes_taxicab_length(point));
    lane_bits holds = WHERE(room > needed);
    for (size_t i = 0; i < air->plane_count; i++) {
        vector normal = air->planes[i].normal;
        lanes height = position[0] * normal.x + position[1] * normal.y + position[2] * normal.z;
        holds &= WHERE(height - air->planes[i].offset > needed);
    }
    return holds;
}

struct lanes_turning {
    lane_bits turned, may_sleep;
    struct lanes_vector position, velocity;
    lanes speed; /* At least the velocity's length. */
};

/* As line_turn. */
LANES_INLINE void lanes_line_turn(struct page *page, size_t slot, double time, const struct open_air *air,
                                  const struct lanes_turning *turn) {
    struct flight_block *block = &page->blocks[slot / LANES];
    size_t place = slot % LANES;
    lane_bits spared = turn->may_sleep;
    if (air->plane_count > 0 || air->half_size.x > -INFINITY)
        spared &= lanes_in_open_air(air, turn->position,
                                    turn->speed * air->span + lanes_widen(block->radius + place));
    lanes wake = lanes_select(spared, lanes_all(air->span > 0 ? air->span : -INFINITY), lanes_all(-INFINITY));
    float residual[3][LANE_COUNT];
    uint64_t turned = lanes_flags(turn->turned);
    if (lanes_every(turn->turned)) {
        FOR_EACH_AXIS {
            lanes position = turn->position.axes[axis];
            lanes_narrow(block->velocity[axis] + place, turn->velocity.axes[axis]);
            lanes_narrow(residual[axis], position - lanes_narrow(block->position[axis] + place, position));
        }
        lanes_narrow(block->wake + place, wake);
        lanes_store(block->start + place, lanes_all(time));
#pragma GCC unroll 4
        for (size_t i = 0; i < LANE_COUNT; i++)
            line_note_turn(&page->projectiles[slot + i], residual[0][i], residual[1][i], residual[2][i]);
        return;
    }
    FOR_EACH_AXIS {
        lanes position = turn->position.axes[axis];
        lanes_narrow_where(turn->turned, block->velocity[axis] + place, turn->velocity.axes[axis]);
        lanes_narrow(residual[axis],
                     position - lanes_narrow_where(turn->turned, block->position[axis] + place, position));
    }
    lanes_narrow_where(turn->turned, block->wake + place, wake);
    lanes_store(block->start + place,
                lanes_select(turn->turned, lanes_all(time), lanes_load(block->start + place)));
    for (size_t i = 0; i < LANE_COUNT; i++)
        if (turned >> i & 1)
            line_note_turn(&page->projectiles[slot + i], residual[0][i], residual[1][i], residual[2][i]);
}

#endif
