/* arena, and its variants walled, sniper and swarm: rolling ground, boxes, and spheres that roam over it. */
#include "bench.h"
#include "scene.h"

#include <math.h>

#define SIDE 400.0f
#define GROUND_VERTICES 225
#define BOX_COUNT 1000
#define WALL_COUNT 5
#define CEILING 26.0f
/* The ground's peak, a target's height over it, and its radius. */
#define TARGET_TOP (4 + 20 + 1)

static float ground_height(float stretch, float x, float z) {
    x /= stretch;
    z /= stretch;
    return 2.5f * sinf(x / 20) * cosf(z / 25) + 1.5f * sinf((x + z) / 11);
}

struct mesh mesh_ground(float extent, uint32_t vertices_a_side, float stretch) {
    const uint32_t side = vertices_a_side;
    struct mesh mesh = mesh_with_room(side * side, 2 * (side - 1) * (side - 1));
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            float *vertex = &mesh.vertices[3 * mesh.vertex_count++];
            vertex[0] = extent * column / (side - 1);
            vertex[2] = extent * row / (side - 1);
            vertex[1] = ground_height(stretch, vertex[0], vertex[2]);
            if (row == side - 1 || column == side - 1) continue;
            const uint32_t corners[6] = {0, side, 1, 1, side, side + 1};
            for (int index = 0; index < 6; index++)
                mesh.indices[3 * mesh.triangle_count + index] = row * side + column + corners[index];
            mesh.triangle_count += 2;
        }
    }
    return mesh;
}

static void make_boxes(struct scene *scene) {
    uint64_t random = 1;
    scene->boxes = allocate(BOX_COUNT + WALL_COUNT, sizeof *scene->boxes);
    while (scene->box_count < BOX_COUNT) {
        float x = uniform(&random, 5, SIDE - 5) * scene->stretch;
        float z = uniform(&random, 5, SIDE - 5) * scene->stretch;
        float width = uniform(&random, 2, 10) * scene->stretch;
        float height = uniform(&random, 2, 10);
        float depth = uniform(&random, 2, 10) * scene->stretch;
        scene->boxes[scene->box_count++] =
            (struct box){{x - width / 2, -4, z - depth / 2},
                         {x + width / 2, ground_height(scene->stretch, x, z) + height, z + depth / 2}};
    }
}

static void make_walls(struct scene *scene) {
    const float near = -0.1f, far = SIDE + 0.1f, bottom = -5, top = CEILING + 1;
    const struct box walls[WALL_COUNT] = {
        {{near - 1, bottom, near - 1}, {near, top, far + 1}},
        {{far, bottom, near - 1}, {far + 1, top, far + 1}},
        {{near - 1, bottom, near - 1}, {far + 1, top, near}},
        {{near - 1, bottom, far}, {far + 1, top, far + 1}},
        {{near - 1, CEILING, near - 1}, {far + 1, top, far + 1}},
    };
    for (int index = 0; index < WALL_COUNT; index++)
        scene->boxes[scene->box_count++] = walls[index];
}

static void settle(const struct scene *scene, struct target *target) {
    target->position[1] =
        ground_height(scene->stretch, target->position[0], target->position[2]) + target->height;
}

static void make_targets(struct scene *scene) {
    uint64_t random = 2;
    scene->targets = allocate(scene->target_count, sizeof *scene->targets);
    for (struct target *target = scene->targets; target < scene->targets + scene->target_count; target++) {
        target->position[0] = uniform(&random, 0, SIDE) * scene->stretch;
        target->position[2] = uniform(&random, 0, SIDE) * scene->stretch;
        target->height = uniform(&random, 1, 20);
        target->radius = uniform(&random, 0.5, 1);
        double heading = uniform(&random, 0, 2 * M_PI);
        double speed = uniform(&random, 0, 10);
        target->velocity_x = speed * cos(heading);
        target->velocity_z = speed * sin(heading);
        settle(scene, target);
    }
}

static void roam(float *coordinate, float *velocity, float extent) {
    float next = *coordinate + *velocity * (float)TICK_SECONDS;
    if (next < 0 || next > extent)
        *velocity = -*velocity;
    else
        *coordinate = next;
}

void targets_move(const struct scene *scene, struct target *targets) {
    for (struct target *target = targets; target < targets + scene->target_count; target++) {
        roam(&target->position[0], &target->velocity_x, SIDE * scene->stretch);
        roam(&target->position[2], &target->velocity_z, SIDE * scene->stretch);
        settle(scene, target);
    }
}

static bool is_in_a_box(const struct scene *scene, const float point[3]) {
    if (point[1] > 4 + 10 + 0.1f) return false; /* Above the tallest. */
    for (size_t index = 0; index < scene->box_count; index++)
        if (box_contains(&scene->boxes[index], point, 0.1f)) return true;
    return false;
}

static void make_launches(struct scene *scene, const double elevations[2], const double speeds[2]) {
    uint64_t random = 3;
    scene_allocate_launches(scene);
    for (struct launch *launch = scene->launches; launch < scene->launches + scene->launch_count;) {
        float *position = launch->position;
        position[0] = uniform(&random, 0, SIDE) * scene->stretch;
        position[2] = uniform(&random, 0, SIDE) * scene->stretch;
        position[1] = ground_height(scene->stretch, position[0], position[2]) + uniform(&random, 2, 20);
        launch_aim(launch, &random, elevations, speeds);
        if (!is_in_a_box(scene, position)) launch++;
    }
}

static void find_bounds(struct scene *scene) {
    scene_find_bounds(scene);
    scene->bounds.high[1] = fmaxf(scene->bounds.high[1], TARGET_TOP + PROJECTILE_RADIUS);
    /* A target at the edge hangs over it by its radius. */
    for (int axis = 0; axis < 3; axis += 2) {
        scene->bounds.low[axis] -= 1;
        scene->bounds.high[axis] += 1;
    }
}

static struct scene build(struct scene scene, const double elevations[2], const double speeds[2]) {
    scene.mesh = mesh_ground(SIDE * scene.stretch, GROUND_VERTICES, scene.stretch);
    make_boxes(&scene);
    make_targets(&scene);
    make_launches(&scene, elevations, speeds);
    find_bounds(&scene);
    return scene;
}

struct scene scene_arena(size_t projectile_count, size_t target_count) {
    struct scene scene = {
        .name = "arena", .projectile_count = projectile_count, .target_count = target_count, .stretch = 1};
    return build(scene, (double[]){-5, 45}, (double[]){30, 120});
}

struct scene scene_walled(size_t projectile_count) {
    struct scene scene = scene_arena(projectile_count, TARGET_COUNT);
    scene.name = "walled";
    make_walls(&scene);
    find_bounds(&scene);
    return scene;
}

struct scene scene_sniper(size_t projectile_count) {
    struct scene scene = {
        .name = "sniper", .projectile_count = projectile_count, .target_count = TARGET_COUNT, .stretch = 25};
    return build(scene, (double[]){0, 0}, (double[]){900, 900});
}

struct scene scene_swarm(const char *name, size_t projectile_count, size_t target_count, float area) {
    struct scene scene = {.name = name,
                          .projectile_count = projectile_count,
                          .target_count = target_count,
                          .stretch = sqrtf(area)};
    return build(scene, (double[]){-5, 45}, (double[]){60, 60});
}
