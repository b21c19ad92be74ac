/* Layered steerings, which act on top of the active one. Which of them have begun follows from the last
 * steering to be due, so a projectile keeps nothing for them. */
#ifndef SALVO_SIM_MOTION_LAYERS_H
#define SALVO_SIM_MOTION_LAYERS_H

#include "base/compiler.h"
#include "sim/store/world_data.h"

/* A bit for each of a prefab's steerings. */
typedef uint64_t steering_set;

static inline unsigned first_steering(steering_set steerings) {
    return lowest_bit(steerings);
}

/* Those whose delay is that of the last steering to be due. */
steering_set layers_just_due(const struct world *world, const struct projectile *p);
steering_set layers_find_acting(const struct world *world, const struct projectile *p);

static inline steering_set layers_acting(const struct world *world, const struct projectile *p) {
    return prefab_of(world, p)->layers ? layers_find_acting(world, p) : 0;
}

/* The values in force. They move when a steering is tuned. */
const struct steering *layer_values(const struct world *world, const struct projectile *p, unsigned index);
/* It must have its cold record. False if memory runs out. */
bool layer_tune(struct world *world, const struct projectile *p, const struct steering *values);

#endif
