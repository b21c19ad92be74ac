/* Colliders and targets in a save. */
#ifndef SALVO_SIM_SAVE_BODY_ARCHIVE_H
#define SALVO_SIM_SAVE_BODY_ARCHIVE_H

#include "sim/save/references.h"
#include "sim/store/world_data.h"

/* The pool of timers must have been sized. */
void archive_bodies(struct references *references, struct world *world);

#endif
