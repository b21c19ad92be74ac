/* A target's damage multipliers in a save. */
#ifndef SALVO_SIM_SAVE_MULTIPLIER_ARCHIVE_H
#define SALVO_SIM_SAVE_MULTIPLIER_ARCHIVE_H

#include "base/archive.h"

struct world;

void archive_multipliers(struct archive *archive, struct world *world, uint32_t *list);

#endif
