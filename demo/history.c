#include "history.h"

#include "clock.h"

#define MAX_BYTES ((size_t)320 << 20)
/* A large world is kept less often, so that on average a step pays no more than this for snapshots. */
#define BYTES_A_STEP (1 << 20)
#define SECONDS_A_STEP 0.0005
#define LONGEST_GAP 180

static void drop_from(struct history *history, uint64_t step) {
    while (history->moments.count > 0 && history->moments.items[history->moments.count - 1].step >= step) {
        salvo_snapshot *snapshot = history->moments.items[--history->moments.count].snapshot;
        history->bytes -= salvo_snapshot_size(snapshot);
        salvo_snapshot_destroy(snapshot);
    }
}

/* The caller destroys the snapshot, or reuses it. */
static salvo_snapshot *take_oldest(struct history *history) {
    struct moment *moments = history->moments.items;
    salvo_snapshot *snapshot = moments->snapshot;
    history->bytes -= salvo_snapshot_size(snapshot);
    memmove(moments, moments + 1, --history->moments.count * sizeof *moments);
    return snapshot;
}

void history_clear(struct history *history) {
    drop_from(history, 0);
    free(history->moments.items);
    free(history->steps);
    *history = (struct history){0};
}

void history_cut(struct history *history) {
    drop_from(history, history->now + 1);
    history->end = history->now;
}

struct recorded_step history_step(struct history *history, const struct recorded_step *live) {
    drop_from(history, history->now + 1);
    size_t slot = history->now % HISTORY_STEPS;
    if (history->now++ < history->end) return history->steps[slot];
    history->end = history->now;
    if (history->steps) history->steps[slot] = *live;
    return *live;
}

bool history_wants_snapshot(const struct history *history) {
    return history->now >= history->next_moment;
}

/* A moment is of no use once the ring has lost the steps that follow it. */
static bool has_lapsed(const struct history *history, uint64_t step) {
    return history->moments.count > 0 && history->moments.items[0].step + HISTORY_STEPS < step;
}

static salvo_snapshot *make_room(struct history *history) {
    size_t count = history->moments.count;
    size_t expected = count ? salvo_snapshot_size(history->moments.items[count - 1].snapshot) : 0;
    salvo_snapshot *spare = NULL;
    while (has_lapsed(history, history->end) ||
           (history->moments.count > 0 && history->bytes + expected > MAX_BYTES)) {
        if (spare) salvo_snapshot_destroy(spare);
        spare = take_oldest(history);
    }
    return spare;
}

static void plan_next(struct history *history, const salvo_snapshot *snapshot) {
    double gap = fmax((double)salvo_snapshot_size(snapshot) / BYTES_A_STEP,
                      fmin(history->snapshot_seconds / SECONDS_A_STEP, LONGEST_GAP));
    history->next_moment = history->now + (uint64_t)ceil(gap);
}

salvo_status history_keep(struct history *history, salvo_world *world, struct stance stance) {
    size_t count = history->moments.count;
    if (count > 0 && history->moments.items[count - 1].step >= history->now) return SALVO_OK;
    history->next_moment = history->now + LONGEST_GAP;
    if (!history->steps) history->steps = calloc(HISTORY_STEPS, sizeof *history->steps);
    if (!history->steps || !list_reserve(&history->moments, count + 1)) return SALVO_ERROR_MEMORY;
    double began = clock_seconds();
    salvo_snapshot *snapshot = make_room(history);
    salvo_status status = salvo_world_snapshot(world, &snapshot);
    if (status != SALVO_OK) {
        if (snapshot) salvo_snapshot_destroy(snapshot);
        return status;
    }
    history->moments.items[history->moments.count++] = (struct moment){snapshot, history->now, stance};
    history->bytes += salvo_snapshot_size(snapshot);
    history->snapshot_seconds = smoothed(history->snapshot_seconds, clock_seconds() - began);
    plan_next(history, snapshot);
    return SALVO_OK;
}

const struct moment *history_towards(const struct history *history, double step) {
    const struct moment *found = NULL;
    for (size_t index = 0; index < history->moments.count; index++) {
        const struct moment *moment = &history->moments.items[index];
        if (moment->step < history->now && (double)moment->step >= step) return moment;
        if (moment->step > history->now && (double)moment->step <= step) found = moment;
    }
    return found;
}

const struct moment *history_neighbour(const struct history *history, int direction) {
    const struct moment *found = NULL;
    for (size_t index = 0; index < history->moments.count; index++) {
        const struct moment *moment = &history->moments.items[index];
        if (direction > 0 && moment->step > history->now) return moment;
        if (direction < 0 && moment->step < history->now) found = moment;
    }
    return found;
}

salvo_status history_restore(struct history *history, salvo_world *world, const struct moment *moment) {
    salvo_status status = salvo_world_restore(world, moment->snapshot);
    if (status != SALVO_OK) return status;
    history->now = moment->step;
    plan_next(history, moment->snapshot);
    return SALVO_OK;
}
