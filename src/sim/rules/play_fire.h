/* A pattern's `fire` step. */
#ifndef SALVO_SIM_RULES_PLAY_FIRE_H
#define SALVO_SIM_RULES_PLAY_FIRE_H

struct run;

/* Launches the shots of the step in hand, and begins their own plays. */
void play_fire(struct run *run);

#endif
