#include "sim/motion/zone_forces.h"

#include "sim/store/marks.h"
#include "sim/store/own_time.h"
#include "sim/store/past.h"

/* Within this of the centre a pull fades to nothing, or its direction would flip from one instant to the
 * next. */
#define CORE_RADIUS 0.05

struct occupied {
    uint32_t next;
    const struct body *body;
    const struct zone_effects *effects;
};

/* One that has just been removed is still marked until its last messages. */
static bool next_occupied(const struct world *world, struct occupied *occupied) {
    while (occupied->next) {
        const struct mark *mark = projectiles_mark(&world->state.projectiles, occupied->next);
        occupied->next = mark->next;
        occupied->body = zones_find(world, mark->body);
        if (!occupied->body) continue;
        occupied->effects = &zones_at(&world->state.zones, occupied->body)->effects;
        occupied->body = body_as_seen(world, occupied->body);
        return true;
    }
    return false;
}

void zones_add_forces(const struct world *world, const struct projectile *p, struct forces *forces) {
    for (struct occupied in = {.next = cold_of(world, p)->zones}; next_occupied(world, &in);) {
        forces->acceleration = vec_add(forces->acceleration, in.effects->acceleration);
        forces->is_pulled |= in.effects->pull != 0;
    }
}

double zones_time_scale(const struct world *world, const struct projectile *p) {
    double scale = 1;
    for (struct occupied in = {.next = cold_of(world, p)->zones}; next_occupied(world, &in);)
        scale *= in.effects->time_scale;
    return clamp(scale, SLOWEST_TIME, FASTEST_TIME);
}

vector zones_pull_at(const struct world *world, const struct projectile *p, double time, vector position) {
    vector sum = vec_zero();
    for (struct occupied in = {.next = cold_of(world, p)->zones}; next_occupied(world, &in);) {
        if (in.effects->pull == 0) continue;
        vector inward = vec_sub(arc_position(&in.body->motion.arc, time - in.body->since), position);
        sum = vec_add_scaled(sum, inward, in.effects->pull / greater(vec_length(inward), CORE_RADIUS));
    }
    return sum;
}

struct pull_change zones_pull_change(const struct world *world, const struct projectile *p, double time,
                                     vector position, vector velocity) {
    struct pull_change change = {0, INFINITY};
    for (struct occupied in = {.next = cold_of(world, p)->zones}; next_occupied(world, &in);) {
        if (in.effects->pull == 0) continue;
        struct arc centre = arc_from(&in.body->motion.arc, time - in.body->since);
        double distance = greater(vec_distance(centre.position, position), CORE_RADIUS);
        double speed = vec_distance(velocity, vec_scale(centre.velocity, 1 / time_scale_of(world, p)));
        double pull = fabs(in.effects->pull);
        change.jerk += pull * speed / distance;
        change.longest = lesser(change.longest, distance / (4 * (speed + sqrt(pull * distance))));
    }
    return change;
}
