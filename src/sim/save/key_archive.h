/* Keys in a save. No result depends on one, so hashes and diffs leave them out. */
#ifndef SALVO_SIM_SAVE_KEY_ARCHIVE_H
#define SALVO_SIM_SAVE_KEY_ARCHIVE_H

#include "base/archive.h"
#include "sim/store/projectile_store.h"

uint64_t archive_key(struct archive *archive, uint64_t key, uint64_t most);
void archive_projectile_key(struct archive *archive, struct projectile *p);
void archive_key_store(struct archive *archive, struct key_store *keys);

#endif
