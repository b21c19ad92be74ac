/* What makes a body a character: poses, other shapes, being switched off, and respawning. */
#ifndef SALVO_SIM_CHARACTER_H
#define SALVO_SIM_CHARACTER_H

#include "base/memory.h"
#include "geometry/math/rotation.h"

struct world;

struct stance;

/* Sets the poses of the parts, which start as the last that were asked for. */
typedef void pose_reader(const void *context, struct stance *stance);

salvo_status body_pose_parts(struct world *world, salvo_id body, size_t count, pose_reader *read,
                             const void *context, bool teleports);
/* Only a target may have none. */
salvo_status body_set_shape(struct world *world, salvo_id body, const salvo_shape *shape);
salvo_status body_set_enabled(struct world *world, salvo_id body, bool enabled);
/* A health of 0 is the one that it was added with. */
salvo_status target_revive(struct world *world, salvo_id target, double health);

/* One of its parts in the world, counted from 0. Any other shape is one part. Past the last, or if the body
 * was not there, the hitbox has no shape. `at` is a past time, or NULL. */
salvo_status body_hitbox(struct world *world, salvo_id body, const double *at, uint32_t index,
                         salvo_compound_part *hitbox);

#endif
