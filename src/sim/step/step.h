/* The parts of a step, for each other. */
#ifndef SALVO_SIM_STEP_STEP_H
#define SALVO_SIM_STEP_STEP_H

#include "sim/query.h"
#include "sim/state.h"

/* No flight looks further ahead than this, however long the tick. */
#define LONGEST_LOOK_AHEAD 4.0

static inline double look_ahead_limit(const struct world *world) {
    return lesser(world->catalog->look_ahead_ticks * world->timeline.dt, LONGEST_LOOK_AHEAD);
}

/* plan.c */
/* Whether planning it may call the host, call scripts or allocate. */
bool plan_needs_caller(const struct world *world, const struct projectile *p);
/* Works out its next event in this step, and when it must next be woken. Unless plan_needs_caller, it writes
 * only to that projectile. `near_loose` is false if the cull has ruled out the loose bodies. */
void plan_next(struct world *world, struct projectile *p, double from, bool near_loose, struct plan *plan);
/* Whether an event would come before the one that is planned. */
bool plan_gives_way(const struct plan *plan, enum plan_kind kind, double time);

/* survey.c: plans every projectile that the cull does not rule out. */
void survey(struct world *world);

/* dispatch.c */
/* Every plan in the pool, at which its projectile already points. */
void dispatch_schedule_surveyed(struct world *world);
void dispatch_plan(struct world *world, struct projectile *p, double from, bool near_loose);
/* Steers and plans those that have changed. */
void dispatch_catch_up(struct world *world);
/* Handles everything that is due in this step, in order. */
void dispatch_all(struct world *world);

/* message.c */
void message_defer(struct world *world, struct action action);
/* Counts an event in the present chain. False once the chain is too long; the first time, it says so. */
bool chain_extend(struct world *world, salvo_id projectile, salvo_id timer);
/* The present chain's number, for an event that descends from it. */
uint32_t chain_share(struct world *world);

static inline bool chain_is_cut(const struct world *world) {
    return world->timeline.chain_length > world->settings.max_event_chain;
}

/* timer.c */
struct timer {
    uint32_t generation, previous, next, chain;
    bool live, scheduled, is_watch, is_ghostly, repeats, awaits_input, closest;
    salvo_id owner;
    uint64_t serial, chain_step;
    double first_due, period; /* For a watch, of its searches. */
    uint64_t count;
    double radius;
    uint64_t mask;
    uint32_t sensed, candidates; /* Lists of marks. */
};

static inline struct timer *timer_at(const struct world *world, uint32_t slot) {
    return slot ? (struct timer *)world->timers.items + slot : NULL;
}

static inline salvo_id timer_id(const struct world *world, const struct timer *timer) {
    return id_make(ID_TIMER, (uint32_t)(timer - (const struct timer *)world->timers.items),
                   timer->generation);
}

static inline double timer_due(const struct timer *timer) {
    return timer->first_due + (double)timer->count * timer->period;
}

/* NULL unless it is live. */
struct timer *timer_find(const struct world *world, salvo_id timer);
void timer_fire(struct world *world, salvo_id timer);
void timers_end_all(struct world *world, const uint32_t *first);

/* sense.c */
/* Looks for the enemies that its watches may sense in the rest of the step. It may call the tracker. */
void sense_gather(struct world *world, const struct projectile *p, double from);
void sense_plan(struct world *world, const struct projectile *p, double from, double duration,
                struct plan *plan);
void sense_fire(struct world *world, struct projectile *p, const struct plan *plan);
/* The first time in the span at which a relative path stops nearing the origin. Infinite if it never does. */
double first_closest_approach(const struct arc *path, double from, double until);

/* tracker.c: at least the targets whose centres are within `radius` at some time from now to `until`. */
void tracker_gather(struct world *world, vector center, double radius, double until, id_list *found);
bool is_enemy(const struct allegiance *allegiance, const struct body *target);

/* ghost.c */
bool ghost_ignores_bodies(const struct world *world);
/* Returns whether the ghost flies on. */
bool ghost_note_hit(struct world *world, struct projectile *p, const salvo_hit *hit);
void ghost_note_end(struct world *world, const struct projectile *p);

/* step.c */
void timeline_begin_step(struct timeline *timeline, double dt);
void timeline_end_step(struct world *world);
void step_update(struct world *world, const struct projectile *p);

#endif
