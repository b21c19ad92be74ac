#include "ray_plan.h"

#include "flight.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PACING_RADIUS 0.5f
#define AIMED_SHARE 0.25

static float distance_between(const float a[3], const float b[3]) {
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static const float *nearest_home(const struct ray_plan *plan, const float point[3]) {
    const float *nearest = plan->homes[0];
    for (size_t index = 1; index < PACER_COUNT; index++)
        if (distance_between(plan->homes[index], point) < distance_between(nearest, point))
            nearest = plan->homes[index];
    return nearest;
}

/* Some are aimed at the nearest character, and the rest go any way that is roughly level. */
static struct ray aim_from(struct launch place, const float home[3], uint64_t *random) {
    launch_aim(&place, random, (double[]){-15, 15}, (double[]){1, 1});
    bool is_aimed = uniform(random, 0, 1) < AIMED_SHARE;
    struct ray ray;
    for (int axis = 0; axis < 3; axis++) {
        ray.origin[axis] = place.position[axis];
        ray.direction[axis] =
            is_aimed ? (home[axis] - place.position[axis]) / distance_between(home, place.position)
                     : place.direction[axis];
    }
    return ray;
}

struct ray_plan ray_plan_create(const struct settings *settings) {
    struct ray_plan plan = {.ray_count = settings->quick ? 1000 : 10000};
    plan.level = scene_indoor(plan.ray_count, settings->level_path);
    plan.rays = allocate(plan.ray_count, sizeof *plan.rays);
    const struct launch *places = plan.level.launches;
    for (size_t index = 0; index < PACER_COUNT; index++)
        memcpy(plan.homes[index], places[index].position, sizeof plan.homes[index]);
    uint64_t random = 5;
    size_t count = 0;
    for (size_t index = 0; count < plan.ray_count; index++) {
        if (index == plan.level.launch_count && count == 0) fail("the level is too small for its characters");
        struct launch place = places[index % plan.level.launch_count];
        const float *home = nearest_home(&plan, place.position);
        if (distance_between(home, place.position) > PACING_RADIUS + PACER_HALF_LENGTH + 2 * PACER_RADIUS)
            plan.rays[count++] = aim_from(place, home, &random);
    }
    return plan;
}

void ray_plan_free(struct ray_plan *plan) {
    scene_free(&plan->level);
    free(plan->rays);
}

void pacer_position(const struct ray_plan *plan, size_t pacer, size_t tick, float position[3]) {
    float angle = (float)pacer + 4 * (float)((double)tick * TICK_SECONDS);
    position[0] = plan->homes[pacer][0] + PACING_RADIUS * cosf(angle);
    position[1] = plan->homes[pacer][1];
    position[2] = plan->homes[pacer][2] + PACING_RADIUS * sinf(angle);
}

static salvo_vec3 pacer_vector(const struct ray_world *scene, size_t pacer) {
    float position[3];
    pacer_position(scene->plan, pacer, scene->tick, position);
    return (salvo_vec3){position[0], position[1], position[2]};
}

struct ray_world ray_world_create(const struct ray_plan *plan, salvo_engine *engine) {
    struct ray_world scene = {.plan = plan, .engine = engine};
    salvo_world_def def = salvo_world_def_default();
    require_ok(engine, salvo_world_create(engine, &def, &scene.world));
    add_mesh_collider(engine, scene.world, &plan->level.mesh);
    salvo_shape *capsule;
    require_ok(engine, salvo_shape_capsule(engine, (salvo_vec3){0, -PACER_HALF_LENGTH, 0},
                                           (salvo_vec3){0, PACER_HALF_LENGTH, 0}, PACER_RADIUS, &capsule));
    for (size_t index = 0; index < PACER_COUNT; index++) {
        salvo_body_def body = salvo_body_def_default();
        body.shape = capsule;
        body.position = pacer_vector(&scene, index);
        require_ok(engine, salvo_target_add(scene.world, &body, &scene.pacers[index]));
    }
    salvo_shape_release(capsule);
    return scene;
}

void ray_world_step(struct ray_world *scene) {
    scene->tick++;
    for (size_t index = 0; index < PACER_COUNT; index++)
        require_ok(scene->engine,
                   salvo_body_move_to(scene->world, scene->pacers[index], pacer_vector(scene, index), NULL));
    require_ok(scene->engine, salvo_world_step(scene->world, TICK_SECONDS));
}
