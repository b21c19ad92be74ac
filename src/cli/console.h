/* Where a run's text goes: what scripts print, errors, and a line of progress that keeps out of their way. */
#ifndef SALVO_CLI_CONSOLE_H
#define SALVO_CLI_CONSOLE_H

#include "salvo.h"

#include <stdio.h>

struct console {
    FILE *text; /* For prints and the summary. */
    double start_time, next_progress_time;
    bool shows_progress, progress_on_screen;
};

struct console console_open(FILE *text);
/* Wall time since it was opened. */
double console_seconds(const struct console *console);
/* An engine's log function. The context is the console. */
void console_log(void *context, salvo_log_level level, const char *text);
/* Shown on a terminal once a run has been long. `total_seconds` is 0 if nobody knows. */
void console_show_progress(struct console *console, const salvo_world *world, double total_seconds);
/* Call it before writing anything else. */
void console_clear_progress(struct console *console);

#endif
