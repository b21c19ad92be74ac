/* Which steering is active, and asking it to steer. */
#ifndef SALVO_SIM_MOTION_STEERING_H
#define SALVO_SIM_MOTION_STEERING_H

#include "sim/motion/kernel_program.h"
#include "sim/motion/kernels.h"
#include "sim/store/own_time.h"

/* The values in force, or NULL if it flies straight or only falls. */
static inline const struct steering *steering_of(const struct world *world, const struct projectile *p) {
    if (p->steering == NO_STEERING || p->falling || p->state == SALVO_RIGIDBODY) return NULL;
    const struct projectile_cold *cold = cold_of(world, p);
    if (cold && cold->tuning)
        return (const struct steering *)world->state.projectiles.tunings.items + cold->tuning;
    return &prefab_of(world, p)->steerings[p->steering];
}

static inline const struct kernel *kernel_of(const struct world *world, const struct projectile *p) {
    const struct steering *steering = steering_of(world, p);
    return HAS_KERNELS && steering && !p->bars_kernels ? steering->kernel : NULL;
}

/* In the world's time. */
static inline double steering_speed(const struct world *world, const struct projectile *p,
                                    const struct steering *steering) {
    double speed = isnan(steering->speed) ? prefab_of(world, p)->start_speed : steering->speed;
    return speed * time_scale_of(world, p);
}

/* Records whether it must be steered on every tick. */
void steering_register(struct world *world, const struct projectile *p);
/* When the next steering takes over. Infinite if none does. */
double steering_next_activation(const struct world *world, const struct projectile *p);
/* These three may call hooks, so they go between defer_begin and defer_end. */
void steering_activate(struct world *world, struct projectile *p, unsigned index);
void steering_activate_next(struct world *world, struct projectile *p);
void steering_launch(struct world *world, struct projectile *p);
bool steering_tune(struct world *world, struct projectile *p, const struct steering *values,
                   bool is_in_force);
/* For a segment that is cut short without being turned: a chase works out its arrival again. */
void steering_resume(const struct world *world, struct projectile *p);
void steering_note_new_aim(struct world *world, struct projectile *p);
void steering_lose_target(struct world *world, struct projectile *p);

/* Steers for the rest of the step, if it is steered on every tick. It may call hooks. */
void steering_tick(struct world *world, struct projectile *p);
void steering_tick_all(struct world *world);
void steering_end_segment(struct world *world, struct projectile *p, double time);

#endif
