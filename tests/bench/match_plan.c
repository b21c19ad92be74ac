#include "match_plan.h"

#include "bench.h"
#include "flight.h"

#include <math.h>
#include <stdlib.h>

/* Each character runs round a circle of its own, in a whole number of strides. */
#define LAP_TICKS 240
#define STRIDES_A_LAP 6
#define LAP_RADIUS 2.5
#define GRID_SIDE 8
#define CHARACTER_HEIGHT 2
#define EYE_AHEAD 1.0
#define RIVAL_TICKS 90
#define AIM_ERROR 0.4
/* This many bullets go high and fly on until they expire, which keeps about 2,000 in the air. */
#define WILD_SHARE 0.8

const struct arms rifle_arms = {"rifle", 4, 180, .speed = 400, .gravity = GRAVITY, .damage = 20};
const struct arms launcher_arms = {"launcher", 60, 240, .speed = 40, .damage = 100, .blast_radius = 5};

/* A bone hangs from the end of its parent, or from a place on the trunk, and swings fore and aft. */
static const struct joint {
    struct bone bone;
    int parent;
    float side, height, bend, swing;
} skeleton[BONES_EACH] = {
    {{0.08f, 0.11f}, -1, 0, 1.76f, 0, 0.05f},    /* Head. */
    {{0.08f, 0.06f}, -1, 0, 1.60f, 0, 0.05f},    /* Neck. */
    {{0.20f, 0.17f}, -1, 0, 1.40f, 0, 0.08f},    /* Chest. */
    {{0.12f, 0.16f}, -1, 0, 1.08f, 0, -0.08f},   /* Hips. */
    {{0.28f, 0.06f}, -1, 0.25f, 1.45f, 0, 0.6f}, /* An arm, its forearm and its hand. */
    {{0.25f, 0.05f}, 4, 0, 0, 0.9f, 0.6f},
    {{0.08f, 0.05f}, 5, 0, 0, 1.0f, 0.6f},
    {{0.28f, 0.06f}, -1, -0.25f, 1.45f, 0, -0.6f},
    {{0.25f, 0.05f}, 7, 0, 0, 0.9f, -0.6f},
    {{0.08f, 0.05f}, 8, 0, 0, 1.0f, -0.6f},
    {{0.42f, 0.09f}, -1, 0.11f, 0.92f, 0.1f, -0.6f}, /* A thigh, its shin and its foot. */
    {{0.42f, 0.07f}, 10, 0, 0, -0.3f, -0.6f},
    {{0.16f, 0.05f}, 11, 0, 0, 1.3f, -0.4f},
    {{0.42f, 0.09f}, -1, -0.11f, 0.92f, 0.1f, 0.6f},
    {{0.42f, 0.07f}, 13, 0, 0, -0.3f, 0.6f},
    {{0.16f, 0.05f}, 14, 0, 0, 1.3f, 0.4f},
};

/* Each bone is pitched about x and then turned with the character about y. */
static void pose_character(struct bone_pose *poses, salvo_vec3 feet, double yaw, double stride) {
    salvo_vec3 ends[BONES_EACH];
    for (size_t index = 0; index < BONES_EACH; index++) {
        const struct joint *joint = &skeleton[index];
        double pitch = joint->bend + joint->swing * sin(stride);
        double drop = joint->bone.length * cos(pitch), reach = joint->bone.length * sin(pitch);
        salvo_vec3 top =
            joint->parent < 0 ? (salvo_vec3){joint->side, joint->height, 0} : ends[joint->parent];
        ends[index] = (salvo_vec3){top.x, top.y - drop, top.z - reach};
        double x = top.x, y = top.y - drop / 2, z = top.z - reach / 2;
        poses[index] = (struct bone_pose){
            {feet.x + x * cos(yaw) + z * sin(yaw), feet.y + y, feet.z - x * sin(yaw) + z * cos(yaw)},
            {cos(yaw / 2) * sin(pitch / 2), sin(yaw / 2) * cos(pitch / 2), -sin(yaw / 2) * sin(pitch / 2),
             cos(yaw / 2) * cos(pitch / 2)},
        };
    }
}

static salvo_vec3 ground_under(salvo_world *world, const struct box *bounds, double x, double z) {
    salvo_sweep_def ray = salvo_sweep_def_default();
    ray.origin = (salvo_vec3){x, bounds->high[1], z};
    ray.translation.y = bounds->low[1] - bounds->high[1];
    const salvo_hit *hit;
    require_ok(salvo_world_engine(world), salvo_world_sweep(world, &ray, &hit));
    if (!hit) fail("the match's terrain has no ground at x = %g, z = %g", x, z);
    return hit->point;
}

