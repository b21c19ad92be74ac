/* Flying a ghost of a real prefab without changing the world. While it flies, the world's time is the
 * ghost's, and changes to anything but the ghost succeed and do nothing. */
#ifndef SALVO_SIM_PREDICT_H
#define SALVO_SIM_PREDICT_H

#include "sim/step/prediction.h"
#include "sim/world.h"

struct world;

#define PREDICTION_DT (1.0 / 60)
#define PREDICTION_MAX_TIME 60

typedef ARRAY(vector) point_list;

struct prediction {
    point_list points; /* The launch, each tick, each contact and the end. The caller frees them. */
    double time;       /* From the launch to the end. */
    bool has_hit;      /* The hit is the first impact. */
    salvo_hit hit;
    double hit_time;
};

salvo_status world_predict(struct world *world, const struct prediction_def *def, struct prediction *result);

bool world_is_predicting(const struct world *world);
bool projectile_is_ghost(salvo_id projectile);

#endif
