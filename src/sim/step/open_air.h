/* A flight that is steered on every tick cannot look ahead, so it would be swept on each. This spares those
 * that are clear of everything settled. Like the cull, it never changes a result. */
#ifndef SALVO_SIM_STEP_OPEN_AIR_H
#define SALVO_SIM_STEP_OPEN_AIR_H

#include "sim/flight/bare_line.h"
#include "sim/steering/steering.h"

enum {
    MAX_OPEN_AIR_PLANES = 4
};

/* What is outside the bounds and in front of the planes, for the step that is starting. */
struct open_air {
    double span; /* A little more than the step. 0 if the open air is not known. */
    vector center, half_size;
    size_t plane_count;
    struct {
        vector normal;
        double offset;
    } planes[MAX_OPEN_AIR_PLANES];
};

struct open_air open_air_measure(const struct world *world);

/* The room that a flight needs round it, with enough to spare for rounding at its distance from the origin.
 */
#define OPEN_AIR_NEEDED(reach, distance) (1.001 * (reach) + 0.01 + 1e-5 * (distance))

/* `travel` is at least the length of the path. */
static inline bool open_air_holds(const struct open_air *air, vector position, double travel, double radius) {
    vector beyond = vec_sub(vec_abs(vec_sub(position, air->center)), air->half_size);
    double room = greater(beyond.x, greater(beyond.y, beyond.z));
    for (size_t i = 0; i < air->plane_count; i++)
        room = lesser(room, vec_dot(position, air->planes[i].normal) - air->planes[i].offset);
    return room > OPEN_AIR_NEEDED(travel + radius, vec_largest_magnitude(position));
}

static inline bool hands_over_by(const struct world *world, const struct prefab *prefab,
                                 const struct projectile *p, double time) {
    bool has_more = prefab->steering_count > 1 || p->last_timed_steering == NO_STEERING;
    return has_more && steering_next_activation(world, p) <= time;
}

/* Gives a bare line its new velocity at the start of a step. `speed` is at least that velocity's length. */
static inline void open_air_turn(const struct world *world, const struct open_air *air,
                                 struct flight_block *block, struct projectile *p, vector position,
                                 vector velocity, double speed) {
    const struct prefab *prefab = prefab_of(world, p);
    double time = world->timeline.step_start, until = time + air->span;
    bool is_spared = air->span > 0 && p->birth + prefab->max_life_time > until &&
                     !hands_over_by(world, prefab, p, until) &&
                     open_air_holds(air, position, speed * air->span, block->radius[p->slot % LANES]);
    line_turn(block, p, time, position, velocity, is_spared ? (float)air->span : -INFINITY);
}

/* For any other that has just been steered, before the survey: puts off its waking if nothing can happen to
 * it. */
void open_air_spare(const struct world *world, const struct open_air *air, const struct projectile *p);

#endif
