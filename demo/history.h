/* The last few seconds of a scene: snapshots to go back to, and what the player did at every step. */
#ifndef DEMO_HISTORY_H
#define DEMO_HISTORY_H

#include "input.h"
#include "picture.h"

#define HISTORY_STEPS 900

/* All that a scene can learn of the player during one step. */
struct recorded_step {
    struct input input;
    /* These turn the pointer into a ray. */
    struct camera camera;
    int width, height;
};

struct moment {
    salvo_snapshot *snapshot;
    uint64_t step;
    struct stance stance;
};

struct history {
    uint64_t now;                /* Steps since the scene was started or loaded. */
    uint64_t end;                /* Ahead of `now` while there are steps to replay. */
    LIST(struct moment) moments; /* Oldest first. */
    size_t bytes;                /* In their snapshots. */
    uint64_t next_moment;        /* The step at which one is due. */
    double snapshot_seconds;     /* What one takes, smoothed. */
    struct recorded_step *steps; /* A ring of HISTORY_STEPS. */
};

static inline bool history_is_replaying(const struct history *history) {
    return history->now < history->end;
}

/* Call it before the world is destroyed. */
void history_clear(struct history *history);
/* Goes on to the next step, and gives what it is to be played with: the recording if there is one, or else
 * `live`, which is recorded. Later snapshots are dropped, since a script may have been edited. */
struct recorded_step history_step(struct history *history, const struct recorded_step *live);
/* Drops what has not been replayed yet. */
void history_cut(struct history *history);
bool history_wants_snapshot(const struct history *history);
/* Keeps the present, unless it has been kept. The oldest moments make room for it. */
salvo_status history_keep(struct history *history, salvo_world *world, struct stance stance);
/* The moment that is furthest from the present on the way to a step, or NULL if there is none. */
const struct moment *history_towards(const struct history *history, double step);
/* The nearest one before the present if `direction` is negative, or else after it. NULL if there is none. */
const struct moment *history_neighbour(const struct history *history, int direction);
salvo_status history_restore(struct history *history, salvo_world *world, const struct moment *moment);

#endif
