/* The turns and changes of speed that a pattern makes. They are flown as parabolas that end in the play's own
 * time, so they are the same at any tick rate. */
#ifndef SALVO_SIM_MOTION_PLAY_MOTION_H
#define SALVO_SIM_MOTION_PLAY_MOTION_H

#include "sim/motion/bearing.h"
#include "sim/store/world_data.h"

bool play_motion_is_changing(const struct play_motion *motion);
/* Brings the channels up to `now`, and gives how far that has moved it. */
vector play_motion_advance(struct play_motion *motion, double now);
/* Has a channel reach `goal` over some seconds, or at once for none. */
void play_motion_reach(struct play_motion *motion, enum channel channel, double goal, double seconds);
/* The same by a rate. The seconds may be infinite. */
void play_motion_drive(struct play_motion *motion, enum channel channel, double rate, double seconds);
/* Sets the next parabola, and gives its end: `latest` or sooner. */
double play_motion_plan(struct play_motion *motion, const struct compass *compass, double latest);

/* Takes on what gravity, a bounce or a script has done to the projectile since the last plan. */
void play_motion_follow(struct play_motion *motion, const struct compass *compass, const struct world *world,
                        const struct projectile *p);
/* Puts the projectile on the planned parabola, in place of one with `old_pull`. */
void play_motion_apply(const struct play_motion *motion, vector old_pull, struct world *world,
                       struct projectile *p);

#endif