static void animate(struct match_plan *plan) {
    salvo_engine *engine = start_engine("");
    salvo_world_def def = salvo_world_def_default();
    salvo_world *world;
    require_ok(engine, salvo_world_create(engine, &def, &world));
    add_mesh_collider(engine, world, &plan->ground);
    plan->poses = allocate((size_t)LAP_TICKS * BONE_COUNT, sizeof *plan->poses);
    plan->figures = allocate((size_t)LAP_TICKS * CHARACTER_COUNT, sizeof *plan->figures);
    uint64_t random = 4;
    for (size_t character = 0; character < CHARACTER_COUNT; character++) {
        size_t column = character % GRID_SIDE, row = character / GRID_SIDE;
        double x = plan->bounds.high[0] * ((double)column + uniform(&random, 0.85, 1.15)) / (GRID_SIDE + 1);
        double z = plan->bounds.high[2] * ((double)row + uniform(&random, 0.85, 1.15)) / (GRID_SIDE + 1);
        double start = uniform(&random, 0, 2 * M_PI);
        for (size_t tick = 0; tick < LAP_TICKS; tick++) {
            double angle = start + 2 * M_PI * (double)tick / LAP_TICKS;
            salvo_vec3 feet =
                ground_under(world, &plan->bounds, x + LAP_RADIUS * cos(angle), z - LAP_RADIUS * sin(angle));
            pose_character(&plan->poses[tick * BONE_COUNT + character * BONES_EACH], feet, angle,
                           angle * STRIDES_A_LAP);
            struct figure *figure = &plan->figures[tick * CHARACTER_COUNT + character];
            figure->root =
                (struct bone_pose){{feet.x, feet.y, feet.z}, {0, sin(angle / 2), 0, cos(angle / 2)}};
            pose_character(figure->bones, (salvo_vec3){0}, 0, angle * STRIDES_A_LAP);
        }
    }
    salvo_engine_destroy(engine);
}

static struct box bounds_of(const struct mesh *mesh) {
    struct scene scene = {.mesh = *mesh};
    scene_find_bounds(&scene);
    return scene.bounds;
}

struct match_plan match_plan_create(const char *obj_path) {
    struct match_plan plan = {.ground = obj_path ? mesh_load(obj_path) : mesh_ground(100, 52, 0.5f)};
    /* Bullet works in floats, so it gets the ground near the origin. */
    struct box given = bounds_of(&plan.ground);
    for (size_t index = 0; index < 3 * plan.ground.vertex_count; index++)
        plan.ground.vertices[index] -= given.low[index % 3];
    plan.bounds = bounds_of(&plan.ground);
    plan.bounds.high[1] += CHARACTER_HEIGHT;
    for (size_t index = 0; index < BONES_EACH; index++)
        plan.bones[index] = skeleton[index].bone;
    animate(&plan);
    return plan;
}

void match_plan_free(struct match_plan *plan) {
    mesh_free(&plan->ground);
    free(plan->poses);
    free(plan->figures);
}

const struct bone_pose *match_poses(const struct match_plan *plan, size_t tick) {
    return &plan->poses[tick % LAP_TICKS * BONE_COUNT];
}

const struct figure *match_figures(const struct match_plan *plan, size_t tick) {
    return &plan->figures[tick % LAP_TICKS * CHARACTER_COUNT];
}

/* Each shoots at one neighbour for a while, and then at another. */
struct eye match_eye(const struct match_plan *plan, size_t weapon, size_t tick) {
    size_t character = character_of(weapon);
    size_t rival = character ^ ((tick + weapon) / RIVAL_TICKS % 2 ? 1 : GRID_SIDE);
    const struct bone_pose *poses = match_poses(plan, tick);
    const float *head = poses[character * BONES_EACH + HEAD_BONE].position;
    const float *chest = poses[rival * BONES_EACH + CHEST_BONE].position;
    uint64_t random = tick * WEAPON_COUNT + weapon;
    bool is_wild = arms_of(weapon) == &rifle_arms && uniform(&random, 0, 1) < WILD_SHARE;
    double way[3];
    for (int axis = 0; axis < 3; axis++)
        way[axis] = chest[axis] - head[axis] + uniform(&random, -AIM_ERROR, AIM_ERROR);
    if (is_wild) way[1] += uniform(&random, 2, 12);
    /* A rocket goes for the feet. */
    if (arms_of(weapon) == &launcher_arms) way[1] -= 1.3;
    double level = sqrt(way[0] * way[0] + way[2] * way[2]);
    struct eye eye;
    for (int axis = 0; axis < 3; axis++) {
        eye.position[axis] = (float)(head[axis] + (axis == 1 ? 0 : way[axis] * EYE_AHEAD / level));
        eye.direction[axis] = (float)way[axis];
    }
    return eye;
}
