/* `salvo run --watch`: a run at the pace of the clock, which reloads scripts as they are saved. */
#ifndef SALVO_CLI_WATCH_H
#define SALVO_CLI_WATCH_H

#include "cli/console.h"

struct watch {
    salvo_engine *engine;
    struct console *console;
    double start_time, next_poll_time;
    bool is_broken; /* The scripts on disk have an error. */
};

/* From now on an interrupt ends the watch instead of the program. */
struct watch watch_scripts(salvo_engine *engine, struct console *console);
/* Polls until the clock has caught up with the world's time. False once it has been interrupted. */
bool watch_wait_until(struct watch *watch, double world_time);

#endif
