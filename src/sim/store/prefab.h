/* What the simulation knows of a projectile definition. The script layer fills and owns these. */
#ifndef SALVO_SIM_STORE_PREFAB_H
#define SALVO_SIM_STORE_PREFAB_H

#include "geometry/shapes/shape.h"
#include "sim/store/messages.h"

enum response {
    RESPONSE_EXPLODE,
    RESPONSE_DESTROY,
    RESPONSE_NOTHING,
    RESPONSE_STOP,
    RESPONSE_BOUNCE,
    RESPONSE_RIGIDBODY
};

enum steering_kind {
    STEERING_STRAIGHT,
    STEERING_GRAVITY,
    STEERING_BALLISTIC,
    STEERING_THRUST,
    STEERING_HOMING,
    STEERING_CHASE,
    STEERING_TUMBLING,
    STEERING_SCRIPT /* Asks the `steer` hook on every tick. */
};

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

struct drag_point {
    double mach, coefficient;
};

/* At least one point, in rising Mach order. It must outlive every projectile that uses it. */
struct drag_table {
    const struct drag_point *points;
    size_t count;
};

struct drag_table drag_table_g1(void);
struct drag_table drag_table_g7(void);

/* Each kind reads its own fields. Angles are in degrees. */
struct steering {
    enum steering_kind kind;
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
};

enum {
    MAX_STEERINGS = 64,
    NO_STEERING = 255
};

/* A definition may have several of these at once: those in flight keep the components they were launched
 * with. */
struct prefab {
    salvo_prefab definition; /* What hosts know it by. */
    const char *name;
    double start_speed;
    double max_life_time; /* May be infinite. */
    double radius;
    salvo_shape *shape; /* Swept instead of the sphere, in the projectile's frame: forward is -z. */
    uint64_t mask;
    enum response response;
    double bounciness, friction;
    bool auto_rotate, destroy_on_explosion, hits_owner, hits_only_aim;
    const char *explosion_effect; /* Interned, or NULL. */
    salvo_shape *target_shape;    /* Makes it targetable. */
    double target_health;         /* May be infinite. */
    message_set listens;          /* The others cost it nothing. */
    struct steering *steerings;   /* In any order. */
    uint8_t steering_count;
    bool changed; /* Set by a reload, for world_refresh_prefabs. */
};

static inline bool prefab_listens(const struct prefab *prefab, enum message message) {
    return prefab->listens & message_bit(message);
}

#endif
