/* The clock and everything that is due. A prediction swaps in a timeline of its own. */
#ifndef SALVO_SIM_STEP_TIMELINE_H
#define SALVO_SIM_STEP_TIMELINE_H

#include "base/pool.h"
#include "geometry/sweep/sweep.h"
#include "sim/store/hooks.h"

/* The order of events within an instant. */
enum rank {
    RANK_COLLISION,
    RANK_PROXIMITY,
    RANK_TIMER,
    RANK_STEERING,
    RANK_EXPIRY
};

struct appointment {
    double time;
    uint64_t order;      /* The rank, and below it the serial of the projectile or timer. */
    uint32_t index;      /* Of a plan or a timer. */
    uint32_t generation; /* Of a timer. For a plan, its projectile's slot. */
};

/* A binary heap, earliest first and then by order. */
struct agenda {
    ARRAY(struct appointment) entries;
};

static inline uint64_t appointment_order(enum rank rank, uint64_t serial) {
    return (uint64_t)rank << 60 | serial;
}

static inline enum rank appointment_rank(const struct appointment *appointment) {
    return (enum rank)(appointment->order >> 60);
}

/* Plans are ordered by their times to half a nanosecond, which lets them be sorted as integers. */
#define GRAINS_A_SECOND 0x1p31

static inline double time_on_grain(double time) {
    return time < 0x1p22 ? (double)(int64_t)(time * GRAINS_A_SECOND) / GRAINS_A_SECOND : time;
}

static inline double agenda_next_time(const struct agenda *agenda) {
    return agenda->entries.count ? agenda->entries.items[0].time : INFINITY;
}

bool agenda_push(const salvo_allocator *allocator, struct agenda *agenda, struct appointment appointment);
struct appointment agenda_pop(struct agenda *agenda);
/* Sorts entries that are in no order, latest first. Their times are on the grain, and from `start` on.
 * `spare` is empty, and lends its memory. */
void agenda_sort(const salvo_allocator *allocator, struct agenda *agenda, struct agenda *spare, double start);
/* Of a sorted agenda, puts those up to `end` in an instant's order, and gives the number of the rest. */
size_t agenda_sort_instant(const salvo_allocator *allocator, struct agenda *agenda, struct agenda *spare,
                           double end);
/* Restores the heap after its entries were edited. */
void agenda_reorder(struct agenda *agenda);

/* In the order that wins within an instant. */
enum plan_kind {
    PLAN_CONTACT,
    PLAN_ARRIVAL,
    PLAN_LEAVING, /* It comes out of a body that it was passing through. */
    PLAN_SENSING,
    PLAN_ACTIVATION,
    PLAN_PIECE_END,
    PLAN_EXPIRY,
    PLAN_NOTHING
};

/* A projectile's next event. It holds only while the projectile still points at it. */
struct plan {
    enum plan_kind kind;
    uint32_t slot, chain;
    uint64_t serial;
    double time;
    double from; /* Where the search for it began. */
    salvo_id body, watch;
    struct contact contact;
    /* A surface of the host's has no body to tell these. */
    bool foreign;
    uint64_t user_id;
    vector surface_velocity;
};

enum action_kind {
    ACTION_EXPLODE,
    ACTION_DESTROY,
    ACTION_LOSE_AIM,
    ACTION_DAMAGED,
    ACTION_DIED,
    ACTION_RELEASE_BODY
};

/* Something that waits for the present message to end. */
struct action {
    enum action_kind kind;
    uint32_t index; /* Into the damages, or a body's slot. */
    salvo_id subject;
};

struct replanning {
    salvo_id projectile;
    double from;
};

/* The contact that is being resolved. */
struct encounter {
    const struct projectile *projectile;
    vector normal;
    bool position_set, velocity_set;
};

struct timeline {
    /* The event's own time, which physics uses. It may go back, or past the step's end, within an instant. */
    double now;
    double shown; /* The time that scripts and events see. It does neither. */
    double step_start, step_end, dt;
    uint64_t steps;
    bool stepping;
    bool surveyed; /* Every projectile has a plan, so a change needs a new one. */
    bool in_event;
    unsigned message_depth;

    struct pool plans;
    struct agenda surveyed_plans; /* Sorted, so that those to come can be fetched ahead. */
    struct agenda planned, timers, instant;
    size_t cancelled_timers;
    ARRAY(struct appointment) awaiting_input;
    ARRAY(struct replanning) replannings;
    ARRAY(struct action) actions;
    ARRAY(salvo_damage_def) damages;
    id_list sensed;
    struct encounter encounter;

    /* A chain is the events that descend from one. It gets a number only if it goes on after its root. */
    uint32_t chain, chain_length;
    ARRAY(uint32_t) chain_lengths;
};

static inline struct plan *timeline_plan(const struct timeline *timeline, uint32_t index) {
    return (struct plan *)timeline->plans.items + index;
}

void timeline_free(const salvo_allocator *allocator, struct timeline *timeline);

#endif
