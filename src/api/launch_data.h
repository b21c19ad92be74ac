/* Giving a projectile, or a prediction's ghost, the `data` of a salvo_launch_def before its scripts run. */
#ifndef SALVO_API_LAUNCH_DATA_H
#define SALVO_API_LAUNCH_DATA_H

#include "script/world/script_world.h"

/* As projectile_create, for a def with data. */
salvo_status api_create_with_data(salvo_world *world, uint32_t compiled, const salvo_launch_def *def,
                                  salvo_id *projectile);

struct ghost_data {
    salvo_world *world;
    const salvo_launch_def *def;
    salvo_id ghost;
    salvo_status status; /* A failure here fails the prediction. */
};

/* Has each ghost of the prediction get a table of its own, if its launch has data. */
salvo_status api_give_ghosts_data(salvo_world *world, struct prediction_def *prediction,
                                  struct ghost_data *data);

#endif
