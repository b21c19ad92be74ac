/* A scene flown by Salvo, as a game would drive it through salvo.h. */
#ifndef SALVO_BENCH_FLIGHT_H
#define SALVO_BENCH_FLIGHT_H

#include "measure.h"
#include "salvo.h"
#include "scene.h"

#define LAUNCH_BATCH 64

struct flight {
    const struct scene *scene;
    salvo_engine *engine;
    salvo_world *world;
    salvo_prefab prefab;
    struct target *targets;
    salvo_id *target_ids;
    salvo_launch_def batch[LAUNCH_BATCH];
    size_t next_launch, age_in_ticks;
};

/* An engine that defines the projectile "shot" as the peers fly it. */
salvo_engine *start_ballistic_engine(const struct scene *scene, salvo_engine_def def);
/* Keeps the scene full of the engine's "shot". It takes over the engine. NULL is the default world. */
struct flight *flight_create(const struct scene *scene, salvo_engine *engine, const salvo_world_def *def);
/* Flies until launches, hits and expiries are steady. The first launches are spread over one lifetime. */
void flight_warm_up(struct flight *flight, size_t ticks);
void flight_destroy(void *state);
/* The method takes over the flight. */
struct method flight_method(struct flight *flight, const char *name, size_t ticks_per_round);

void add_mesh_collider(salvo_engine *engine, salvo_world *world, const struct mesh *mesh);

#endif
