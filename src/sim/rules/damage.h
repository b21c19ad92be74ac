/* Hurting and killing targets. Every blow takes one path: its damageScale, the target's multiplier for its
 * kind, the target's scripts, and then health. */
#ifndef SALVO_SIM_RULES_DAMAGE_H
#define SALVO_SIM_RULES_DAMAGE_H

#include "base/names.h"

struct world;
struct body;

#define MAX_DAMAGE 1e30

/* `dealt`, which may be NULL, gets the amount that reached health. Scripts may run. */
salvo_status damage_deal(struct world *world, salvo_id target, const salvo_damage_def *def, double *dealt);

static inline salvo_status target_damage(struct world *world, salvo_id target, const salvo_damage_def *def) {
    return damage_deal(world, target, def, NULL);
}

/* Raises the event, and tells the target's script once the present script call has ended. */
void damage_announce(struct world *world, const struct body *target, bool died,
                     const salvo_damage_def *damage);
/* Between defer_begin and defer_end. */
void damage_kill(struct world *world, struct body *target, const salvo_damage_def *damage);

struct kind_factor {
    const char *kind;
    double factor;
};

salvo_status target_set_multiplier(struct world *world, salvo_id target, struct kind_factor multiplier);
/* Replaces them all, or on a failure none. */
salvo_status target_set_multipliers(struct world *world, salvo_id target,
                                    const struct kind_factor *multipliers, size_t count);
/* Start `cursor` at 0. False after the last, and for a target that is gone. */
bool target_next_multiplier(const struct world *world, salvo_id target, uint32_t *cursor,
                            struct kind_factor *multiplier);

salvo_status projectile_set_damage_scale(struct world *world, salvo_id projectile, double scale);

#endif
