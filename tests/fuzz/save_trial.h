/* What any bytes must do as a save: load as a world that can be played, or be refused with a reason. The
 * fuzzer and tests/c/test_damaged_saves.c share it. */
#ifndef SALVO_FUZZ_SAVE_TRIAL_H
#define SALVO_FUZZ_SAVE_TRIAL_H

#include "salvo.h"

#define SAVE_TRIAL_SCRIPT "tests/saves/format1/game.lua"

enum {
    SAVE_TRIAL_LIMIT = 8 << 20 /* The engine's max_script_bytes. */
};

/* Counts what the engine holds. Set `resize`, which works as a salvo_allocator's. */
struct save_trial {
    void *(*resize)(void *block, size_t old_size, size_t new_size);
    size_t bytes_held, most_held;
    salvo_engine *engine;
};

/* All of these abort if something is wrong. */
void save_trial_start(struct save_trial *trial);
/* A save of the script's scene at that time, in sixteenths of a second. It is valid until the next save. */
const uint8_t *save_trial_sample(struct save_trial *trial, int ticks, size_t *size);
/* Repairs the header first, so that the damage reaches the parser. Returns whether it loaded. */
bool save_trial_run(struct save_trial *trial, const uint8_t *bytes, size_t size);
void save_trial_finish(struct save_trial *trial);

#endif
