/* Projectiles, by id. Functions that return no status need one that is alive. */
#ifndef SALVO_SIM_PROJECTILE_H
#define SALVO_SIM_PROJECTILE_H

#include "sim/drawing.h"
#include "sim/rules/life.h"
#include "sim/world.h"

struct world;

/* True until its `destroyed` hook has returned. */
bool projectile_is_alive(const struct world *world, salvo_id projectile);

uint32_t projectile_prefab(const struct world *world, salvo_id projectile);
vector projectile_position(const struct world *world, salvo_id projectile);
vector projectile_velocity(const struct world *world, salvo_id projectile);
vector projectile_forward(const struct world *world, salvo_id projectile);
double projectile_age(const struct world *world, salvo_id projectile);
unsigned projectile_generation(const struct world *world, salvo_id projectile);
/* The sum of the straight lines from the launch to its first teleport, between teleports, and on to `point`.
 */
double projectile_range(const struct world *world, salvo_id projectile, vector launch_point, vector point);
/* Rises with each launch. */
uint64_t projectile_serial(const struct world *world, salvo_id projectile);
/* The active steering's index in the prefab, or NO_STEERING. */
unsigned projectile_steering(const struct world *world, salvo_id projectile);
/* The target that it aims at, or 0. */
salvo_id projectile_aim_target(const struct world *world, salvo_id projectile);
/* The body that it is attached to, or 0. */
salvo_id projectile_carrier(const struct world *world, salvo_id projectile);
/* With a target as its aim, aim_point is that target's centre. */
void projectile_read(const struct world *world, salvo_id projectile, salvo_projectile_info *info);

salvo_status projectile_set_position(struct world *world, salvo_id projectile, vector position);
salvo_status projectile_set_velocity(struct world *world, salvo_id projectile, vector velocity);
/* While it rotates to its velocity, these turn the velocity too. */
salvo_status projectile_set_forward(struct world *world, salvo_id projectile, vector forward);
salvo_status projectile_set_rotation(struct world *world, salvo_id projectile, quaternion rotation);
/* Any id, alive or not, or 0. */
salvo_status projectile_set_owner(struct world *world, salvo_id projectile, salvo_id owner);
salvo_status projectile_set_team(struct world *world, salvo_id projectile, const char *team);
salvo_status projectile_set_radius(struct world *world, salvo_id projectile, double radius);
/* Counted from the launch. May be infinite. */
salvo_status projectile_set_life_time(struct world *world, salvo_id projectile, double seconds);
salvo_status projectile_add_acceleration(struct world *world, salvo_id projectile, vector acceleration);
/* At a target, else at a point, else at nothing. A target that is gone is nothing. */
salvo_status projectile_set_aim(struct world *world, salvo_id projectile, salvo_id target,
                                const vector *point);
/* By its index in the prefab, or NO_STEERING to fly straight. */
salvo_status projectile_set_steering(struct world *world, salvo_id projectile, unsigned steering);
/* Replaces the active steering's values for this projectile, until another steering takes over. After a load
 * they are in force already, and its path is left as it is. */
salvo_status projectile_tune_steering(struct world *world, salvo_id projectile, const struct steering *values,
                                      bool is_in_force);
salvo_status projectile_attach(struct world *world, salvo_id projectile, salvo_id body);
salvo_status projectile_detach(struct world *world, salvo_id projectile);
salvo_status projectile_clear_hits(struct world *world, salvo_id projectile);

#endif
