/* Looking at the past, and acting from it. A rewound shot catches up in a moment of its own, with its own
 * clock and frame, while the present waits in `frame.other`. */
#ifndef SALVO_SIM_STORE_PAST_H
#define SALVO_SIM_STORE_PAST_H

#include "sim/store/world_data.h"

/* The time that the world has really reached. */
static inline double present_time(const struct world *world) {
    if (world->frame.past.is_active) return world->frame.past.present;
    return is_predicting(world) ? world->frame.observer->present : world->state.clock.shown;
}

/* The oldest time that the history can show. */
double past_horizon(const struct world *world);
/* A time that rounding has put beside the start of a step becomes that start. */
double past_snap(const struct world *world, double time);
/* The view from a time before `present`. It is inactive for any other. */
struct past_view past_view_at(const struct world *world, double time, double present);
/* Refuses NaN and the future, and clamps the rest to the history. `clamped` may be NULL. */
salvo_status past_check_time(const struct world *world, double *time, bool *clamped);

/* What a query at a past time puts back. Nothing may run a script in between. */
struct glance {
    struct past_view view;
    double now, shown;
};

/* `at` may be NULL for the clock's own time. After a failure there is nothing to end. */
salvo_status glance_begin(struct world *world, const double *at, bool *clamped, struct glance *glance);
void glance_end(struct world *world, const struct glance *glance);

/* The time at which an active view decides what is there: the clock's, kept within its step. */
double past_view_time(const struct world *world);
/* Whether an active view shows a body of the present, or a copy from the history. */
bool past_shows_present(const struct body *body, double time);
bool past_shows_copy(const struct world *world, const struct past_body *past, double time);
const struct body *past_find(const struct world *world, salvo_id id);

/* What can be hit or found under this id at the clock's time, or NULL. It may be a copy from the past. */
static inline const struct body *bodies_seen(const struct world *world, salvo_id id) {
    if (world->frame.past.is_active) return past_find(world, id);
    const struct body *body = bodies_find(world, id);
    return body && !body->is_disabled ? body : NULL;
}

/* A body that is known to exist, as it was then. One that was not there then is as it is now. */
static inline const struct body *body_as_seen(const struct world *world, const struct body *body) {
    const struct body *seen = body && world->frame.past.is_active ? past_find(world, body->id) : NULL;
    return seen ? seen : body;
}

/* The moment that a projectile lives in, if that is not the one in force. */
static inline struct moment *other_moment(const struct world *world, const struct projectile *p) {
    return world->frame.other && p->behind != world->frame.catches_up ? world->frame.other : NULL;
}

void moments_swap(struct world *world);

/* What a rewound shot does to the rest of the world happens now. Pass the first's result to the second. */
static inline bool present_enter(struct world *world) {
    bool was_past = world->frame.catches_up;
    if (was_past) moments_swap(world);
    return was_past;
}

static inline void present_leave(struct world *world, bool was_past) {
    if (was_past) moments_swap(world);
}

#endif
