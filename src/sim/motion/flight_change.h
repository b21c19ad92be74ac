/* Changing a projectile's path. */
#ifndef SALVO_SIM_MOTION_FLIGHT_CHANGE_H
#define SALVO_SIM_MOTION_FLIGHT_CHANGE_H

#include "sim/store/flight.h"

/* Holds an orientation that does not follow the velocity. `spin` is in radians a second. */
void flight_pose(struct world *world, struct projectile *p, double time, quaternion rotation, vector spin);
/* Has its next event worked out again from `time`, on the same path. */
void flight_reschedule(struct world *world, struct projectile *p, double time);
/* The same from now, after a change in what it can hit. */
void flight_look_again(struct world *world, struct projectile *p);

/* Stores a segment as it is, and has the projectile scheduled again. */
void flight_store(struct world *world, struct projectile *p, double time, vector position,
                  const struct flight_segment *segment);
/* The same, once whatever it slides or rests on has had its say. */
void flight_begin(struct world *world, struct projectile *p, double time, vector position,
                  struct flight_segment *segment);
/* Begins the segment that its state and steering make of this velocity. */
void flight_restart(struct world *world, struct projectile *p, double time, vector position, vector velocity);
/* The same with the position and velocity that it has, for a new steering. */
void flight_bend(struct world *world, struct projectile *p, double time);
/* Restarts from where it is now, after something that the segment depends on has changed. */
void flight_renew(struct world *world, struct projectile *p);

void flight_set_state(struct world *world, struct projectile *p, salvo_projectile_state state);
void flight_stop(struct world *world, struct projectile *p, double time, vector position);
/* Lets go of its carrier and flies on with its velocity. */
void flight_let_go(struct world *world, struct projectile *p);

#endif
