/* Any bytes must load as a world that can be played, or be refused. Each input starts from the same engine,
 * whose memory is put back as it was. The seeds are made afresh, so that they follow the format. */
#include "arena.h"
#include "base/random.h"
#include "save_trial.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

enum {
    SAMPLES = 4,
    TICKS_APART = 16,
    SAMPLE_EVERY = 3,
    FINISH_EVERY = 16
};

static struct save_trial trial = {.resize = arena_resize}, fresh;
static struct arena_image image;
static struct {
    uint8_t *bytes;
    size_t size;
} samples[SAMPLES];

/* As in fuzz_api.c. */
static bool may_skip_finish;

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    arena_start(ARENA_COMPACT);
    save_trial_start(&trial);
    fresh = trial;
    image = arena_save();
    for (int i = 0; i < SAMPLES; i++) {
        const uint8_t *bytes = save_trial_sample(&trial, i * TICKS_APART, &samples[i].size);
        samples[i].bytes = malloc(samples[i].size);
        if (!samples[i].bytes) abort();
        memcpy(samples[i].bytes, bytes, samples[i].size);
    }
    save_trial_finish(&trial);
    return 0;
}

/* A change that moves the later bytes seldom leaves a save readable, so half are small changes in place. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    uint64_t random = random_mix(seed);
    size_t sample = random_next(&random) % SAMPLES;
    if ((size < samples[0].size / 2 || random_next(&random) % SAMPLE_EVERY == 0) &&
        samples[sample].size <= max_size) {
        size = samples[sample].size;
        memcpy(data, samples[sample].bytes, size);
    }
    may_skip_finish = random_next(&random) % FINISH_EVERY != 0;
    if (size == 0 || random_next(&random) % 2) return LLVMFuzzerMutate(data, size, max_size);
    data[random_next(&random) % size] += (uint8_t)(random_next(&random) % 9 - 4);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena_restore(&image);
    trial = fresh;
    save_trial_run(&trial, data, size);
    if (!may_skip_finish || arena_has_spilled()) save_trial_finish(&trial);
    return 0;
}
