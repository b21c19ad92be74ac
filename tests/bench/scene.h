/* A scene as plain data, from which Salvo and each peer build their own worlds. */
#ifndef SALVO_BENCH_SCENE_H
#define SALVO_BENCH_SCENE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TICK_SECONDS (1.0 / 60)
#define LIFE_TICKS 240
#define GRAVITY 9.81
#define PROJECTILE_RADIUS 0.05
#define TARGET_COUNT 1000

struct box {
    float low[3], high[3];
};

struct mesh {
    float *vertices; /* Three floats each. */
    uint32_t *indices;
    size_t vertex_count, triangle_count;
};

struct target {
    float position[3];
    float radius;
    float height, velocity_x, velocity_z;
};

struct launch {
    float position[3], direction[3], speed;
};

struct scene {
    const char *name;
    struct mesh mesh;
    struct box *boxes;
    struct target *targets; /* As they start. */
    struct launch *launches;
    size_t box_count, target_count, launch_count;
    size_t projectile_count;
    float stretch; /* Of the ground, along x and z. */
    /* Above 0, projectiles bounce, and are relaunched when they leave `bounds`. At 0, a hit ends them. */
    float bounciness;
    struct box bounds; /* Around everything that can be hit, and a projectile that touches it. */
};

struct scene scene_arena(size_t projectile_count, size_t target_count);
struct scene scene_walled(size_t projectile_count);
struct scene scene_sniper(size_t projectile_count);
/* `area` is how many times arena's ground it covers. */
struct scene scene_swarm(const char *name, size_t projectile_count, size_t target_count, float area);
/* Generates rooms if the path is NULL. */
struct scene scene_indoor(size_t projectile_count, const char *obj_path);
void scene_free(struct scene *scene);

/* The caller frees the copy. */
struct target *targets_copy(const struct scene *scene, const struct target *targets);
/* One tick of following the ground. */
void targets_move(const struct scene *scene, struct target *targets);

/* For those who make scenes. */

/* splitmix64. */
double uniform(uint64_t *state, double low, double high);
/* Draws a heading, an elevation in degrees and a speed. */
void launch_aim(struct launch *launch, uint64_t *random, const double elevations[2], const double speeds[2]);
void scene_allocate_launches(struct scene *scene);
void scene_find_bounds(struct scene *scene);
bool box_contains(const struct box *box, const float point[3], float margin);
struct mesh mesh_with_room(size_t vertex_count, size_t triangle_count);
/* From an OBJ file. */
struct mesh mesh_load(const char *path);
/* Rolling ground over a square that starts at the origin. */
struct mesh mesh_ground(float extent, uint32_t vertices_a_side, float stretch);
/* The mesh needs room for 8 vertices and 12 triangles. They face outwards. */
void mesh_add_box(struct mesh *mesh, const struct box *box);
void mesh_free(struct mesh *mesh);

#endif
