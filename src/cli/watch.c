#include "cli/watch.h"

#include "cli/process.h"

#include <math.h>

#define POLL_PERIOD 0.05
/* A run that has fallen this far behind, as after being suspended, does not race to catch up. */
#define LONGEST_LAG 0.25

struct watch watch_scripts(salvo_engine *engine, struct console *console) {
    process_catch_interrupt();
    console_log(console, SALVO_LOG_PRINT, "Watching for changes. Ctrl-C stops.");
    return (struct watch){engine, console, .start_time = console_seconds(console)};
}

static void poll_scripts(struct watch *watch) {
    size_t changed;
    bool is_broken = salvo_reload(watch->engine, &changed) != SALVO_OK;
    char line[64];
    if (is_broken && changed > 0) {
        console_log(watch->console, SALVO_LOG_ERROR, salvo_engine_error(watch->engine));
        console_log(watch->console, SALVO_LOG_PRINT, "Nothing was reloaded. The last good version plays on.");
    } else if (changed > 0) {
        snprintf(line, sizeof line, "Reloaded %zu file%s.", changed, changed == 1 ? "" : "s");
        console_log(watch->console, SALVO_LOG_PRINT, line);
    } else if (watch->is_broken && !is_broken) {
        console_log(watch->console, SALVO_LOG_PRINT, "The scripts are as they were.");
    }
    watch->is_broken = is_broken;
}

bool watch_wait_until(struct watch *watch, double world_time) {
    while (!process_is_interrupted()) {
        double now = console_seconds(watch->console);
        if (now >= watch->next_poll_time) {
            poll_scripts(watch);
            watch->next_poll_time = now + POLL_PERIOD;
        }
        double early = watch->start_time + world_time - now;
        if (early < -LONGEST_LAG) watch->start_time -= early;
        if (early <= 0) return true;
        process_sleep(fmin(early, POLL_PERIOD));
    }
    return false;
}
