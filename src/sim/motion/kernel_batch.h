/* Projectiles of one page that have the same kernel and the same time. Its lanes are whole blocks of the
 * page, so that flights move to and from the registers as vectors; masks say which lanes count. */
#ifndef SALVO_SIM_MOTION_KERNEL_BATCH_H
#define SALVO_SIM_MOTION_KERNEL_BATCH_H

#include "sim/motion/kernel_program.h"
#include "sim/space/open_air.h"

struct batch {
    struct world *world;
    struct page *page;
    const struct kernel *kernel;
    const struct open_air *air; /* NULL except at the start of a step. */
    kernel_register *registers;
    double time, dt;
    double life_time;
    size_t count; /* Of lanes. */
    uint8_t blocks[KERNEL_BLOCK / LANES];

    uint64_t members;
    uint64_t unusual;                /* Not a bare line. */
    uint64_t failed, steered;        /* By the results. */
    uint64_t turned;                 /* Steered, and a bare line before and after. */
    float residual[3][KERNEL_BLOCK]; /* Of the turned. */
};

struct batch_mover {
    /* Works out the inputs as for bare lines, given each residual as the position and each birth as the age.
     */
    void (*gather)(struct batch *batch);
    /* Sorts the lanes by their results, and stores the blocks' part of each that is turned. */
    void (*scatter)(struct batch *batch);
};

extern const struct batch_mover batch_mover_portable, batch_mover_avx2;

#endif
