#include "cli/console.h"

#include "cli/process.h"

#define PROGRESS_DELAY 0.5
#define PROGRESS_PERIOD 0.1
#define ERASE_LINE "\r\033[K"

struct console console_open(FILE *text) {
    return (struct console){
        .text = text,
        .start_time = process_seconds(),
        .next_progress_time = PROGRESS_DELAY,
        .shows_progress = process_has_terminal(),
    };
}

double console_seconds(const struct console *console) {
    return process_seconds() - console->start_time;
}

void console_log(void *context, salvo_log_level level, const char *text) {
    struct console *console = context;
    console_clear_progress(console);
    /* Flushing keeps the two streams in order when they share a pipe, and loses nothing to an interrupt. */
    fflush(stdout);
    FILE *stream = level == SALVO_LOG_PRINT ? console->text : stderr;
    fprintf(stream, "%s%s\n", level == SALVO_LOG_WARNING ? "warning: " : "", text);
    fflush(stream);
}

void console_show_progress(struct console *console, const salvo_world *world, double total_seconds) {
    if (!console->shows_progress) return;
    double now = console_seconds(console);
    if (now < console->next_progress_time) return;
    console->next_progress_time = now + PROGRESS_PERIOD;
    console->progress_on_screen = true;
    double time = salvo_world_time(world);
    fprintf(stderr, ERASE_LINE "%.1f s", time);
    if (total_seconds > 0) fprintf(stderr, " of %.15g (%.0f%%)", total_seconds, 100 * time / total_seconds);
    fprintf(stderr, ", %zu in flight", salvo_world_projectile_count(world));
}

void console_clear_progress(struct console *console) {
    if (console->progress_on_screen) fputs(ERASE_LINE, stderr);
    console->progress_on_screen = false;
}
