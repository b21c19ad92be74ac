/* The steerings that run in C, and the values that they read. */
#ifndef SALVO_SIM_STORE_MOVEMENTS_H
#define SALVO_SIM_STORE_MOVEMENTS_H

#include "sim/store/drag_tables.h"

/* X(constant, its name for salvo.movement, its struct builtin_movement in sim/motion) */
#define BUILTIN_MOVEMENTS(X)                                                                                 \
    X(STEERING_STRAIGHT, "straight", straight_movement)                                                      \
    X(STEERING_GRAVITY, "gravity", gravity_movement)                                                         \
    X(STEERING_BALLISTIC, "ballistic", ballistic_movement)                                                   \
    X(STEERING_THRUST, "thrust", thrust_movement)                                                            \
    X(STEERING_HOMING, "homing", homing_movement)                                                            \
    X(STEERING_CHASE, "chase", chase_movement)                                                               \
    X(STEERING_TUMBLING, "tumbling", tumbling_movement)

#define STEERING_CONSTANT(constant, name, movement) constant,
enum steering_kind {
    BUILTIN_MOVEMENTS(STEERING_CONSTANT) STEERING_SCRIPT /* Asks the `steer` hook on every tick. */
};
#undef STEERING_CONSTANT

struct kernel;

enum guidance {
    GUIDANCE_PURSUIT,
    GUIDANCE_LEAD,
    GUIDANCE_PROPORTIONAL
};

enum target_loss {
    LOSS_STRAIGHT,
    LOSS_DESTROY,
    LOSS_EXPLODE,
    LOSS_RESUME
};

/* Each kind reads its own fields. Angles are in degrees. */
struct steering {
    enum steering_kind kind;
    uint8_t part;            /* Which of the definition's parts it is. */
    double activation_delay; /* Infinite if only projectile_set_steering starts it. */
    double gravity;          /* NAN for the world's. */
    double drag;
    struct drag_table drag_table;
    double ballistic_coefficient;
    double speed;        /* Homing, chase and the tumble's drift. NAN for the prefab's start_speed. */
    double acceleration; /* Thrust and homing. Infinite for at once, in homing only. */
    double max_speed;    /* May be infinite. */
    double turn_rate;    /* Homing, and how fast a tumble rights itself. */
    enum guidance guidance;
    double navigation_constant;
    enum target_loss when_target_lost;
    double arc_height;
    double tumble_angle, tumble_rate, tumble_time;
    const struct kernel *kernel; /* A script's, traced. May be NULL. */
    bool listens;                /* It has an onActivate. */
    bool layered;                /* It acts on top of the active steering, and never takes over. */
    uint32_t next_tuned;         /* In a projectile's list of its own values for layers. */
};

#endif
