/* Lua time and calls by definition and callback, for `salvo run --profile`. */
#ifndef SALVO_CLI_PROFILE_H
#define SALVO_CLI_PROFILE_H

#include "salvo.h"

#include <stdio.h>

/* Deeper than an engine lets callbacks nest. */
#define PROFILE_DEPTH 64

/* All zeros is an empty profile. */
struct profile {
    struct profile_row *rows; /* A hash table. */
    size_t row_count, capacity;
    struct {
        double start, inner_seconds;
    } calls[PROFILE_DEPTH];
    size_t depth;
};

/* `now` is in seconds. */
void profile_observe(struct profile *profile, const salvo_callback_info *info, double now);
/* Prints the slowest first, and frees the rows. */
void profile_finish(struct profile *profile, FILE *stream);

#endif
