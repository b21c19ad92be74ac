/* Reading and changing a projectile's path. A flight is a series of parabolic pieces whose ends are fixed in
 * its own time, not in ticks, so it is the same at any tick rate. */
#ifndef SALVO_SIM_FLIGHT_FLIGHT_H
#define SALVO_SIM_FLIGHT_FLIGHT_H

#include "sim/state.h"

struct piece {
    vector velocity, acceleration;
    double duration;
    vector velocity_excess;
};

static inline double flight_start(const struct world *world, const struct projectile *p) {
    return fleet_block(&world->fleet, p->slot)->start[p->slot % LANES];
}

static inline vector lane_vector(const float lanes[3][LANES], unsigned lane) {
    return vec(lanes[0][lane], lanes[1][lane], lanes[2][lane]);
}

/* The present piece, from its start. */
static inline struct arc flight_piece(const struct world *world, const struct projectile *p) {
    const struct flight_block *block = fleet_block(&world->fleet, p->slot);
    unsigned lane = p->slot % LANES;
    return (struct arc){vec_add(lane_vector(block->position, lane), vec_from_floats(p->residual)),
                        lane_vector(block->velocity, lane), lane_vector(block->acceleration, lane)};
}

static inline double flight_piece_end(const struct world *world, const struct projectile *p) {
    return p->extra ? flight_start(world, p) + extra_of(world, p)->piece_duration : INFINITY;
}

static inline bool flight_is_free(const struct projectile *p) {
    return p->state == SALVO_FLYING || p->state == SALVO_RIGIDBODY;
}

static inline double flight_radius(const struct world *world, const struct projectile *p) {
    const struct extra *extra = extra_of(world, p);
    return extra && extra->has_radius ? extra->radius : prefab_of(world, p)->radius;
}

static inline double flight_life_time(const struct world *world, const struct projectile *p) {
    const struct extra *extra = extra_of(world, p);
    return extra && extra->has_life_time ? extra->life_time : prefab_of(world, p)->max_life_time;
}

static inline void forget_look_ahead(struct projectile *p) {
    p->clear_for = -1;
    p->expects_contact = false;
}

/* The present instant for this projectile: not before its last change, nor past a contact still to come. */
double flight_now(const struct world *world, const struct projectile *p);
struct arc flight_arc(const struct world *world, const struct projectile *p, double time);
vector flight_position(const struct world *world, const struct projectile *p, double time);
vector flight_velocity(const struct world *world, const struct projectile *p, double time);
vector flight_forward(const struct world *world, const struct projectile *p, double time);
quaternion flight_rotation(const struct world *world, const struct projectile *p, double time);
struct probe flight_probe(const struct world *world, const struct projectile *p, double time);

/* Stores a piece as it is, and has the projectile planned again. */
void flight_store(struct world *world, struct projectile *p, double time, vector position,
                  const struct piece *piece);
/* The same, once whatever it slides or rests on has had its say. */
void flight_begin(struct world *world, struct projectile *p, double time, vector position,
                  struct piece *piece);
/* Begins the piece that its state and steering make of this velocity. */
void flight_restart(struct world *world, struct projectile *p, double time, vector position, vector velocity);
/* The same with the position and velocity that it has, for a new steering. */
void flight_bend(struct world *world, struct projectile *p, double time);
/* Restarts from where it is now, after something that the piece depends on has changed. */
void flight_renew(struct world *world, struct projectile *p);
/* Has its next event worked out again from `time`, on the same path. */
void flight_replan(struct world *world, struct projectile *p, double time);
/* The same from now, after a change in what it can hit. */
void flight_look_again(struct world *world, struct projectile *p);

void flight_set_state(struct world *world, struct projectile *p, salvo_projectile_state state);
void flight_stop(struct world *world, struct projectile *p, double time, vector position);
/* Lets go of its carrier and flies on with its velocity. */
void flight_let_go(struct world *world, struct projectile *p);
/* Holds an orientation that does not follow the velocity. `spin` is in radians a second. */
void flight_pose(struct world *world, struct projectile *p, double time, quaternion rotation, vector spin);

/* support.c: bends a piece along the surfaces that hold the projectile, with friction. */
void support_constrain(struct world *world, struct projectile *p, double time, vector position,
                       struct piece *piece);
/* Rolls a rigid body along a surface, for the look of it. */
void support_roll(struct world *world, struct projectile *p, double time, vector normal, vector slip);

/* life.c */
void life_explode(struct world *world, struct projectile *p);
void life_end(struct world *world, struct projectile *p, const char *reason);
/* Takes it away without a message or an event. */
void life_discard(struct world *world, struct projectile *p);
/* Makes the ghost of a prediction. */
salvo_status life_create_ghost(struct world *world, uint32_t prefab, const salvo_launch_def *def,
                               struct projectile **ghost);

/* aim.c */
salvo_status aim_check(struct world *world, salvo_id target, const vector *point);
/* The projectile must have its extra. */
void aim_store(struct world *world, struct projectile *p, salvo_id target, const vector *point);
salvo_status aim_change(struct world *world, struct projectile *p, salvo_id target, const vector *point);
/* The aim's path over `duration`. False if it has no aim. */
bool aim_path(const struct world *world, const struct projectile *p, double time, double duration,
              struct arc *path);
/* Tells scripts and the steering that the target is gone. */
void aim_announce_loss(struct world *world, struct projectile *p);

#endif
