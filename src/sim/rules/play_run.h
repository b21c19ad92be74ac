/* Running a play: all that it does at one instant. */
#ifndef SALVO_SIM_RULES_PLAY_RUN_H
#define SALVO_SIM_RULES_PLAY_RUN_H

#include "sim/motion/bearing.h"
#include "sim/store/world_data.h"

/* What a play, and the plays of the shots that it fires, have done without waiting. */
struct effort {
    uint32_t work, laps, depth;
    bool is_spent;
};

/* Scripts run in the midst of this, and may end the play or move the pools. So it holds no pointer to either.
 */
struct run {
    struct world *world;
    struct play_store *store;
    struct effort *effort;
    salvo_id timer, carrier;
    uint32_t play, cursor;
    struct compass compass;
    double now; /* By a projectile's own clock, which a zone can slow. */
    vector position;
    bool is_stopped, has_changed_course;

    /* The step in hand. */
    name_id pattern;
    struct pattern_step step;
    uint32_t given; /* A bit for each operand that it has. */
    double numbers[MAX_OPERANDS];
    uint8_t bases[MAX_OPERANDS];
};

static inline struct play *run_play(const struct run *run) {
    return plays_at(run->store, run->play);
}

static inline struct cursor *run_cursor(const struct run *run) {
    return plays_cursor(run->store, run->cursor);
}

static inline bool run_has(const struct run *run, int operand) {
    return run->given >> operand & 1;
}

static inline double run_number(const struct run *run, int operand, double fallback) {
    return run_has(run, operand) ? run->numbers[operand] : fallback;
}

/* Ask this after any script has run. */
static inline bool run_goes_on(const struct run *run) {
    return !run->is_stopped && !run->effort->is_spent && timer_find(run->world, run->timer);
}

/* Reports an error at the step in hand, and stops the play. */
void run_fail(struct run *run, const char *message);
/* Counts work, and stops the play and those that began it if there has been too much. */
bool run_spend(struct run *run, double work);
/* NULL if the play has stopped, as it does if the pattern has been deleted. */
const struct pattern *run_find(struct run *run, name_id name);
/* The way to its aim, or with none its own heading. */
struct bearing run_aim(const struct run *run);
/* A cursor at the start of the step's callee, whose arguments are the operands from `first`. */
bool run_enter_callee(struct run *run, int first, struct cursor *cursor);

/* Makes a play, and gives its timer. The carrier is a projectile, a body or 0. */
salvo_status play_add(struct world *world, salvo_id carrier, const struct play *play,
                      const struct cursor *cursor, salvo_id *id);
/* Runs it as far as it goes now. `effort` is NULL unless another play began it. */
void play_wake(struct world *world, salvo_id id, struct effort *effort);
/* A projectile flies on with the velocity that it has. */
void play_end(struct world *world, struct timer *timer);
/* False if the carrier has gone. For a weapon it also gives its owner and team. */
bool play_find_carrier(struct world *world, salvo_id carrier, const struct compass *compass,
                       struct pose *pose, struct weapon_stance *stance);

#endif
