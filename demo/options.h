/* The command line. */
#ifndef DEMO_OPTIONS_H
#define DEMO_OPTIONS_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>

enum exit_status {
    STATUS_SUCCESS,
    STATUS_FAILURE,
    STATUS_USAGE,
    STATUS_NO_DISPLAY
};

struct options {
    const char *folder, *scene, *level, *screenshot, *quality, *save_file, *bulletml;
    uint64_t frames, seconds, draw_every, seed;
    int width, height;
    bool has_random_input, prints_events, prints_memory, starts_in_debug;
};

/* False means that the program should end with `status`: it has printed the help, the version or a mistake.
 */
bool options_parse(int count, char **arguments, struct options *options, enum exit_status *status);
enum exit_status usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* Such a run takes one step a frame, as fast as it can, so that it is the same every time. */
static inline bool options_have_end(const struct options *options) {
    return options->frames || options->seconds;
}

#endif
