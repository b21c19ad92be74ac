#include "flight.h"

#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The user id of the planes around a level. */
#define OUTSIDE 1

static salvo_vec3 vector_of(const float point[3]) {
    return (salvo_vec3){point[0], point[1], point[2]};
}

salvo_engine *start_ballistic_engine(const struct scene *scene, salvo_engine_def def) {
    char source[512];
    snprintf(source, sizeof source,
             "local salvo = require 'salvo'\n"
             "salvo.projectile 'shot' {\n"
             "  collisionRadius = %g, maxLifeTime = %g, collisionBehaviour = '%s',\n"
             "  bounciness = %g, friction = 0,\n"
             "  components = { salvo.GravityMovement { gravity = %g } },\n"
             "}\n",
             PROJECTILE_RADIUS, LIFE_TICKS * TICK_SECONDS, scene->bounciness > 0 ? "bounce" : "destroy",
             scene->bounciness, GRAVITY);
    return start_engine_from(def, source);
}

/* The collider takes over the shape. */
static void add_collider(salvo_engine *engine, salvo_world *world, salvo_shape *shape, salvo_vec3 position,
                         uint64_t user_id) {
    salvo_body_def body = salvo_body_def_default();
    body.shape = shape;
    body.position = position;
    body.user_id = user_id;
    require_ok(engine, salvo_collider_add(world, &body, NULL));
    salvo_shape_release(shape);
}

void add_mesh_collider(salvo_engine *engine, salvo_world *world, const struct mesh *mesh) {
    salvo_shape *shape;
    require_ok(engine, salvo_shape_mesh(engine, mesh->vertices, mesh->vertex_count, mesh->indices,
                                        mesh->triangle_count, &shape));
    add_collider(engine, world, shape, (salvo_vec3){0, 0, 0}, 0);
}

static void add_box(struct flight *flight, const struct box *box) {
    float size[3], center[3];
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = box->high[axis] - box->low[axis];
        center[axis] = (box->high[axis] + box->low[axis]) / 2;
    }
    salvo_shape *shape;
    require_ok(flight->engine, salvo_shape_box(flight->engine, vector_of(size), &shape));
    add_collider(flight->engine, flight->world, shape, vector_of(center), 0);
}

/* Planes that tell the host when a projectile's centre leaves the scene's bounds. */
static void add_outside(struct flight *flight) {
    for (int side = 0; side < 6; side++) {
        int axis = side / 2;
        float normal[3] = {0}, position[3] = {0};
        normal[axis] = side % 2 ? -1 : 1;
        position[axis] = (side % 2 ? flight->scene->bounds.high : flight->scene->bounds.low)[axis] -
                         normal[axis] * PROJECTILE_RADIUS;
        salvo_shape *shape;
        require_ok(flight->engine, salvo_shape_plane(flight->engine, vector_of(normal), &shape));
        add_collider(flight->engine, flight->world, shape, vector_of(position), OUTSIDE);
    }
}

static void add_target(struct flight *flight, size_t index) {
    salvo_shape *shape;
    require_ok(flight->engine, salvo_shape_sphere(flight->engine, flight->targets[index].radius, &shape));
    salvo_body_def body = salvo_body_def_default();
    body.shape = shape;
    body.position = vector_of(flight->targets[index].position);
    require_ok(flight->engine, salvo_target_add(flight->world, &body, &flight->target_ids[index]));
    salvo_shape_release(shape);
}

struct flight *flight_create(const struct scene *scene, salvo_engine *engine, const salvo_world_def *def) {
    struct flight *flight = allocate(1, sizeof *flight);
    flight->scene = scene;
    flight->engine = engine;
    flight->targets = targets_copy(scene, scene->targets);
    flight->target_ids = allocate(scene->target_count, sizeof *flight->target_ids);
    salvo_world_def default_def = salvo_world_def_default();
    /* The host makes every launch itself, so it has no use for their events. */
    default_def.events &= ~((uint64_t)1 << SALVO_EVENT_LAUNCH);
    for (size_t index = 0; index < LAUNCH_BATCH; index++)
        flight->batch[index] = salvo_launch_def_default();
    require_ok(engine, salvo_prefab_find(engine, "shot", &flight->prefab));
    require_ok(engine, salvo_world_create(engine, def ? def : &default_def, &flight->world));
    add_mesh_collider(engine, flight->world, &scene->mesh);
    for (size_t index = 0; index < scene->box_count; index++)
        add_box(flight, &scene->boxes[index]);
    for (size_t index = 0; index < scene->target_count; index++)
        add_target(flight, index);
    if (scene->bounciness > 0) add_outside(flight);
    return flight;
}

static void move_targets(struct flight *flight) {
    targets_move(flight->scene, flight->targets);
    for (size_t index = 0; index < flight->scene->target_count; index++)
        require_ok(flight->engine, salvo_body_move_to(flight->world, flight->target_ids[index],
                                                      vector_of(flight->targets[index].position), NULL));
}

static void read_events(struct flight *flight, struct tick *tick) {
    salvo_events events = salvo_world_events(flight->world);
    for (size_t index = 0; index < events.count; index++) {
        const salvo_event *event = salvo_event_at(events, index);
        if (event->type == SALVO_EVENT_DESTROY) {
            tick->expiries += strcmp(event->name, "expired") == 0;
        } else if (event->type == SALVO_EVENT_COLLISION && event->body_user_id != OUTSIDE) {
            tick->hits++;
        } else if (event->type == SALVO_EVENT_COLLISION) {
            /* It may have expired since, or met two of the planes. */
            salvo_status status = salvo_projectile_destroy(flight->world, event->projectile);
            if (status != SALVO_ERROR_STALE_ID) require_ok(flight->engine, status);
        }
    }
}

static void refill(struct flight *flight) {
    const struct scene *scene = flight->scene;
    size_t wanted = scene->projectile_count;
    if (flight->age_in_ticks < LIFE_TICKS) wanted = wanted * flight->age_in_ticks / LIFE_TICKS;
    for (size_t live = salvo_world_projectile_count(flight->world); live < wanted;) {
        size_t count = 0;
        for (; count < LAUNCH_BATCH && live < wanted; count++, live++) {
            const struct launch *launch = &scene->launches[flight->next_launch];
            if (++flight->next_launch == scene->launch_count) flight->next_launch = 0;
            flight->batch[count].position = vector_of(launch->position);
            flight->batch[count].direction = vector_of(launch->direction);
            flight->batch[count].speed = launch->speed;
        }
        require_ok(flight->engine,
                   salvo_launch_many(flight->world, flight->prefab, flight->batch, count, NULL, NULL));
    }
}

static struct tick flight_tick(void *state) {
    struct flight *flight = state;
    struct tick tick = {.items = salvo_world_projectile_count(flight->world)};
    move_targets(flight);
    require_ok(flight->engine, salvo_world_step(flight->world, TICK_SECONDS));
    flight->age_in_ticks++;
    read_events(flight, &tick);
    refill(flight);
    return tick;
}

void flight_warm_up(struct flight *flight, size_t ticks) {
    while (flight->age_in_ticks < ticks)
        flight_tick(flight);
}

void flight_destroy(void *state) {
    struct flight *flight = state;
    salvo_engine_destroy(flight->engine);
    free(flight->targets);
    free(flight->target_ids);
    free(flight);
}

struct method flight_method(struct flight *flight, const char *name, size_t ticks_per_round) {
    return (struct method){.name = name,
                           .state = flight,
                           .tick = flight_tick,
                           .destroy = flight_destroy,
                           .ticks_per_round = ticks_per_round};
}
