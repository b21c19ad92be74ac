/* What a steering that runs in C can do. Each is listed in store/movements.h. Any member may be left out. */
#ifndef SALVO_SIM_MOTION_BUILTIN_MOVEMENT_H
#define SALVO_SIM_MOTION_BUILTIN_MOVEMENT_H

#include "sim/motion/forces.h"

struct builtin_movement {
    /* A force, exact at any tick rate. */
    void (*add_forces)(const struct world *world, const struct projectile *p, const struct steering *steering,
                       double time, struct forces *forces);
    /* A reaction to the world, once a tick. */
    void (*tick)(struct world *world, struct projectile *p, const struct steering *steering, double time,
                 double dt);
    /* When it takes over, and when a segment ends. Both give the velocity to go on with. */
    vector (*begin)(struct world *world, struct projectile *p, double time);
    vector (*end_segment)(struct world *world, struct projectile *p, double time, vector velocity);
    bool falls;        /* Its `gravity` counts. */
    bool follows_aim;  /* Its `when_target_lost` counts. */
    bool arrives;      /* It times its arrival at the aim, so any change of path must steer it again. */
    bool poses;        /* It sets the orientation, on a schedule that lasts through a rest. */
    bool needs_course; /* It reads the launch direction from the cold record. */
};

#define DECLARE_MOVEMENT(constant, name, movement) extern const struct builtin_movement movement;
BUILTIN_MOVEMENTS(DECLARE_MOVEMENT)
#undef DECLARE_MOVEMENT

extern const struct builtin_movement *const builtin_movements[];

/* One that does nothing, for NULL or a script's steering. */
static inline const struct builtin_movement *movement_of(const struct steering *steering) {
    return builtin_movements[steering ? steering->kind : STEERING_STRAIGHT];
}

#endif
