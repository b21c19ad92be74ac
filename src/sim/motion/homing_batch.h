/* Homing for the 64 slots of one word of a page at once, at the start of a step. It gives the very bits that
 * homing.c would, and leaves to that whatever is not a line with nothing else acting on it. */
#ifndef SALVO_SIM_MOTION_HOMING_BATCH_H
#define SALVO_SIM_MOTION_HOMING_BATCH_H

#include "sim/motion/steering.h"
#include "sim/space/open_air.h"

/* `steering` is its active one, or NULL. */
static inline bool only_homes(const struct world *world, const struct projectile *p,
                              const struct steering *steering) {
    return steering && steering->kind == STEERING_HOMING && !prefab_of(world, p)->layers;
}

/* Steers the run of homing projectiles that `*waiting` starts with, and takes them out of it. Returns those
 * of them that it has left for steering_tick. It allocates nothing, and calls no hook. */
uint64_t homing_tick_run(struct world *world, const struct open_air *air, size_t word, uint64_t *waiting);

enum {
    HOMING_LANES = 64
};

/* A bit or a number for each slot. */
struct homing_batch {
    struct page *page;
    size_t first_slot; /* In the page. */
    const struct open_air *air;
    double time, dt;
    uint64_t members, leading, navigating, may_sleep;
    uint64_t flying_out; /* Before and after. */
    uint64_t turned, declined;
    double aim[3][HOMING_LANES], aim_velocity[3][HOMING_LANES];
    double speed[HOMING_LANES], speed_change[HOMING_LANES], navigation_seconds[HOMING_LANES];
    double half_chord[HOMING_LANES]; /* 0 with no aim. */
    double size[HOMING_LANES];
};

void homing_steer_portable(struct homing_batch *batch);
void homing_steer_avx2(struct homing_batch *batch);

#endif
