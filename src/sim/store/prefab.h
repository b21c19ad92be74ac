/* What the simulation knows of a projectile definition. The script layer fills and owns these. */
#ifndef SALVO_SIM_STORE_PREFAB_H
#define SALVO_SIM_STORE_PREFAB_H

#include "sim/store/drag_tables.h"
#include "sim/store/messages.h"
#include "sim/store/movements.h"

enum response {
    RESPONSE_EXPLODE,
    RESPONSE_DESTROY,
    RESPONSE_NOTHING,
    RESPONSE_STOP,
    RESPONSE_BOUNCE,
    RESPONSE_RIGIDBODY
};

enum {
    MAX_STEERINGS = 64,
    NO_STEERING = 255
};

/* A definition may have several of these at once: those in flight keep the components they were launched
 * with. */
struct prefab {
    salvo_prefab definition; /* What hosts know it by. */
    uint32_t number;         /* Its index in the catalog. */
    const char *name;
    uint64_t name_hash;
    double start_speed;
    double max_life_time; /* May be infinite. */
    double instant_range; /* 0 unless it is hitscan. */
    double radius;
    salvo_shape *shape; /* Swept instead of the sphere, in the projectile's frame: forward is -z. */
    uint64_t mask;
    enum response response;
    double bounciness, friction;
    bool auto_rotate, destroy_on_explosion, hits_owner, hits_only_aim;
    bool spares_team;
    double rehit_delay;           /* 0 for never. */
    const char *explosion_effect; /* Interned, or NULL. */
    salvo_shape *target_shape;    /* Makes it targetable. */
    double target_health;         /* May be infinite. */
    message_set listens;          /* The others cost it nothing. */
    struct steering *steerings;   /* In any order. */
    uint8_t steering_count;
    uint64_t layers;             /* A bit for each steering that is layered. */
    const uint64_t *column_keys; /* What each of its kernels' columns holds, as a hash of names. None is 0. */
    uint32_t column_count;
    bool changed; /* Set by a reload, for world_refresh_prefabs. */
};

static inline bool prefab_listens(const struct prefab *prefab, enum message message) {
    return prefab->listens & message_bit(message);
}

#endif
