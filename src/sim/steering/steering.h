/* Which steering is active, and the kernels behind the stock ones. */
#ifndef SALVO_SIM_STEERING_STEERING_H
#define SALVO_SIM_STEERING_STEERING_H

#include "sim/flight/flight.h"

/* The values in force, or NULL if it flies straight or only falls. */
static inline const struct steering *steering_of(const struct world *world, const struct projectile *p) {
    if (p->steering == NO_STEERING || p->falling || p->state == SALVO_RIGIDBODY) return NULL;
    const struct extra *extra = extra_of(world, p);
    if (extra && extra->tuning) return (const struct steering *)world->fleet.tunings.items + extra->tuning;
    return &prefab_of(world, p)->steerings[p->steering];
}

static inline const struct kernel *kernel_of(const struct world *world, const struct projectile *p) {
    const struct steering *steering = steering_of(world, p);
    return steering && !p->bars_kernels ? steering->kernel : NULL;
}

static inline double steering_speed(const struct world *world, const struct projectile *p,
                                    const struct steering *steering) {
    return isnan(steering->speed) ? prefab_of(world, p)->start_speed : steering->speed;
}

/* Records whether it must be steered on every tick. */
void steering_file(struct world *world, const struct projectile *p);
/* These three may call hooks, and must be inside a message. */
void steering_launch(struct world *world, struct projectile *p);
void steering_activate(struct world *world, struct projectile *p, unsigned index);
void steering_activate_next(struct world *world, struct projectile *p);
/* When the next steering takes over. Infinite if none does. */
double steering_next_activation(const struct world *world, const struct projectile *p);
bool steering_tune(struct world *world, struct projectile *p, const struct steering *values);
/* For a piece that is cut short without being turned: a chase works out its arrival again. */
void steering_resume(const struct world *world, struct projectile *p);
void steering_note_new_aim(struct world *world, struct projectile *p);
void steering_lose_target(struct world *world, struct projectile *p);

/* Steers for the rest of the step, if it is steered on every tick. It may call hooks. */
void steering_tick(struct world *world, struct projectile *p);
void steering_tick_all(struct world *world);
void steering_end_piece(struct world *world, struct projectile *p, double time);

/* kernel/batch.c. The first says whether a kernel did the `steer` hook's work. The second may call hooks. */
bool kernel_tick(struct world *world, struct projectile *p, double time, double dt);
void kernel_tick_all(struct world *world);

/* pieces.c: fills in a piece that starts as blank and endless. */
void steering_make_piece(const struct world *world, const struct projectile *p, double time, vector velocity,
                         struct piece *piece);

/* When something that leaves the origin at `speed` can first meet what is at `offset`. May be infinite. */
double meeting_time(vector offset, vector velocity, double speed);
void homing_tick(struct world *world, struct projectile *p, double time, double dt);
void chase_tick(struct world *world, struct projectile *p, double time, double dt);

/* Both give the velocity to go on with. */
vector tumble_begin(struct world *world, struct projectile *p, double time);
vector tumble_advance(struct world *world, struct projectile *p, double time, vector velocity);
/* Until the tumble next changes. Infinite once it is over. */
double tumble_piece_duration(const struct steering *steering, double elapsed);

#endif
