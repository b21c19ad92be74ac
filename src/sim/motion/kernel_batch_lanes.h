/* Moves lines between their blocks and a kernel's registers. It is compiled once for each instruction set. */
#ifndef SALVO_SIM_MOTION_KERNEL_BATCH_LANES_H
#define SALVO_SIM_MOTION_KERNEL_BATCH_LANES_H

#include "sim/motion/kernel_batch.h"
#include "sim/motion/line_lanes.h"
#include "sim/store/check.h"

/* A batch's worth further on. Asking for it bit by bit, among the arithmetic, hides the wait for memory. */
LANES_INLINE const struct page *page_ahead(const struct batch *batch, size_t *block) {
    *block += KERNEL_BLOCK / LANES;
    const struct page *page = *block < PAGE_BLOCKS ? batch->page : batch->next_page;
    *block %= PAGE_BLOCKS;
    return page;
}

LANES_INLINE uint64_t gather_lanes(kernel_register *registers, const struct page *page, size_t slot,
                                   size_t lane, double time, double shown, uint32_t inputs_read) {
    struct lanes_line line = lanes_line_at(page, slot, time);
    FOR_EACH_AXIS {
        lanes_store(registers[KERNEL_VELOCITY + axis] + lane, line.velocity.axes[axis]);
        lanes_store(registers[KERNEL_POSITION + axis] + lane, line.position.axes[axis]);
    }
    lanes age = shown - (lanes)OF_RECORDS(&page->projectiles[slot], birth);
    lanes_store(registers[KERNEL_AGE] + lane, lanes_greater(lanes_all(0), age));

    lanes square = lanes_dot(line.velocity, line.velocity);
    if (inputs_read >> KERNEL_FORWARD & 7) {
        lanes speed = lanes_sqrt(square);
        FOR_EACH_AXIS {
            lanes_store(registers[KERNEL_FORWARD + axis] + lane, line.velocity.axes[axis] / speed);
        }
    }
    return lanes_flags(line.is_pulled | WHERE(square == 0)) << lane;
}

static void gather_batch(struct batch *batch) {
    kernel_register *registers = batch->registers;
    const struct page *page = batch->page;
    double time = batch->time, shown = batch->world->state.clock.shown;
    uint32_t inputs_read = batch->kernel->program.inputs_read;
    uint64_t unusual = 0;
    for (size_t group = 0, count = batch->count / LANES; group < count; group++) {
        size_t block = batch->blocks[group], index = block;
        const struct page *ahead = page_ahead(batch, &index);
        memory_prefetch(&ahead->blocks[index], sizeof(struct flight_block));
#pragma GCC unroll 4
        for (size_t place = 0; place < LANES; place += LANE_COUNT)
            unusual |= gather_lanes(registers, page, block * LANES + place, group * LANES + place, time,
                                    shown, inputs_read);
    }
    batch->unusual |= unusual;
}

/* A copy of what scattering reads, which the compiler can see that no store to a page changes. */
struct results {
    const double *position, *age, *velocity[3], *steers;
    uint64_t lines, failed, steered, turned;
    double time, life_time;
};

LANES_INLINE void scatter_lanes(struct results *results, struct page *page, size_t slot, size_t lane,
                                const struct open_air *air) {
    struct lanes_turning turn;
    FOR_EACH_AXIS {
        turn.position.axes[axis] = lanes_load(results->position + (size_t)axis * KERNEL_BLOCK + lane);
        turn.velocity.axes[axis] = lanes_load(results->velocity[axis] + lane);
    }
    turn.speed = lanes_taxicab_length(turn.velocity);
    lane_bits sound = WHERE(turn.speed <= MAX_MAGNITUDE);
    lane_bits steered = sound & WHERE(lanes_load(results->steers + lane) != 0);
    results->failed |= lanes_flags(~sound) << lane;
    results->steered |= lanes_flags(steered) << lane;
    if (!air) return;

    turn.turned =
        steered & WHERE(turn.speed >= SLOWEST_BARE_SPEED) & lanes_from_flags(results->lines >> lane);
    turn.may_sleep = WHERE(lanes_load(results->age + lane) + air->span < results->life_time);
    results->turned |= lanes_flags(turn.turned) << lane;
    lanes_line_turn(page, slot, results->time, air, &turn);
}

static void scatter_batch(struct batch *batch) {
    const struct kernel_program *program = &batch->kernel->program;
    kernel_register *registers = batch->registers;
    struct results results = {
        (const double *)(registers + KERNEL_POSITION),
        registers[KERNEL_AGE],
        {registers[program->velocity[0]], registers[program->velocity[1]], registers[program->velocity[2]]},
        registers[program->steers],
        .lines = batch->members & ~batch->unusual,
        .time = batch->time,
        .life_time = batch->life_time};
    struct page *page = batch->page;
    const struct open_air *air = batch->air;
    for (size_t group = 0, count = batch->count / LANES; group < count; group++) {
        size_t block = batch->blocks[group], index = block;
        const struct projectile *ahead = page_ahead(batch, &index)->projectiles;
#pragma GCC unroll 4
        for (size_t place = 0; place < LANES; place += LANE_COUNT) {
            memory_prefetch(&ahead[index * LANES + place], LANE_COUNT * sizeof *ahead);
            scatter_lanes(&results, page, block * LANES + place, group * LANES + place, air);
        }
    }
    batch->failed = results.failed & batch->members;
    batch->steered = results.steered & batch->members;
    batch->turned = results.turned;
}

#endif
