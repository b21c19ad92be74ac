/* Projectiles of one page that have the same kernel and the same time. Its lanes are whole blocks of the
 * page, so that flights move to and from the registers as vectors; masks say which lanes count. */
#ifndef SALVO_SIM_MOTION_KERNEL_BATCH_H
#define SALVO_SIM_MOTION_KERNEL_BATCH_H

#include "sim/motion/kernel_program.h"
#include "sim/space/open_air.h"

struct batch {
    struct world *world;
    struct page *page;
    const struct page *next_page; /* Only fetched. */
    const struct kernel *kernel;
    const struct open_air *air; /* NULL except at the start of a step. */
    kernel_register *registers;
    /* In a task it has this many registers, and takes only lines. Otherwise it is 0, and takes anything. */
    size_t register_room;
    size_t loaded_lanes,
        steady_lanes; /* How many still hold the kernel's constants, and its steady results. */
    double time, dt;
    double life_time;
    size_t count; /* Of lanes. */
    uint8_t blocks[KERNEL_BLOCK / LANES];

    uint64_t members;
    uint64_t with_cold;
    uint64_t may_hand_over;   /* To another steering. */
    uint64_t unusual;         /* Not a line: see record_is_line. */
    uint64_t failed, steered; /* By the results. */
    uint64_t turned;          /* Steered, and a line before and after. */
};

struct batch_mover {
    /* Works out the inputs as for lines, and finds those that have an acceleration or no speed. */
    void (*gather)(struct batch *batch);
    /* Sorts the lanes by their results, and turns each line that is steered. */
    void (*scatter)(struct batch *batch);
};

extern const struct batch_mover batch_mover_portable, batch_mover_avx2;

#endif
