/* Playing bullet patterns, and cancelling shots. A play's id is its timer's, so timer_cancel ends it. */
#ifndef SALVO_SIM_PLAY_H
#define SALVO_SIM_PLAY_H

#include "sim/world.h"

salvo_play_def play_default_def(void);
/* A play has two halves, as a launch has, and nothing may come between them but the making of its handle.
 * In a prediction only the ghost can play, and for others the
 * id is 0. */
salvo_status play_create(struct world *world, const char *name, const salvo_play_def *def, salvo_id *id);
/* Runs its steps up to the first wait. */
void play_start(struct world *world, salvo_id play);
bool play_is_alive(struct world *world, salvo_id play);

salvo_status world_cancel_shots(struct world *world, const salvo_cancel_def *def, size_t *count);

#endif
