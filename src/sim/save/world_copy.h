/* Copying a world's state, between steps. A snapshot's copy is a world that is never stepped. */
#ifndef SALVO_SIM_SAVE_WORLD_COPY_H
#define SALVO_SIM_SAVE_WORLD_COPY_H

#include "salvo.h"

struct world;

/* Makes room, and changes nothing that can be seen. False if memory runs out. */
bool world_copy_prepare(struct world *to, const struct world *from);
/* Cannot fail after that, and returns how many bytes it copied. Error events belong to the run and not to its
 * state, so they are not copied, and those that `to` has yet to report stay. */
size_t world_copy(struct world *to, const struct world *from);

#endif
