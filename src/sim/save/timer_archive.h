/* Timers and watches in a save. Their pool must have been sized. */
#ifndef SALVO_SIM_SAVE_TIMER_ARCHIVE_H
#define SALVO_SIM_SAVE_TIMER_ARCHIVE_H

#include "sim/save/references.h"
#include "sim/store/world_data.h"

void archive_timers(struct references *references, struct world *world);

#endif
