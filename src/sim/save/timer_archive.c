#include "sim/save/timer_archive.h"

#include "sim/save/fields.h"
#include "sim/save/play_archive.h"
#include "sim/save/pool_archive.h"

static void archive_timer(struct references *references, struct world *world, uint32_t slot) {
    struct archive *archive = references->archive;
    struct timer *timer = timer_at(world, slot);
    timer->slot = slot;
    archive_begin_object(archive, timer->is_watch ? "watch" : "timer", timer_id(timer), NULL);
    if (!archive_stores(archive)) archive_integer(archive, "slot", slot, UINT32_MAX);
    INTEGER("the generation of its id", timer->generation, UINT32_MAX);
    INTEGER("owner", timer->owner, UINT64_MAX);
    NUMBER("the time at which it is first due", timer->first_due, 0, LARGEST_SAVED);
    NUMBER("period", timer->period, 0, MAX_MAGNITUDE);
    INTEGER("the count of its firings", timer->count, MOST_SERIALS);
    INTEGER("its place among timers", timer->serial, MOST_SERIALS);
    FLAG("repeating", timer->repeats);
    FLAG("awaitsInput", timer->awaits_input);
    TIMER_SLOT("the newer timer of its owner", timer->previous);
    TIMER_SLOT("the older timer of its owner", timer->next);
    if (FLAG("being a watch", timer->is_watch)) {
        FLAG("closest", timer->closest);
        NUMBER("radius", timer->radius, 0, MAX_MAGNITUDE);
        timer->mask = reference_mask(references, "mask", timer->mask);
        archive_marks(archive, world, "the enemies that it has sensed", &timer->sensed);
        archive_marks(archive, world, "the enemies that it follows", &timer->candidates);
    }
    archive_play(archive, world, timer);
    if (!archive_reads(archive)) return;

    timer->live = true;
    bool has_period = timer->is_watch ? timer->period == 0 || timer->period > INSTANT
                                      : timer->repeats == (timer->period > 0);
    archive_require(archive,
                    timer->generation > 0 && has_period &&
                        (timer->owner || !(timer->is_watch || timer->previous || timer->next)),
                    "a timer is malformed");
    if (!timer->is_watch && archive_is_ok(archive))
        archive_require_memory(archive, timer_schedule(world, timer));
}

static uint32_t next_live(const struct world *world, uint32_t slot) {
    while (++slot < world->state.timers.pool.count)
        if (timer_at(world, slot)->live) return slot;
    return 0;
}

void archive_timers(struct references *references, struct world *world) {
    struct archive *archive = references->archive;
    for (uint32_t slot = 0;
         (slot = archive_next_slot(archive, slot, archive_reads(archive) ? 0 : next_live(world, slot),
                                   world->state.timers.pool.count)) != 0;)
        archive_timer(references, world, slot);
}
