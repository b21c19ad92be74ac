/* Where to aim, and where a shot will go. */
#include "api/api.h"
#include "api/launch_data.h"
#include "geometry/math/intercept.h"
#include "script/defs/compiled_def.h"
#include "script/runtime/call.h"
#include "script/state/undo.h"
#include "script/world/refresh.h"
#include "sim/predict.h"
#include "sim/solve_aim.h"
#include "sim/store/check.h"

static salvo_status check_intercept(struct error *error, salvo_intercept_def *def) {
    TRY(check_coordinates(error, "origin", def->origin));
    TRY(check_range(error, "speed", def->speed, 0, MAX_MAGNITUDE));
    if (def->speed == 0) return error_set(error, SALVO_ERROR_ARGUMENT, "speed must be above 0");
    TRY(check_coordinates(error, "inherit_velocity", def->inherit_velocity));
    TRY(check_coordinates(error, "position", def->position));
    TRY(check_coordinates(error, "velocity", def->velocity));
    TRY(check_range(error, "gravity", def->gravity, -MAX_MAGNITUDE, MAX_MAGNITUDE));
    return check_direction(error, "up", def->up, &def->up);
}

salvo_status salvo_intercept(salvo_engine *engine, const salvo_intercept_def *def, const salvo_aim **aim) {
    HOST_ENTRY(engine, salvo_intercept(engine, def, aim));
    TRY(api_check_engine(engine));
    TRY(api_check_pointer(engine, (const void *)aim, "aim"));
    salvo_intercept_def whole = salvo_intercept_def_default();
    TRY(api_read_def(&engine->catalog.error, def, &whole, sizeof whole));
    TRY(check_intercept(&engine->catalog.error, &whole));
    struct intercept_problem problem = {.origin = whole.origin,
                                        .inherited_velocity = whole.inherit_velocity,
                                        .acceleration = vec_scale(whole.up, -whole.gravity),
                                        .speed = whole.speed,
                                        .position = whole.position,
                                        .velocity = whole.velocity,
                                        .lob = whole.high_arc};
    struct intercept_solution solution;
    const char *refusal = intercept_solve(&problem, &solution);
    engine->aim =
        refusal
            ? (salvo_aim){.refusal = refusal}
            : (salvo_aim){.direction = solution.direction, .point = solution.point, .time = solution.time};
    *aim = &engine->aim;
    return SALVO_OK;
}

static salvo_status describe_ghost(salvo_world *world, salvo_prefab prefab, const salvo_launch_def *launch,
                                   struct prediction_def *ghost, struct ghost_data *data) {
    ghost->launch = api_default_launch_def();
    TRY(api_read_def(&world->engine->catalog.error, launch, &ghost->launch, sizeof ghost->launch));
    TRY(compiled_def_of_prefab(world->engine, prefab, &ghost->prefab));
    worlds_catch_up(world->engine);
    ghost->finish = undo_prediction;
    ghost->finish_context = world;
    return api_give_ghosts_data(world, ghost, data);
}

salvo_status salvo_world_solve_aim(salvo_world *world, salvo_prefab prefab, const salvo_launch_def *launch,
                                   const salvo_aim_def *def, const salvo_aim **aim) {
    WORLD_ENTRY(world, salvo_world_solve_aim(world, prefab, launch, def, aim));
    TRY(api_check_change(world));
    salvo_engine *engine = world->engine;
    TRY(api_check_pointer(engine, (const void *)aim, "aim"));
    salvo_aim_def whole = salvo_aim_def_default();
    TRY(api_read_def(&engine->catalog.error, def, &whole, sizeof whole));
    struct prediction_def ghost = {.dt = whole.dt, .max_time = whole.max_time};
    struct ghost_data data;
    TRY(describe_ghost(world, prefab, launch, &ghost, &data));

    salvo_aim solution;
    engine_enter(engine);
    salvo_status status =
        world_solve_aim(world->sim, &ghost, whole.point_velocity, whole.high_arc, &solution);
    engine_leave(engine);
    TRY(status);
    TRY(data.status);
    engine->aim = solution;
    *aim = &engine->aim;
    return SALVO_OK;
}

salvo_status salvo_world_predict(salvo_world *world, salvo_prefab prefab, const salvo_launch_def *launch,
                                 const salvo_prediction_def *def, const salvo_prediction **prediction) {
    WORLD_ENTRY(world, salvo_world_predict(world, prefab, launch, def, prediction));
    TRY(api_check_change(world));
    salvo_engine *engine = world->engine;
    TRY(api_check_pointer(engine, (const void *)prediction, "prediction"));
    salvo_prediction_def whole = salvo_prediction_def_default();
    TRY(api_read_def(&engine->catalog.error, def, &whole, sizeof whole));
    struct prediction_def ghost = {
        .dt = whole.dt, .max_time = whole.max_time, .through_hits = whole.through_hits};
    struct ghost_data data;
    TRY(describe_ghost(world, prefab, launch, &ghost, &data));

    struct prediction flown;
    engine_enter(engine);
    salvo_status status = world_predict(world->sim, &ghost, &flown);
    engine_leave(engine);
    TRY(status);
    array_free(&engine->def.allocator, &world->predicted_points);
    world->predicted_points = flown.points;
    TRY(data.status);
    world->hit = flown.hit;
    world->prediction = (salvo_prediction){flown.points.items, flown.points.count, flown.time,
                                           flown.has_hit ? &world->hit : NULL};
    *prediction = &world->prediction;
    return SALVO_OK;
}
