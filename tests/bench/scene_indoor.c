/* indoor: projectiles bounce around a level, which is an OBJ file or generated rooms. */
#include "bench.h"
#include "flight.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

#define ROOMS_A_SIDE 8
#define ROOM_SIDE 10.0f
#define ROOM_HEIGHT 5.0f
#define WALL_THICKNESS 0.4f
#define CRATES_A_ROOM 6
/* A floor, a ceiling, two walls in three pieces each, and the crates. */
#define BOXES_A_ROOM (2 + 2 * 3 + CRATES_A_ROOM)

/* A wall from (x, z) along the axis given, with a doorway somewhere in it. */
static void add_wall(struct mesh *mesh, float x, float z, int axis, uint64_t *random) {
    struct box wall = {{x, 0, z}, {x + WALL_THICKNESS, ROOM_HEIGHT, z + WALL_THICKNESS}};
    float door = (float)uniform(random, 1, ROOM_SIDE - 3), start = wall.low[axis];
    const float cuts[4] = {0, door, door + 2, ROOM_SIDE};
    for (int piece = 0; piece < 3; piece++) {
        wall.low[axis] = start + cuts[piece];
        wall.high[axis] = start + cuts[piece + 1];
        wall.low[1] = piece == 1 ? 3 : 0;
        mesh_add_box(mesh, &wall);
    }
}

static void add_room(struct mesh *mesh, float x, float z, uint64_t *random) {
    mesh_add_box(mesh, &(struct box){{x, -WALL_THICKNESS, z}, {x + ROOM_SIDE, 0, z + ROOM_SIDE}});
    mesh_add_box(mesh, &(struct box){{x, ROOM_HEIGHT, z},
                                     {x + ROOM_SIDE, ROOM_HEIGHT + WALL_THICKNESS, z + ROOM_SIDE}});
    add_wall(mesh, x, z, 0, random);
    add_wall(mesh, x, z, 2, random);
    for (int crate = 0; crate < CRATES_A_ROOM; crate++) {
        float left = x + (float)uniform(random, 1, ROOM_SIDE - 2);
        float front = z + (float)uniform(random, 1, ROOM_SIDE - 2);
        float side = (float)uniform(random, 0.5, 1);
        mesh_add_box(mesh, &(struct box){{left, 0, front}, {left + side, side, front + side}});
    }
}

static struct mesh generate_rooms(void) {
    const size_t box_count = ROOMS_A_SIDE * ROOMS_A_SIDE * BOXES_A_ROOM;
    struct mesh mesh = mesh_with_room(8 * box_count, 12 * box_count);
    uint64_t random = 1;
    for (int row = 0; row < ROOMS_A_SIDE; row++)
        for (int column = 0; column < ROOMS_A_SIDE; column++)
            add_room(&mesh, column * ROOM_SIDE, row * ROOM_SIDE, &random);
    return mesh;
}

/* An engine whose one world holds the level, to ask what is around a point. */
struct survey {
    salvo_engine *engine;
    salvo_world *world;
};

static bool is_hit(const struct survey *survey, const float point[3], double rise, double radius) {
    salvo_sweep_def sweep = salvo_sweep_def_default();
    sweep.origin = (salvo_vec3){point[0], point[1], point[2]};
    sweep.translation.y = rise;
    sweep.radius = radius;
    const salvo_hit *hit;
    require_ok(survey->engine, salvo_world_sweep(survey->world, &sweep, &hit));
    return hit != NULL;
}

/* Where someone could hold a gun: clear of everything, with a floor not far below. */
static bool is_standing_room(const struct survey *survey, const float point[3]) {
    return is_hit(survey, point, -2, 0) && !is_hit(survey, point, -0.01, 0.6);
}

static void make_launches(struct scene *scene) {
    struct survey survey = {.engine = start_engine("")};
    salvo_world_def def = salvo_world_def_default();
    require_ok(survey.engine, salvo_world_create(survey.engine, &def, &survey.world));
    add_mesh_collider(survey.engine, survey.world, &scene->mesh);
    scene_allocate_launches(scene);
    uint64_t random = 3;
    size_t refusals = 0;
    for (struct launch *launch = scene->launches; launch < scene->launches + scene->launch_count;) {
        for (int axis = 0; axis < 3; axis++)
            launch->position[axis] = uniform(&random, scene->bounds.low[axis], scene->bounds.high[axis]);
        if (is_standing_room(&survey, launch->position)) {
            launch_aim(launch++, &random, (double[]){-5, 45}, (double[]){10, 60});
            refusals = 0;
        } else if (++refusals == 1000000) {
            fail("the level has no room to launch from; it should be in metres, with +y up");
        }
    }
    salvo_engine_destroy(survey.engine);
}

struct scene scene_indoor(size_t projectile_count, const char *obj_path) {
    struct scene scene = {.name = "indoor", .projectile_count = projectile_count, .bounciness = 0.8f};
    scene.mesh = obj_path ? mesh_load(obj_path) : generate_rooms();
    scene_find_bounds(&scene);
    /* A flat level needs air above it. Rooms have their own. */
    scene.bounds.high[1] = fmaxf(scene.bounds.high[1], scene.bounds.low[1] + 3);
    make_launches(&scene);
    return scene;
}
