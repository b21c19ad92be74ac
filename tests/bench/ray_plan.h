/* The rays scene as plain data: a level, characters who pace about in it, and the rays of each tick. */
#ifndef SALVO_BENCH_RAY_PLAN_H
#define SALVO_BENCH_RAY_PLAN_H

#include "bench.h"
#include "measure.h"
#include "scene.h"

#define PACER_COUNT 64
/* Each is an upright capsule, whose ends are this far from its middle. */
#define PACER_HALF_LENGTH 0.5f
#define PACER_RADIUS 0.4f
#define RAY_LENGTH 100

struct ray {
    float origin[3], direction[3];
};

struct ray_plan {
    struct scene level;
    float homes[PACER_COUNT][3];
    struct ray *rays; /* The same on every tick, and in no order. None starts in a character. */
    size_t ray_count;
};

/* The level and the characters in Salvo. */
struct ray_world {
    const struct ray_plan *plan;
    salvo_engine *engine;
    salvo_world *world;
    salvo_id pacers[PACER_COUNT];
    size_t tick;
};

struct ray_plan ray_plan_create(const struct settings *settings);
void ray_plan_free(struct ray_plan *plan);
void pacer_position(const struct ray_plan *plan, size_t pacer, size_t tick, float position[3]);

/* Destroying the engine frees it. */
struct ray_world ray_world_create(const struct ray_plan *plan, salvo_engine *engine);
/* Moves the characters, and steps. */
void ray_world_step(struct ray_world *scene);

/* A tick is a step, and then every ray through salvo_world_sweep_many. */
struct method many_rays_method(const struct ray_plan *plan, size_t ticks_per_round);

#endif
