/* Poses and the history of bodies in a save. */
#ifndef SALVO_SIM_SAVE_HISTORY_ARCHIVE_H
#define SALVO_SIM_SAVE_HISTORY_ARCHIVE_H

#include "sim/save/references.h"
#include "sim/store/world_data.h"

/* `*stance` may be NULL. It is of a body with this shape. */
void archive_stance(struct archive *archive, const char *field, const salvo_shape *shape,
                    struct stance **stance);
void archive_history(struct references *references, struct world *world);

#endif
