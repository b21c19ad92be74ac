/* Aiming the real prefab by trial: fly a ghost, see how it passes the target, and correct by Gauss-Newton.
 * The answer for a vacuum is flatter than a low shot and steeper than a lob, so each finds its own root. */
#ifndef SALVO_SIM_SOLVE_AIM_H
#define SALVO_SIM_SOLVE_AIM_H

#include "geometry/math/vector.h"
#include "sim/step/prediction.h"

struct world;

/* Finds the launch direction that meets the launch's aim, which is a target or a point. Obstacles do not
 * count. `point_velocity` moves an aim point. */
salvo_status world_solve_aim(struct world *world, const struct prediction_def *def, vector point_velocity,
                             bool high_arc, salvo_aim *solution);

#endif
