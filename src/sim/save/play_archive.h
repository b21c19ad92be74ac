/* A play's part of a save, and of the hash. */
#ifndef SALVO_SIM_SAVE_PLAY_ARCHIVE_H
#define SALVO_SIM_SAVE_PLAY_ARCHIVE_H

#include "base/archive.h"
#include "sim/store/world_data.h"

/* The timer's play, if it has one. */
void archive_play(struct archive *archive, struct world *world, struct timer *timer);

#endif
