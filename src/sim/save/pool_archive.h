/* The parts of a save that decide which ids are handed out next, and lists of marks. */
#ifndef SALVO_SIM_SAVE_POOL_ARCHIVE_H
#define SALVO_SIM_SAVE_POOL_ARCHIVE_H

#include "base/archive.h"
#include "sim/store/world_data.h"

/* When reading, it makes that many blank items. */
void archive_pool_size(struct archive *archive, const char *field, struct pool *pool, size_t item_size);
/* The free items in the order of their reuse, each with the generation that lies at that offset in it. */
void archive_free_items(struct archive *archive, const char *field, struct pool *pool, size_t item_size,
                        size_t generation_offset);
/* The next slot of a list in rising order, or 0 at its end. */
uint32_t archive_next_slot(struct archive *archive, uint32_t previous, uint32_t slot, size_t slot_count);

void archive_marks(struct archive *archive, struct world *world, const char *field, uint32_t *list);

#endif
