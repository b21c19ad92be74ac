/* A play is a pattern in progress. It belongs to a timer, which gives it its id, wakes it, and ends it with
 * its carrier. */
#ifndef SALVO_SIM_STORE_PLAY_STORE_H
#define SALVO_SIM_STORE_PLAY_STORE_H

#include "base/pool.h"
#include "sim/store/pattern.h"

struct world;
struct timer;

enum {
    MAX_CURSORS = 256 /* In one play. */
};

#define ENDLESS UINT32_MAX

/* A place in a pattern. A call and each branch of a `together` get one, which comes after the caller's in the
 * play's list and is one deeper. So a cursor is held up for as long as the next is deeper. */
struct cursor {
    uint32_t next;
    name_id pattern;
    uint32_t shape, signature, step;
    uint16_t depth;
    bool is_call; /* It hands its last shot back to its caller. */
    bool has_fired;
    double due;
    double last_shot[CHANNEL_SPEED + 1];
    uint32_t counters[MAX_PATTERN_LOOPS], laps[MAX_PATTERN_LOOPS];
    double arguments[MAX_PATTERN_ARGUMENTS]; /* NaN is the pattern's default. */
};

/* How the emitter or the shot moves. Each channel changes at its rate until its time. */
struct play_motion {
    double since;
    double values[CHANNEL_COUNT], rates[CHANNEL_COUNT], until[CHANNEL_COUNT];
    vector velocity, pull; /* The parabola that stands for that, from `since`. */
};

struct play {
    uint32_t first_cursor, cursor_count;
    salvo_plane plane;
    name_id team;
    bool is_of_shot; /* A step began it, and not a script or the host. */
    bool has_aim_point;
    double rank, damage_scale;
    uint64_t random_state;
    salvo_id owner, aim, weapon;
    uint64_t user_id;
    vector aim_point;
    struct play_motion motion;
    /* For all but a projectile's. The first two are in the carrier's frame. */
    vector origin, facing, travel;
    double carried[CHANNEL_PITCH + 1]; /* The angles of `facing`, when it last woke. */
};

struct play_store {
    struct pool plays, cursors;
};

static inline struct play *plays_at(const struct play_store *store, uint32_t index) {
    return (struct play *)store->plays.items + index;
}

/* NULL for index 0. */
static inline struct cursor *plays_cursor(const struct play_store *store, uint32_t index) {
    return index ? (struct cursor *)store->cursors.items + index : NULL;
}

/* Both give an index, or 0 if memory runs out. The cursor goes after `previous`, or first for 0. */
uint32_t plays_add(const salvo_allocator *allocator, struct play_store *store, const struct play *values);
uint32_t plays_add_cursor(const salvo_allocator *allocator, struct play_store *store, uint32_t play,
                          uint32_t previous, const struct cursor *values);
/* The one after `previous`, or the first for 0. */
void plays_remove_cursor(struct play_store *store, uint32_t play, uint32_t previous);
void plays_remove(struct play_store *store, uint32_t play);
/* For a timer that is ending. A projectile's path is left for the caller to renew. */
void plays_release(struct world *world, const struct timer *timer);
void plays_free(const salvo_allocator *allocator, struct play_store *store);

#endif
