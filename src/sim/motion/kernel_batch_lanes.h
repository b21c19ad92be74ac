/* bare_line.h and open_air.h over lanes. It is compiled once for each instruction set. */
#ifndef SALVO_SIM_MOTION_KERNEL_BATCH_LANES_H
#define SALVO_SIM_MOTION_KERNEL_BATCH_LANES_H

#include "sim/motion/bare_line.h"
#include "sim/motion/kernel_batch.h"
#include "sim/motion/kernel_lanes.h"
#include "sim/store/check.h"

#define FOR_EACH_AXIS _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++)

LANES_INLINE void gather_lanes(struct batch *batch, const struct flight_block *block, size_t lane) {
    kernel_register *registers = batch->registers;
    size_t place = lane % LANES;
    lanes elapsed = batch->time - lanes_load(block->start + place), velocity[3];
    lane_bits pull = {0};
    FOR_EACH_AXIS {
        double *position = registers[KERNEL_POSITION + axis] + lane;
        velocity[axis] = lanes_widen(block->velocity[axis] + place) + 0;
        pull |= (lane_bits)lanes_widen(block->acceleration[axis] + place);
        lanes_store(registers[KERNEL_VELOCITY + axis] + lane, velocity[axis]);
        lanes_store(position, lanes_widen(block->position[axis] + place) + lanes_load(position) +
                                  velocity[axis] * elapsed);
    }
    lanes age = batch->world->state.clock.shown - lanes_load(registers[KERNEL_AGE] + lane);
    lanes_store(registers[KERNEL_AGE] + lane, lanes_greater(lanes_all(0), age));

    lanes square = velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2];
    batch->unusual |= lanes_flags(WHERE(pull != 0) | WHERE(square == 0)) << lane;
    if (!(batch->kernel->program.inputs_read >> KERNEL_FORWARD & 7)) return;
    lanes speed = lanes_sqrt(square);
    FOR_EACH_AXIS {
        lanes_store(registers[KERNEL_FORWARD + axis] + lane, velocity[axis] / speed);
    }
}

static void gather_batch(struct batch *batch) {
    for (size_t lane = 0; lane < batch->count; lane += LANE_COUNT)
        gather_lanes(batch, &batch->page->blocks[batch->blocks[lane / LANES]], lane);
}

LANES_INLINE lane_bits lanes_in_open_air(const struct open_air *air, const lanes *position, lanes reach) {
    lanes room = lanes_greater(lanes_abs(position[0] - air->center.x) - air->half_size.x,
                               lanes_greater(lanes_abs(position[1] - air->center.y) - air->half_size.y,
                                             lanes_abs(position[2] - air->center.z) - air->half_size.z));
    lanes distance = lanes_abs(position[0]) + lanes_abs(position[1]) + lanes_abs(position[2]);
    lanes needed = OPEN_AIR_NEEDED(reach, distance);
    lane_bits holds = WHERE(room > needed);
    for (size_t i = 0; i < air->plane_count; i++) {
        vector normal = air->planes[i].normal;
        lanes height = position[0] * normal.x + position[1] * normal.y + position[2] * normal.z;
        holds &= WHERE(height - air->planes[i].offset > needed);
    }
    return holds;
}

LANES_INLINE void scatter_lanes(struct batch *batch, struct flight_block *block, size_t lane) {
    const struct kernel_program *program = &batch->kernel->program;
    kernel_register *registers = batch->registers;
    size_t place = lane % LANES;
    lanes position[3], velocity[3], speed = {0};
    FOR_EACH_AXIS {
        position[axis] = lanes_load(registers[KERNEL_POSITION + axis] + lane);
        velocity[axis] = lanes_load(registers[program->velocity[axis]] + lane);
        speed += lanes_abs(velocity[axis]);
    }
    lane_bits sound = WHERE(speed <= MAX_MAGNITUDE);
    lane_bits steered = sound & WHERE(lanes_load(registers[program->steers] + lane) != 0);
    batch->failed |= lanes_flags(~sound) << lane & batch->members;
    batch->steered |= lanes_flags(steered) << lane & batch->members;
    if (!batch->air) return;

    lane_bits turned = steered & WHERE(speed >= SLOWEST_BARE_SPEED) &
                       lanes_from_flags((batch->members & ~batch->unusual) >> lane);
    batch->turned |= lanes_flags(turned) << lane;
    FOR_EACH_AXIS {
        lanes_narrow_where(turned, block->velocity[axis] + place, velocity[axis]);
        lanes_narrow_where(turned, block->position[axis] + place, position[axis]);
        lanes_narrow(batch->residual[axis] + lane,
                     position[axis] - lanes_widen(block->position[axis] + place));
    }
    double span = batch->air->span;
    lane_bits spared =
        WHERE(lanes_load(registers[KERNEL_AGE] + lane) + span < (span > 0 ? batch->life_time : 0)) &
        lanes_in_open_air(batch->air, position, speed * span + lanes_widen(block->radius + place));
    lanes_narrow_where(turned, block->wake + place,
                       lanes_select(spared, lanes_all(span), lanes_all(-INFINITY)));
    lanes_store(block->start + place,
                lanes_select(turned, lanes_all(batch->time), lanes_load(block->start + place)));
}

static void scatter_batch(struct batch *batch) {
    for (size_t lane = 0; lane < batch->count; lane += LANE_COUNT)
        scatter_lanes(batch, &batch->page->blocks[batch->blocks[lane / LANES]], lane);
}

#endif
