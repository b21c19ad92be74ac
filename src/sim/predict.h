/* Flying a ghost of a real prefab without changing the world. While it flies, the world's time is the
 * ghost's, and changes to anything but the ghost succeed and do nothing. */
#ifndef SALVO_SIM_PREDICT_H
#define SALVO_SIM_PREDICT_H

#include "sim/world.h"

#define PREDICTION_DT (1.0 / 60)
#define PREDICTION_MAX_TIME 60

typedef ARRAY(vector) point_list;

struct prediction_def {
    uint32_t prefab;
    salvo_launch_def launch;
    double dt;
    double max_time;
    bool through_hits; /* Flies on to the projectile's end, instead of ending at its first impact. */
    /* Called with each ghost before any hook, for scripts to attach their data. May be NULL. */
    void (*prepare)(void *context, salvo_id ghost);
    void *context;
};

struct prediction {
    point_list points; /* The launch, each tick, each contact and the end. The caller frees them. */
    double time;       /* From the launch to the end. */
    bool has_hit;      /* The hit is the first impact. */
    salvo_hit hit;
    double hit_time;
};

salvo_status world_predict(struct world *world, const struct prediction_def *def, struct prediction *result);
/* Finds the launch direction that meets the launch's aim, which is a target or a point. Obstacles do not
 * count. `point_velocity` moves an aim point. */
salvo_status world_solve_aim(struct world *world, const struct prediction_def *def, vector point_velocity,
                             bool high_arc, salvo_aim *solution);

bool world_is_predicting(const struct world *world);
bool projectile_is_ghost(salvo_id projectile);

#endif
