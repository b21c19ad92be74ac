#include "cli/tally.h"

#include <inttypes.h>

void tally_add_step(struct tally *tally, const salvo_world *world) {
    tally->steps++;
    if (salvo_world_time(world) >= tally->seconds) {
        tally->seconds = salvo_world_time(world);
        tally->projectiles = salvo_world_projectile_count(world);
    }
    salvo_events events = salvo_world_events(world);
    for (size_t index = 0; index < events.count; index++) {
        size_t type = salvo_event_at(events, index)->type;
        if (type < TALLY_EVENT_TYPES) tally->events[type]++;
    }
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void print_event_counts(const struct tally *tally, FILE *stream) {
    bool any = false;
    fputs("Events:", stream);
    for (int type = 0; type < TALLY_EVENT_TYPES; type++) {
        if (!tally->events[type]) continue;
        fprintf(stream, "%s %" PRIu64 " %s", any ? "," : "", tally->events[type],
                salvo_event_type_name((salvo_event_type)type));
        any = true;
    }
    fputs(any ? ".\n" : " none.\n", stream);
}

void tally_print(const struct tally *tally, const salvo_engine *engine, double wall_seconds, FILE *stream) {
    if (tally->steps == 0) {
        fprintf(stream, "Ran in %.3f s. No world was stepped.\n", wall_seconds);
    } else {
        double speed = tally->seconds / wall_seconds;
        fprintf(stream, "Simulated %.9g s in %" PRIu64 " step%s, which took %.3f s", tally->seconds,
                tally->steps, plural(tally->steps), wall_seconds);
        fprintf(stream, ": %.*f times real time on the %s path.\n", speed < 10 ? 2 : 0, speed,
                salvo_engine_vector_path(engine));
        fprintf(stream, "%zu projectile%s in flight. ", tally->projectiles, plural(tally->projectiles));
        print_event_counts(tally, stream);
    }
    uint64_t errors = salvo_engine_unhandled_errors(engine);
    if (errors) fprintf(stream, "%" PRIu64 " unhandled script error%s.\n", errors, plural(errors));
}
