/* Colliders and targets, by id. A targetable projectile is a target under its own id: it can be read, hurt,
 * aimed at and hit, but not moved or removed through these. */
#ifndef SALVO_SIM_BODY_H
#define SALVO_SIM_BODY_H

#include "sim/rules/damage.h"
#include "sim/world.h"

struct world;
struct body;

/* During a prediction nothing is made, and the id is 0. */
salvo_status body_add(struct world *world, const salvo_body_def *def, bool is_target, salvo_id *body);
/* Does nothing to one that is gone. */
void body_remove(struct world *world, salvo_id body);
/* Also true of a dead target that has stayed. */
bool body_is_alive(const struct world *world, salvo_id body);
bool target_is_dead(const struct world *world, salvo_id target);

/* Adds the live ones to a list, leaving out projectiles. */
salvo_status body_list(const struct world *world, id_list *ids);

/* These also work on one that has died or been removed, until its `released` hook has returned. */
salvo_status body_read(const struct world *world, salvo_id body, salvo_body_info *info);
/* Rises with each body added; 0 for one that is gone. */
uint64_t body_serial(const struct world *world, salvo_id body);
/* NULL if it has none or is gone. */
const salvo_shape *body_shape(const struct world *world, salvo_id body);
const char *body_team(const struct world *world, salvo_id body);
const char *body_layer(const struct world *world, salvo_id body);

/* Fails for one that is gone, and for a projectile. */
salvo_status body_find_to_move(const struct world *world, salvo_id id, struct body **body);
/* NULL leaves that part as it is. */
salvo_status body_teleport(struct world *world, salvo_id body, const vector *position,
                           const quaternion *rotation);
salvo_status body_move_to(struct world *world, salvo_id body, const vector *position,
                          const quaternion *rotation);
salvo_status body_set_velocity(struct world *world, salvo_id body, vector velocity);

salvo_status target_set_team(struct world *world, salvo_id target, const char *team);
bool body_is_seekable(const struct world *world, salvo_id body);
bool body_gives_cover(const struct world *world, salvo_id body);
salvo_status target_set_seekable(struct world *world, salvo_id target, bool is_seekable);
salvo_status body_set_gives_cover(struct world *world, salvo_id body, bool gives_cover);
/* Infinite for one that cannot die. At 0 or less it dies. */
salvo_status target_set_health(struct world *world, salvo_id target, double health);

#endif
