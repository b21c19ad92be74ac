/* Reading a projectile's path. A flight is a series of parabolic segments whose ends are fixed in its own
 * time, not in ticks, so it is the same at any tick rate. */
#ifndef SALVO_SIM_STORE_FLIGHT_H
#define SALVO_SIM_STORE_FLIGHT_H

#include "sim/store/world_data.h"

struct flight_segment {
    vector velocity, acceleration;
    double duration;
    vector velocity_excess;
};

static inline double flight_start(const struct world *world, const struct projectile *p) {
    return projectiles_block(&world->state.projectiles, p->slot)->start[p->slot % LANES];
}

static inline vector lane_vector(const float lanes[3][LANES], unsigned lane) {
    return vec(lanes[0][lane], lanes[1][lane], lanes[2][lane]);
}

/* The present segment, from its start. */
static inline struct arc flight_segment_arc(const struct world *world, const struct projectile *p) {
    const struct flight_block *block = projectiles_block(&world->state.projectiles, p->slot);
    unsigned lane = p->slot % LANES;
    return (struct arc){vec_add(lane_vector(block->position, lane), vec_from_floats(p->residual)),
                        lane_vector(block->velocity, lane), lane_vector(block->acceleration, lane)};
}

static inline double flight_segment_end(const struct world *world, const struct projectile *p) {
    return p->cold ? flight_start(world, p) + cold_of(world, p)->segment_duration : INFINITY;
}

static inline bool flight_is_free(const struct projectile *p) {
    return p->state == SALVO_FLYING || p->state == SALVO_RIGIDBODY;
}

/* A ray takes no time, so no steering acts on it. */
static inline bool flight_is_ray(const struct world *world, const struct projectile *p) {
    return p->cold && cold_of(world, p)->is_ray;
}

static inline double flight_radius(const struct world *world, const struct projectile *p) {
    const struct projectile_cold *cold = cold_of(world, p);
    return cold && cold->has_radius ? cold->radius : prefab_of(world, p)->radius;
}

static inline double flight_life_time(const struct world *world, const struct projectile *p) {
    const struct projectile_cold *cold = cold_of(world, p);
    return cold && cold->has_life_time ? cold->life_time : prefab_of(world, p)->max_life_time;
}

static inline void forget_look_ahead(struct projectile *p) {
    p->clear_for = -1;
    p->expects_contact = false;
}

/* The present instant for this projectile: not before its last change, nor past a contact still to come. */
double flight_now(const struct world *world, const struct projectile *p);
/* The frame that an attached projectile rides in. */
struct motion flight_seat(const struct world *world, const struct projectile *p, double time);
struct arc flight_arc(const struct world *world, const struct projectile *p, double time);
vector flight_position(const struct world *world, const struct projectile *p, double time);
vector flight_velocity(const struct world *world, const struct projectile *p, double time);
vector flight_forward(const struct world *world, const struct projectile *p, double time);
quaternion flight_rotation(const struct world *world, const struct projectile *p, double time);
struct probe flight_probe(const struct world *world, const struct projectile *p, double time);
/* The aim's path over `duration`. False if it has no aim. */
bool aim_path(const struct world *world, const struct projectile *p, double time, double duration,
              struct arc *path);

/* Its direction of travel, or zero if its orientation is held instead. */
vector flight_heading(const struct world *world, const struct projectile *p, double time);

#endif
