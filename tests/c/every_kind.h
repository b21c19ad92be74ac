/* A world that holds every kind of thing that a save can, one second into the scene of EVERY_KIND_SCRIPT. */
#ifndef SALVO_TESTS_EVERY_KIND_H
#define SALVO_TESTS_EVERY_KIND_H

#include "host.h"

#define EVERY_KIND_SCRIPT "tests/saves/format1/game.lua"

/* As host_start. `def` may be NULL. */
void every_kind_start(struct host *host, const salvo_engine_def *def);
uint64_t state_hash_of(salvo_world *world);
/* A copy, for the caller to free. */
uint8_t *save_of(salvo_world *world, size_t *size);

#endif
