/* The events that a save holds: the last step's, which scripts may still read, and those raised since. */
#ifndef SALVO_SIM_SAVE_EVENT_ARCHIVE_H
#define SALVO_SIM_SAVE_EVENT_ARCHIVE_H

#include "sim/save/references.h"
#include "sim/store/world_data.h"

void archive_events(struct references *references, const char *kind, event_list *events);

#endif
